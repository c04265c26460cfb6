"""The compiled classes and calls that Python sees, with their checks and threads."""
