"""Show the version, the CPU path, and the games with their options and presets."""

import argparse
import platform
from typing import Any

import numpy as np
from rich.text import Text

from cardcore import __version__
from cardcore._bindings.cpu import cpu_path, supported_paths
from cardcore._games import GAMES
from cardcore._games.base import RECORD_FORMAT, Game
from cardcore._games.options import Choice, Flag, Number, Option
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli._output import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    if args.json:
        output.print_json(
            {
                "version": __version__,
                "cpu_path": cpu_path(),
                "supported_cpu_paths": supported_paths(),
                "record_format": RECORD_FORMAT,
                "python": platform.python_version(),
                "numpy": np.__version__,
                "games": {name: _game_facts(cls) for name, cls in GAMES.items()},
            }
        )
        return Status.OK
    output.say(
        f"cardcore {__version__} (Python {platform.python_version()}, NumPy {np.__version__})"
    )
    output.say(f"CPU path: {cpu_path()} (this CPU has {', '.join(supported_paths())})")
    for cls in GAMES.values():
        _show_game(cls)
    return Status.OK


def _game_facts(cls: type[Game]) -> dict[str, Any]:
    return {
        "title": cls.title,
        "options": {
            name: {"default": option.default, **_values(option), "about": option.__doc__}
            for name, option in cls._options.items()
        },
        "presets": cls._presets,
    }


def _values(option: Option) -> dict[str, Any]:
    if isinstance(option, Number):
        return {"min": option.low, "max": option.high}
    if isinstance(option, Choice):
        return {"choices": option.choices}
    return {"choices": (True, False)} if isinstance(option, Flag) else {}


def _show_game(cls: type[Game]) -> None:
    console = output.console()
    console.print()
    console.print(Text.assemble((cls.name, "bold cyan"), f": {cls.title}"))
    listing = output.table("option", "default", "meaning", numbers=False)
    for name, option in cls._options.items():
        about = option.__doc__ or ""
        if isinstance(option, Number | Choice):
            about += f" It is {option.allowed}."
        listing.add_row(name, output.spell_value(option.default), about)
    console.print(listing)
    for name, rules in cls._presets.items():
        output.say(f"preset {name}: {output.describe_rules(dict(rules))}")
