"""Checks an argument that need not be a whole number."""

import numbers

from cardcore.errors import quote


def read_amount(value: object, name: str, most: int) -> float:
    """Return a real number above 0."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if value <= 0 or not value <= most:
        raise ValueError(f"{name} must be above 0 and at most {most:,}, not {quote(value)}")
    return float(value)
