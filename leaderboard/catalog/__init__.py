"""The games that a site offers."""
