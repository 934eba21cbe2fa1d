"""Forgetting a player: at their own signed request, or by the operator."""
