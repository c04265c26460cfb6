"""Reads a player as the command line names it."""

import importlib
import os
import re
import shlex
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache, partial, reduce
from typing import Any, TypeVar

from cardcore import bots
from cardcore._arena.turns import Player, PlayerError, describe_exception
from cardcore._basics.players import ResolvedPlayer, resolve
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._records.fields import whole
from cardcore.bots._bot import Bot, mixed
from cardcore.bots._program import USUAL_TIMEOUT
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, complain, describe_os_error, print_records
from cardcore.errors import quote

SYNTAX = (
    f"{', '.join(bots.NAMES)}; with options, as in ismcts:seconds=0.02; your own module:callable; "
    "or program=COMMAND"
)

_Answer = TypeVar("_Answer")


def read_player(
    text: str, seed: int, index: int, timeout: float = USUAL_TIMEOUT, game: Game | None = None
) -> Player:
    """A built-in bot with no seed of its own gets one from the run's seed and its place.

    If the game is known, a policy for another is refused now, and not at its first move.
    """
    if text.startswith("program="):
        return _program(text, timeout)
    name, colon, rest = text.partition(":")
    if colon and "=" not in rest:
        _load(text)
        return _ImportedPlayer(text)
    options: dict[str, Any] = {}
    for option, equals, value in _settings_in(text):
        if not equals or option in options:
            raise CallError(f"{quote(text)}: give each option once, as NAME=VALUE")
        options[option] = _read_option(option, value)
    try:
        bot = bots.make(name, options.pop("seed", mixed(seed, index)), **options)
        if game is not None:
            check_policy(bot, game)
    except (ValueError, TypeError) as error:
        is_known = name.strip().lower() in bots.NAMES
        raise CallError(
            f"{quote(text)}: {error}" if is_known else f"{error}, or give module:callable"
        ) from None
    return bot


def _settings_in(text: str) -> list[tuple[str, ...]]:
    """Split each NAME=VALUE after a bot's name into its three parts."""
    _, colon, rest = text.partition(":")
    # Only a comma before NAME= ends a value, so a file's name may have others.
    settings = re.split(r",(?=\s*\w+\s*=)", rest) if colon else []
    return [tuple(map(str.strip, setting.partition("="))) for setting in settings]


def _is_import(option: str, value: str) -> bool:
    is_file = option == "policy" and os.path.exists(value)
    return option in ("policy", "beliefs", "sampler") and _is_import_name(value) and not is_file


def _is_import_name(text: str) -> bool:
    module, _, path = text.partition(":")
    return all(part.isidentifier() for part in (*module.split("."), *path.split(".")))


def _read_option(option: str, value: str) -> object:
    if _is_import(option, value):
        found = _load(value)
        return found if isinstance(found, Policy | Bot) else _ImportedCallable(value)
    # A policy's file may be named like a number, and a shell leaves a ~ after "=" as it is.
    return os.path.expanduser(value) if option == "policy" else _number(value)


def is_built_in(text: str) -> bool:
    """Whether `read_player` would run none of the user's code. A file must not ask for any."""
    name, colon, rest = text.partition(":")
    if name.lower() not in bots.NAMES or (colon and "=" not in rest):
        return False
    return not any(_is_import(option, value) for option, _, value in _settings_in(text))


def check_policy(bot: object, game: Game) -> None:
    """Raise `ValueError` if a built-in bot was given a policy for another game."""
    policy = bot._settings().get("policy") if isinstance(bot, Bot) else None
    if isinstance(policy, Policy):
        policy._check_game(game)


def _program(text: str, timeout: float) -> Player:
    try:
        return bots.program(_words_of(text.removeprefix("program=")), timeout)
    except ValueError as error:
        raise CallError(f"{quote(text)}: {error}") from None
    except OSError as error:
        raise CallError(describe_os_error(error)) from None


def _words_of(command: str) -> list[str]:
    """As a POSIX shell splits it, with ~ for home. On Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return [os.path.expanduser(word) for word in words]


def _number(text: str) -> object:
    """Text that is no number stays text, for the bot to refuse."""
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return whole(float(text))
    return text


class _ImportedCallable:
    """Travels to a worker as its name, so the callable itself need not be picklable."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        return _imported(self.name)

    def __call__(self, *arguments: Any) -> Any:
        return _guarded(_imported(self.name), *arguments)


class _ImportedPlayer(_ImportedCallable):
    def _cardcore_resolve(self, game: object) -> ResolvedPlayer:
        player = resolve(_imported(self.name), game)
        return player._replace(choose=partial(_guarded, player.choose)) if player.choose else player


def _guarded(call: Callable[..., _Answer], *arguments: object) -> _Answer:
    try:
        # What a player prints must not mix with the report.
        with redirect_stdout(sys.stderr):
            return call(*arguments)
    finally:
        signals.check()  # the player may have caught the KeyboardInterrupt


def _load(text: str) -> Callable[..., Any]:
    found = _imported(text)
    signals.catch_again()  # the module may have set handlers of its own
    signals.check()
    return found


@cache
def _imported(text: str) -> Callable[..., Any]:
    module, _, path = text.partition(":")
    if not _is_import_name(text):
        raise CallError(f"{quote(text)} is not module:callable, such as my_bot:play for my_bot.py")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        with redirect_stdout(sys.stderr):
            found: object = reduce(getattr, path.split("."), importlib.import_module(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        advice = f"; write an option as {module}:NAME=VALUE" if module in bots.NAMES else ""
        raise CallError(f"cannot load {quote(text)}: {describe_exception(error)}{advice}") from None
    if isinstance(found, type) or not callable(found):
        raise CallError(
            f"{quote(text)} must be a function or an object that can be called, not {quote(found)}"
        )
    return found


def report_failure(error: PlayerError) -> None:
    """Print the cause, then the record that leads to it, on standard error."""
    complain(f"{error}; this record leads to it:")
    print_records([error.record])
