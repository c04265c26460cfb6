"""Limits on arguments, all far above real use."""

MAX_COUNT = 10**12
MAX_THREADS = 1024
# A total plus any deal's score still fits 32 bits.
MAX_TOTAL = 10**9
