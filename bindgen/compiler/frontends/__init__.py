"""Each front end reads one kind of input and builds a `Program`."""
