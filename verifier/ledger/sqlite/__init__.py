"""The embedded ledger, for the workers of one machine."""
