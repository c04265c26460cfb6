"""Finds the subcommand, runs it, and turns every expected failure into one line and a status."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from cardcore import __version__
from cardcore._basics.launch import IS_COMMAND
from cardcore.cli import (
    _arena,
    _duel,
    _info,
    _play,
    _replay,
    _review,
    _serve,
    _signals,
    _simulate,
    _train,
)
from cardcore.cli._output import CallError, Status, complain, describe_os_error
from cardcore.errors import OptionError, RecordError

# Each module has `add_arguments(parser)` and `run(args) -> Status`. Its docstring is its help.
COMMANDS = {
    "simulate": _simulate,
    "replay": _replay,
    "play": _play,
    "review": _review,
    "arena": _arena,
    "duel": _duel,
    "serve": _serve,
    "train": _train,
    "info": _info,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CallError(f"{message} (see '{self.prog} --help')")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line with these arguments, or the process's, and return its exit status."""
    _prepare_streams()
    with _signals.caught(for_good=IS_COMMAND):
        status = _status_of(argv)
        _drop_unwritable_output()
    if IS_COMMAND:
        os.dup2(2, 1)  # a player's C buffers and exit handlers have yet to print
    return int(status)


def _status_of(argv: Sequence[str] | None) -> int:
    try:
        with _signals.allowed():
            status = _run(argv)
            sys.stdout.flush()
    except (CallError, OptionError) as error:
        complain(str(error))
        status = Status.WRONG_CALL
    except RecordError as error:
        complain(str(error))
        status = Status.WRONG_FILE
    except OSError as error:
        if _is_closed_pipe(error):
            return Status.PIPE_CLOSED
        complain(describe_os_error(error))
        status = Status.WRONG_FILE
    except KeyboardInterrupt:
        complain("interrupted")
        status = Status.INTERRUPTED
    return status


def _is_closed_pipe(error: OSError) -> bool:
    # A write to one is an invalid argument on Windows.
    if sys.platform == "win32" and (error.errno, error.filename) == (errno.EINVAL, None):
        return True
    return isinstance(error, BrokenPipeError)


def _run(argv: Sequence[str] | None) -> int:
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
    except SystemExit:  # after --help or --version
        return Status.OK
    if args.command is None:
        raise CallError(f"give a command: {', '.join(COMMANDS)} (see 'cardcore --help')")
    return int(COMMANDS[args.command].run(args))


def _parse(words: list[str]) -> argparse.Namespace:
    # An abbreviation that works today could be ambiguous once an option is added.
    parser = _Parser(
        prog="cardcore",
        description="A fast, exact engine for Hearts, Jinx Hearts, Quinto and 4A4.",
        epilog="Exit status: 0; 1 when a file is wrong; 2 when the call is wrong.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"cardcore {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, module in COMMANDS.items():
        about = module.__doc__
        module.add_arguments(
            subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        )
    # This lets options stand between files or bots. It takes no subcommands, and may lose a "--".
    if words and words[0] in COMMANDS and "--" not in words:
        chosen = argparse.Namespace(command=words[0])
        return subparsers.choices[words[0]].parse_intermixed_args(words[1:], chosen)
    return parser.parse_args(words)


def _prepare_streams() -> None:
    """Let output go on where a stream is closed or its encoding lacks a character."""
    # A file that took the number of a closed stream would get what is printed to it.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Otherwise Python would try it again at exit, and print the failure."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
