"""The shared ledger: one Redis, a Sentinel set or a cluster."""
