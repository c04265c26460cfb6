"""Players that worker processes can import."""

import asyncio
import atexit
import ctypes
import itertools
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from cardcore._basics.players import ResolvedPlayer


def lowest(view):
    return view.legal_moves()[0]


def highest_by_name(view):
    return view.game.move_name(view.legal_moves()[-1])


def chatty(view):
    print("thinking")
    return lowest(view)


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first}\n\x1b[31m{second}")


def fails_late(view):
    if view.number >= 3 and len(view.history()) > 20:
        raise Unpicklable("out of", "ideas")
    return lowest(view)


def raises_with_a_lock(view):
    if view.number >= 3:
        error = ValueError("locked out")
        error.lock = threading.Lock()
        raise error
    return lowest(view)


def cheats(view):
    return next(card for card in range(52) if card not in view.hand)


def is_cancelled(view):
    raise asyncio.CancelledError


def wanders(view):
    os.chdir(os.environ["ELSEWHERE"])
    return lowest(view)


def dies_late(view):
    return os._exit(3) if view.number == 40 else lowest(view)


def announce():
    os.write(2, f"stuck {os.getpid()}\n".encode())


def swallows_one_signal(view):
    if view.number == 2:
        with suppress(BaseException):
            announce()
            time.sleep(600)
    return lowest(view)


def swallows_every_signal(view):
    while True:
        with suppress(BaseException):
            announce()
            time.sleep(600)


def keeps_the_gil(view):
    # All in one call of C, so that no handler can run once it has spoken.
    words = map(os.write, [2], [f"stuck {os.getpid()}\n".encode()])
    sum(itertools.chain(words, itertools.repeat(0)))


def writes_past_python(view):
    if not view.passed:
        os.write(1, b"raw\n")
        os.system("echo child")
        print("buffered", file=sys.__stdout__)
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).puts(b"from C")
        atexit.register(print, "at exit")
    return lowest(view)


class InStep:
    """Takes many views at once, as a player from a model does."""

    def __init__(self, player, most=10**9):
        self.player, self.most, self.sizes = player, most, []
        self.name = getattr(player, "__name__", "in step")

    def __call__(self, view):
        return self.player(view)

    def _cardcore_resolve(self, game):
        return ResolvedPlayer(self, self._moves_for, is_batched=True)

    def _moves_for(self, views, streams=None):
        if len(views) > self.most:
            raise MemoryError
        self.sizes.append(len(views))
        return [self.player(view) for view in views]


def plays_as_file_says(path, view):
    return view.legal_moves()[-1 if path.exists() else 0]


def hangs_late(view):
    if view.number >= 2:
        announce()
        time.sleep(600)
    return lowest(view)


def kills_its_process(view):
    if view.number == int(os.environ.get("KILL_AT", -1)):
        os._exit(9)
    return lowest(view)


def presses_ctrl_c(view):
    if view.number == int(os.environ.get("CTRL_C_AT", 3)):
        signal.raise_signal(signal.SIGINT)
    return lowest(view)


anonymous = lambda view: lowest(view)  # noqa: E731
lowest_in_step = InStep(lowest)
