"""A leaderboard where Noku and Beads are played. Nothing in it is public to Python."""
