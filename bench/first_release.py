"""Seats a bot of release 0.1 against today's code, as a yardstick that does not move.

`FirstRelease("pimc", simulations=5000)` is a player, and can be sent to worker processes. The bot
runs in a process of its own. The variable CARDCORE_FIRST_RELEASE may name a folder that has that
release's `cardcore` in it. Otherwise the first use builds one from this clone, in a few minutes.
"""

import atexit
import functools
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import cardcore as cc

COMMIT = "2615188"
_ROOT = Path(__file__).resolve().parents[1]


@functools.cache
def installed() -> Path:
    """Return the folder that holds the release."""
    if given := os.environ.get("CARDCORE_FIRST_RELEASE"):
        if not Path(given, "cardcore").is_dir():
            raise FileNotFoundError(f"CARDCORE_FIRST_RELEASE is {given}, which has no cardcore")
        return Path(given).resolve()
    folder = _ROOT / "build" / f"release-{COMMIT}"
    if not (folder / "cardcore").is_dir():
        source = f"git+{_ROOT.as_uri()}@{COMMIT}"
        install = ["pip", "install", "--quiet", "--no-deps", "--target", str(folder), source]
        subprocess.run([sys.executable, "-m", *install], check=True)
    return folder


class FirstRelease:
    def __init__(self, name: str, seed: int = 1, **options: float) -> None:
        self.name = f"{name} of 0.1"
        self._recipe = json.dumps([name, seed, options])
        self._folder = installed()

    def __call__(self, view: cc.View) -> int:
        if len(moves := view.legal_moves()) == 1:
            return moves[0]
        seen = {
            "seat": view.seat,
            "dealt": list(view.dealt),
            "moves": view.history(),
            "number": view.number,
            "passed": list(view.passed),
            "received": list(view.received),
            "totals": view.totals,
        }
        bot = _process(self._folder, self._recipe, os.getpid(), threading.get_ident())
        assert bot.stdin is not None and bot.stdout is not None
        print(json.dumps([view.game.name, _changed(view.game), seen]), file=bot.stdin, flush=True)
        if not (answer := bot.stdout.readline()):
            raise RuntimeError(f"{self.name} ended with status {bot.wait()}")
        return int(answer)


def _changed(game: cc.Game) -> dict[str, object]:
    """An option that the release lacks is refused there, unless it has its default."""
    usual = cc.game(game.name).options
    return {name: value for name, value in game.options.items() if value != usual[name]}


@functools.cache
def _process(folder: Path, recipe: str, *_owner: int) -> subprocess.Popen[str]:
    """One for each thread that asks."""
    bot = subprocess.Popen(
        [sys.executable, "-P", __file__, recipe],
        env={**os.environ, "PYTHONPATH": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(_end, bot)
    return bot


def _end(bot: subprocess.Popen[str]) -> None:
    bot.kill()
    bot.wait()


def _serve(recipe: str) -> None:
    if hasattr(cc, "Policy"):
        sys.exit(f"{cc.__file__} is not release 0.1")
    name, seed, options = json.loads(recipe)
    bot = cc.bots.make(name, seed, **options)
    for game, rules, seen in map(json.loads, sys.stdin):
        print(bot(cc.game(game, **rules).from_view(**seen)), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
