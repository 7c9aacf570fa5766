"""Models and C functions that compiled code calls."""
