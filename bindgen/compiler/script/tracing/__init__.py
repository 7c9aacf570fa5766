"""Records what a function does with ops, as a function that can be compiled."""
