"""One worker under far more load than it can serve, with its memory capped."""
