"""Imports what an optional extra installs, and says how to get it when it is missing."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or raise an `ImportError` that names the extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error}. This part of cardcore needs the extra {extra!r}: "
            f'in a checkout of cardcore, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
