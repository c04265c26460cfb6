"""The phases of a deal."""

from enum import StrEnum

__all__ = ["Phase"]


class Phase(StrEnum):
    """What kind of move comes next. Each member equals its string."""

    PASS = "pass"
    DOUBLE = "double"
    PLAY = "play"
    FORK = "fork"
    HOOK = "hook"
    OVER = "over"
