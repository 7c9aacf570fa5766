"""Typed Python becomes C."""
