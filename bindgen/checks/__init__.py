"""Checks of generated packages against the C compiler and the library."""
