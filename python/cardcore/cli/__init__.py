"""The `cardcore` command."""

from cardcore.cli._main import main

__all__ = ["main"]
