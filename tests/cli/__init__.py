"""The commands, the Python API and what they build, used as a user would."""
