"""A child process that answers each line with one line, and is trusted in nothing."""

import math
import os
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from cardcore._basics.waiting import next_in
from cardcore.bots._process_group import ProcessGroup
from cardcore.errors import quote

_LONGEST_ANSWER = 1000
_SECONDS_TO_EXIT = 0.5
_SECONDS_BETWEEN_CHECKS = 0.1

_started: "weakref.WeakSet[Process]" = weakref.WeakSet()


class Process:
    """It and its own children end when it is closed or dropped, or when this process ends."""

    def __init__(self, argv: Sequence[str], folder: str | None) -> None:
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._has_answered = False
        self._group = ProcessGroup()
        self._ending = weakref.finalize(self, _end, self._group, self._questions)
        _started.add(self)
        try:
            self._program = program = self._group.start(argv, folder)
            # With threads for both pipes, no read or write can outlast a time limit.
            threading.Thread(
                target=_write, args=(program.stdin, self._questions), daemon=True
            ).start()
            threading.Thread(
                target=_read, args=(program.stdout, self._answers), daemon=True
            ).start()
        except BaseException:
            self.kill()
            raise

    @property
    def is_open(self) -> bool:
        return self._ending.alive

    def ask(self, line: bytes, seconds: float | None) -> str:
        """Return its answer. After an exception it is out of step, and must be killed."""
        is_unasked = not self._answers.empty()
        self._questions.put(line)
        data = self._next_answer(math.inf if seconds is None else seconds)
        if not data:
            raise ChildProcessError(f"the program {self._fate()} before it answered")
        text = data.decode("utf-8-sig", errors="replace")
        answer, _, more = text.partition("\n")
        if len(answer) > _LONGEST_ANSWER or b"\n" not in data:
            raise ChildProcessError(f"the program wrote too long a line: {quote(answer)}")
        if is_unasked or more:
            raise ChildProcessError(f"the program wrote more than it was asked for: {quote(text)}")
        self._has_answered = True
        return answer

    def _next_answer(self, seconds: float) -> bytes:
        """Return b"" if none can come. A child may hold the output open after the program exits."""
        deadline = time.monotonic() + seconds
        while True:
            if self._program.poll() is not None:
                with suppress(Empty):  # a last line may still be in the pipe
                    return next_in(self._answers, _SECONDS_TO_EXIT)
                return b""
            left = deadline - time.monotonic()
            with suppress(Empty):
                return next_in(self._answers, min(left, _SECONDS_BETWEEN_CHECKS))
            if self._group.is_stopped_by_terminal():
                raise ChildProcessError(
                    "the program was stopped for using the terminal: it runs in the background"
                )
            if left <= 0:
                raise TimeoutError(f"the program gave no line in {seconds:g} s{self._why_late()}")

    def _why_late(self) -> str:
        if self._has_answered:
            return ": if a move may take longer, raise the timeout"
        if self._group.has_unread_input():
            return ", and has yet to read its input: if it starts slowly, raise the timeout"
        return " from its start: if it is slow, raise the timeout, or else it must flush its output"

    def _fate(self) -> str:
        try:
            status = self._program.wait(_SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"died of signal {-status}" if status < 0 else f"exited with status {status}"

    def close(self) -> None:
        """End its input, and give it a moment to exit by itself."""
        self._ending()

    def kill(self) -> None:
        if self._ending.detach():
            _end(self._group, self._questions, seconds=0)

    def _disown(self) -> None:
        """A fork must neither use its parent's program nor keep the pipes open."""
        self._ending.detach()
        for child in self._group.children:
            child.returncode = 0  # there is nothing to wait for
            for pipe in filter(None, (child.stdin, child.stdout)):
                pipe.close()


def _disown_all() -> None:
    for process in _started:
        process._disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)


def _end(
    group: ProcessGroup, questions: SimpleQueue[bytes], seconds: float = _SECONDS_TO_EXIT
) -> None:
    questions.put(b"")
    try:
        with suppress(subprocess.TimeoutExpired):
            if group.children and seconds:
                group.children[0].wait(seconds)
    finally:
        group.kill()


def _write(pipe: IO[bytes], questions: SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:
        while line := questions.get():
            while line:
                line = line[pipe.write(line) :]


def _read(pipe: IO[bytes], answers: SimpleQueue[bytes]) -> None:
    """Pass on what has come whenever it has a line, and then b"". A flood ends the reading."""
    data = b""
    with suppress(OSError), pipe:
        while answers.qsize() < 2 and (more := pipe.read(4 * _LONGEST_ANSWER)):
            data += more
            if b"\n" in more or len(data) > _LONGEST_ANSWER:
                answers.put(data)
                data = b""
    if data:
        answers.put(data + b"\n")
    answers.put(b"")
