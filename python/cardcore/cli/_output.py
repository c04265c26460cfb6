"""All that subcommands print goes through here, so that input stays plain text."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from enum import IntEnum

from rich.console import Console
from rich.table import Table

from cardcore._basics import launch
from cardcore._games.base import Game
from cardcore._games.options import Value
from cardcore._wording.describe import counted as counted
from cardcore.errors import printable

_USUAL_SIZE = (80, 25)
_LEAST_WIDTH = 20


class Status(IntEnum):
    """Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE."""

    OK = 0
    WRONG_FILE = 1
    WRONG_CALL = 2
    INTERRUPTED = launch.INTERRUPTED
    PIPE_CLOSED = 141


class CallError(Exception):
    """The arguments are wrong. `main` prints the message and exits with status 2."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with 1, which here means a wrong file.
        raise BrokenPipeError


def console(stderr: bool = False) -> Console:
    """Return a Rich console that takes strings as they are. Style comes from `Text` objects."""
    made = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    # COLUMNS=0 or LINES=0 means that the size is not known. A few columns would fit no table.
    if made.width < _LEAST_WIDTH or made.height < 1:
        # On an old console of Windows, Rich takes one column off, even from 0.
        width, height = max(made.width, 0) or _USUAL_SIZE[0], made.height or _USUAL_SIZE[1]
        made.size = (max(width, _LEAST_WIDTH), height)
    return made


@contextmanager
def diverted() -> Iterator[int]:
    """Send to standard error all that players print in this block, and that their children do.

    Yields a descriptor for what standard output was.
    """
    sys.stdout.flush()
    original = os.dup(1)
    try:
        os.dup2(2, 1)
        with redirect_stdout(sys.stderr):
            yield original
    finally:
        with suppress(OSError, ValueError):
            if sys.__stdout__ is not None:
                sys.__stdout__.flush()
        os.dup2(original, 1)
        os.close(original)


def say(line: str = "") -> None:
    """Print one line, never wrapped, with control characters escaped."""
    print(printable(line))


def complain(message: str) -> None:
    """Print one line on standard error."""
    with suppress(OSError):
        print(f"cardcore: {printable(message)}", file=sys.stderr)


def print_json(report: object) -> None:
    print(json.dumps(report, allow_nan=False))


def print_records(records: Iterable[object]) -> None:
    """Put records on standard error, one a line, so that they can be copied to a file."""
    with suppress(OSError):
        for record in records:
            print(json.dumps(record), file=sys.stderr)


def table(*headers: str, numbers: bool = True) -> Table:
    """Return a table without lines, whose cells fold in a narrow terminal and lose nothing."""
    made = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        made.add_column(header, justify="right" if numbers else "left", overflow="fold")
    return made


@contextmanager
def progress(unit: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show a bar on standard error if that is a terminal. Yields a function that advances it."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich import progress as bars

    columns = [bars.BarColumn(), bars.TextColumn("{task.completed:,.0f} {task.description}")]
    if total is not None:
        columns += [bars.TaskProgressColumn(), bars.TimeRemainingColumn()]
    screen = console(stderr=True)
    screen.soft_wrap = True  # an error above the bar stays one line
    # Rich would send standard output to the bar's stream, even where it is a file.
    with bars.Progress(*columns, console=screen, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda count: bar.advance(task, count)


def describe_os_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    return cause if error.filename is None else f"{error.filename}: {cause}"


def describe_game(game: Game) -> str:
    """Such as "Hearts (passing=false)"."""
    changed = game._changed_options()
    return f"{game.title} ({describe_rules(changed)})" if changed else game.title


def describe_rules(options: dict[str, Value]) -> str:
    return ", ".join(f"{name}={spell_value(value)}" for name, value in options.items())


def spell_value(value: Value) -> str:
    """An option's value as --rule takes it."""
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def per_second(count: int, seconds: float) -> float:
    return count / seconds if seconds > 0 else 0.0
