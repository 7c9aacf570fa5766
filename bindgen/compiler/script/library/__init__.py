"""Python's builtins and standard library, as compiled code has them. Each module here is loaded."""
