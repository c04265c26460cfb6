"""A program in any language as a player."""

import errno
import json
import os
import secrets
import shlex
import shutil
import threading
import weakref
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

from cardcore._basics.arguments import is_list, read_amount
from cardcore._basics.players import ResolvedPlayer
from cardcore._bindings.view import View
from cardcore.bots._bot import legal_moves_of
from cardcore.bots._process import Process
from cardcore.bots._search import MAX_SECONDS
from cardcore.errors import NotationError, quote

USUAL_TIMEOUT = 10.0


class _Idle:
    """The processes of one program that wait for a line, by the seat that each plays."""

    def __init__(self) -> None:
        self._by_seat: dict[int, deque[Process]] = {}
        self._timer: threading.Timer | None = None

    def take(self, seat: int) -> Process | None:
        self._cancel_timer()
        with suppress(LookupError):
            while not (process := self._by_seat[seat].pop()).is_open:
                pass
            return process
        return None

    def put(self, seat: int, process: Process) -> None:
        self._by_seat.setdefault(seat, deque()).append(process)

    def close(self) -> None:
        for seat in list(self._by_seat):
            while (process := self.take(seat)) is not None:
                process.close()

    def close_later(self, seconds: float) -> None:
        self._cancel_timer()
        self._timer = timer = threading.Timer(seconds, self.close)
        timer.daemon = True
        timer.start()

    def _cancel_timer(self) -> None:
        timer, self._timer = self._timer, None
        if timer is not None:
            timer.cancel()


# A worker gets a new copy of a player with each task. The copies share their processes.
_idle_by_key: weakref.WeakValueDictionary[str, _Idle] = weakref.WeakValueDictionary()


class Program:
    """A player that sends each view to a program, and makes the move that it names.

    Each seat has a process of its own, so that none is shown two hands of a deal. A process starts
    when it is needed, so threads and workers each get theirs. `close`, the end of a `with` block
    and the end of an arena stop them. A later move starts a new one.
    """

    def __init__(
        self,
        argv: tuple[str, ...],
        timeout: float | None,
        folder: str,
        key: str,
        executable: str = "",
    ) -> None:
        self._argv, self._timeout, self._folder, self._key = argv, timeout, folder, key
        self._executable = executable
        self._idle = _idle_by_key.setdefault(key, _Idle())
        self.name = shlex.join(argv)

    def __call__(self, view: View) -> int:
        """Return the move that the program names. If it fails, it is stopped."""
        legal_moves_of(view, "a program")
        line = json.dumps(view.to_record()).encode() + b"\n"
        process = self._idle.take(view.seat) or self._start()
        try:
            move = _move_in(process.ask(line, self._timeout), view)
        except BaseException:
            process.kill()
            raise
        self._idle.put(view.seat, process)
        return move

    def _start(self) -> Process:
        # A worker on another machine may have the program elsewhere, and lack the folder.
        name, *arguments = self._argv
        executable = self._executable if os.path.isfile(self._executable) else name
        folder = self._folder if os.path.isdir(self._folder) else None
        return Process([executable, *arguments], folder)

    def close(self) -> None:
        """Stop the processes that are not in the middle of a move."""
        self._idle.close()

    def _cardcore_resolve(self, game: object) -> ResolvedPlayer:
        return ResolvedPlayer(self, release=self._release)

    def _release(self, seconds: float) -> None:
        if seconds:
            self._idle.close_later(seconds)
        else:
            self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self._argv, self._timeout, self._folder, self._key, self._executable)

    def __repr__(self) -> str:
        return f"program({list(self._argv)!r}, timeout={self._timeout!r})"


def _move_in(answer: str, view: View) -> int:
    name = answer.strip()
    if name.startswith('"'):
        with suppress(ValueError):
            name = json.loads(name)
    try:
        return view.game.parse_move(name)
    except NotationError as error:
        raise ValueError(f"the program answered {quote(answer)}: {error}") from None


def program(
    argv: Iterable[str | os.PathLike[str]], timeout: float | None = USUAL_TIMEOUT
) -> Program:
    """Return a player that asks a program: `view.to_record()` as a line in, a move's name out.

    `argv` is the command as a list, and no shell reads it. `timeout` is the seconds that a move
    may take, with the program's start for its first, or None for no limit.
    """
    if not is_list(argv):
        raise TypeError(f"argv must be a list such as ['node', 'bot.js'], not {quote(argv)}")
    words = []
    for item in argv:
        word = os.fspath(item) if isinstance(item, os.PathLike) else item
        if not isinstance(word, str):
            raise TypeError(f"each item of argv must be a string or a path, not {quote(word)}")
        if "\0" in word:
            raise ValueError(f"an item of argv cannot have a null character: {quote(word)}")
        words.append(word)
    if not words:
        raise ValueError("the command is empty")
    seconds = None if timeout is None else read_amount(timeout, "timeout", MAX_SECONDS)
    if (found := shutil.which(words[0])) is None:
        raise FileNotFoundError(errno.ENOENT, "no such program, or it may not be run", words[0])
    folder = os.getcwd()
    executable = os.path.join(folder, found)
    return Program(tuple(words), seconds, folder, secrets.token_hex(16), executable)
