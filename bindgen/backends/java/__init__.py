"""The Java backend."""
