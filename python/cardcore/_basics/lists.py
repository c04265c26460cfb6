"""Tells a list of items from other things that can be iterated."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeGuard


def is_list(items: object) -> TypeGuard[Iterable[Any]]:
    """Text is one value, and neither a set nor a mapping gives its items an order."""
    return isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping | Set)


def is_sized_list(items: object) -> bool:
    return hasattr(items, "__len__") and not isinstance(items, str | bytes | Mapping | Set)
