"""The fault run: rounds are posted while things break, and then the whole history is checked."""
