"""Frozen data that the stages hand to each other. Nothing here does any work."""
