"""Runs a game folder's rules in confined V8 processes."""
