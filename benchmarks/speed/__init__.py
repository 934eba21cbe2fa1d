"""What a verdict costs, counted in Ed25519 checks of the same run."""
