"""Writing a program as a bundle: C99 source, a header, a contract and weights."""
