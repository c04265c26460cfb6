"""The types and limits of arguments, and the checks on them that need nothing compiled."""

import numbers
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any, SupportsIndex, TypeGuard

import numpy as np
from numpy.random import Generator, SeedSequence
from numpy.typing import NDArray

from cardcore.errors import quote

Seed = SupportsIndex | SeedSequence | Generator
# From tensors and masks of legal moves to logits, or to logits and values. A framework's own
# arrays will do, so the answer has no narrower type.
Model = Callable[[NDArray[np.int8], NDArray[np.bool_]], Any]

# All far above real use.
MAX_COUNT = 10**12
MAX_THREADS = 1024
# A total plus any deal's score still fits 32 bits.
MAX_TOTAL = 10**9
# The rows of so many deals take over 2 GB, and their observations more.
MAX_BATCH_SIZE = 2**22
# A match is given up once no total has reached a new high for so many deals.
MAX_STALLED_DEALS = 1000
STALLED_MATCH = (
    f"the match does not end: no total has reached a new high for {MAX_STALLED_DEALS:,} deals. "
    "Under these options the totals sink, so they stay below the target"
)


def is_list(items: object) -> TypeGuard[Iterable[Any]]:
    """Text is one value, and neither a set nor a mapping gives its items an order."""
    if type(items) is list or type(items) is tuple:  # the abstract classes are slow to check
        return True
    return isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping | Set)


def is_sized_list(items: object) -> bool:
    return hasattr(items, "__len__") and not isinstance(items, str | bytes | Mapping | Set)


def read_amount(value: object, name: str, most: int) -> float:
    """Return a real number above 0."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if value <= 0 or not value <= most:
        raise ValueError(f"{name} must be above 0 and at most {most:,}, not {quote(value)}")
    return float(value)
