"""Players that worker processes can import."""

import asyncio
import os
import signal
import time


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


def cheats(view):
    return next(card for card in range(52) if card not in view.hand)


def is_cancelled(view):
    raise asyncio.CancelledError


def wanders(view):
    os.chdir(os.environ["ELSEWHERE"])
    return lowest(view)


def dies(view):
    os._exit(3)


def hangs_late(view):
    if view.number >= 2:
        print(f"hanging {os.getpid()}", flush=True)
        time.sleep(600)
    return lowest(view)


def presses_ctrl_c(view):
    if view.number == 3:
        signal.raise_signal(signal.SIGINT)
    return lowest(view)


anonymous = lambda view: lowest(view)  # noqa: E731
