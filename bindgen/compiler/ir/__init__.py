"""The typed IR: scalar expressions, tensors with symbolic dimensions, and structured statements."""
