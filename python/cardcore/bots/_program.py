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
from cardcore._bindings.view import View
from cardcore.bots._bot import legal_moves_of
from cardcore.bots._process import Process
from cardcore.bots._search import MAX_SECONDS
from cardcore.errors import NotationError, quote

USUAL_TIMEOUT = 10.0


class _Idle:
    """The processes of one program that wait for a line."""

    def __init__(self) -> None:
        self._processes: deque[Process] = deque()
        self._timer: threading.Timer | None = None

    def take(self) -> Process | None:
        self._call_off()
        with suppress(IndexError):
            while not (process := self._processes.pop()).is_open:
                pass
            return process
        return None

    def put(self, process: Process) -> None:
        self._processes.append(process)

    def close(self) -> None:
        while (process := self.take()) is not None:
            process.close()

    def close_later(self, seconds: float) -> None:
        self._call_off()
        self._timer = timer = threading.Timer(seconds, self.close)
        timer.daemon = True
        timer.start()

    def _call_off(self) -> None:
        timer, self._timer = self._timer, None
        if timer is not None:
            timer.cancel()


# A worker gets a new copy of a player with each task. The copies share their processes.
_idle_by_key: weakref.WeakValueDictionary[str, _Idle] = weakref.WeakValueDictionary()


class Program:
    """A player that sends each view to a program, and makes the move that it names.

    A process starts when one is needed, so threads and workers each get their own. `close`, the
    end of a `with` block and the end of an arena stop them. A later move starts a new one.
    """

    _cardcore_extras = ("_rest",)

    def __init__(self, argv: tuple[str, ...], timeout: float | None, folder: str, key: str) -> None:
        self._argv, self._timeout, self._folder, self._key = argv, timeout, folder, key
        self._idle = _idle_by_key.setdefault(key, _Idle())
        self.name = shlex.join(argv)

    def __call__(self, view: View) -> int:
        """Return the move that the program names. If it fails, it is stopped."""
        legal_moves_of(view, "a program")
        line = json.dumps(view.to_record()).encode() + b"\n"
        process = self._idle.take()
        if process is None:
            process = Process(self._argv, self._folder if os.path.isdir(self._folder) else None)
        try:
            move = _move_in(process.ask(line, self._timeout), view)
        except BaseException:
            process.kill()
            raise
        self._idle.put(process)
        return move

    def close(self) -> None:
        """Stop the processes that are not in the middle of a move."""
        self._idle.close()

    def _rest(self, seconds: float) -> None:
        if seconds:
            self._idle.close_later(seconds)
        else:
            self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self._argv, self._timeout, self._folder, self._key)

    def __repr__(self) -> str:
        return f"program({list(self._argv)!r}, timeout={self._timeout!r})"


def _move_in(answer: str, view: View) -> int:
    name = answer.strip()
    is_json = len(name) > 1 and name[0] == name[-1] == '"'
    try:
        return view.game.parse_move(name[1:-1] if is_json else name)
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
    words = tuple(os.fspath(word) if isinstance(word, os.PathLike) else word for word in argv)
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"each item of argv must be a string or a path, not {quote(word)}")
        if "\0" in word:
            raise ValueError(f"an item of argv cannot have a null character: {quote(word)}")
    if not words:
        raise ValueError("the command is empty")
    seconds = None if timeout is None else read_amount(timeout, "timeout", MAX_SECONDS)
    if shutil.which(words[0]) is None:
        raise FileNotFoundError(errno.ENOENT, "no such program, or it may not be run", words[0])
    return Program(words, seconds, os.getcwd(), secrets.token_hex(16))
