"""Ordinary Python, for compiling. Each module's `CASES` gives the calls to compare with CPython."""
