"""Runs compiled programs in this Python."""
