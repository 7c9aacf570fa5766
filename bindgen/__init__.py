"""Safe, idiomatic and fast packages for a C library, from its header and a small contract."""
