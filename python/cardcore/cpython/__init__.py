"""What the compiled classes need of CPython: argument checks, threads and their bases."""

__all__: list[str] = []  # nothing here is public
