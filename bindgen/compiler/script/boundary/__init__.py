"""The C interface of a compiled pipeline, and the bundle that holds it."""
