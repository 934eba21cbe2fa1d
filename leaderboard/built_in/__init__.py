"""What is one game's own."""
