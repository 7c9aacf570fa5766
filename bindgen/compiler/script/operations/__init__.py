"""What is done to values, by their types. Each module here is loaded, and registers what it compiles."""
