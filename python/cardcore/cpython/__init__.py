"""What the compiled classes need of CPython: argument checks, threads and their bases."""
