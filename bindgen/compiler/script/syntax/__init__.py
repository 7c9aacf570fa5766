"""Statements and expressions, by their syntax."""
