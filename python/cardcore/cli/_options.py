"""The options that several subcommands share."""

import argparse
import secrets
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from re import fullmatch

from cardcore._basics.arguments import MAX_COUNT, MAX_THREADS
from cardcore._games import GAMES, game_class
from cardcore._games.base import Game
from cardcore._records.fields import read_options
from cardcore.errors import quote

# Every reader of JSON keeps a number of this size exact, and it is short enough to type again.
_FRESH_SEED_BITS = 48


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """Return an argparse type that reads 1000000, 1_000_000, 1,000,000 and 1e6."""

    def read(text: str) -> int:
        digits = text.replace(",", "") if fullmatch(r"\d{1,3}(,\d{3})+", text) else text
        try:
            number = Decimal(digits)
            # To some people 1.000 is a thousand.
            if low <= number <= high and number == int(number) and not fullmatch(r"\d+\.000", text):
                return int(number)
        except InvalidOperation:
            pass
        raise argparse.ArgumentTypeError(
            f"must be a whole number from {low:,} to {high:,}, not {quote(text)}"
        )

    return read


positive_count = whole_number(1, MAX_COUNT)


def positive_number(most: int) -> Callable[[str], float]:
    """Return an argparse type for a number above 0, which need not be whole."""

    def read(text: str) -> float:
        with suppress(ValueError):
            if 0 < float(text) <= most:
                return float(text)
        raise argparse.ArgumentTypeError(f"must be above 0 and at most {most:,}, not {quote(text)}")

    return read


def add_game(parser: argparse.ArgumentParser, is_optional: bool = False) -> None:
    """Add GAME, --preset and --rule, for `game_of` to read."""
    about = f"one of {', '.join(GAMES)}"
    parser.add_argument("game", metavar="GAME", nargs="?" if is_optional else None, help=about)
    parser.add_argument("--preset", metavar="NAME", help="start from a named set of options")
    parser.add_argument(
        "--rule",
        metavar="NAME=VALUE",
        type=_rule,
        action="append",
        default=[],
        help="set an option of the game; may be repeated ('cardcore info' lists them)",
    )


def game_of(args: argparse.Namespace) -> Game:
    cls = game_class(args.game)
    options = read_options(cls, args.rule)
    return cls(**options) if args.preset is None else cls.preset(args.preset, **options)


def add_seed(parser: argparse.ArgumentParser) -> None:
    """Add --seed. Without it `args.seed` is a fresh seed, which output can show for a rerun."""
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**64 - 1),
        default=fresh_seed(),
        help="makes the run repeatable (default: a fresh one)",
    )


def fresh_seed() -> int:
    return secrets.randbits(_FRESH_SEED_BITS)


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads",
        metavar="N",
        type=whole_number(1, MAX_THREADS),
        default=1,
        help="changes the speed, never the result (default: 1)",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, for programs")


def _rule(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write it as NAME=VALUE, not {quote(text)}")
    return name.replace("-", "_"), value
