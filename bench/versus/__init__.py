"""Measures cardcore beside OpenSpiel. Run `python -m bench.versus`."""
