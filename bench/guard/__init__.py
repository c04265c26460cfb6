"""Guards the hot paths by counting instructions. Run `python -m bench.guard`."""
