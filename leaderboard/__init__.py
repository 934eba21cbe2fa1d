"""A site where games are played and ranked. Nothing in it is public to Python."""
