"""Turns generated projects into packages: finds toolchains, builds native code and runs build tools."""
