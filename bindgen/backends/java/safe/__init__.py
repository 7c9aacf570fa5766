"""Java's safe layer."""
