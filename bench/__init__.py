"""Benchmarks of cardcore: alone, beside OpenSpiel, and in counted instructions."""
