"""The file of --resume: a run's settings and the returns of its finished deals, as JSON."""

import json
import os
import time
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from cardcore._arena.ledger import Ledger
from cardcore._arena.result import ArenaResult, difference_of
from cardcore._arena.runner import Contest
from cardcore._bindings.arguments import read_int, read_seed, whole_number
from cardcore._games import game
from cardcore._records.source import Unreadable, read_lines
from cardcore._records.writing import open_records
from cardcore.cli import _options as options
from cardcore.cli._output import CallError
from cardcore.cli._saving import check_writable
from cardcore.errors import RecordError

_FORMAT = 1
_SECONDS_BETWEEN_SAVES = 10
# Saving a run of millions takes a while, and may have this share of the time.
_SHARE_FOR_SAVING = 0.02


class RunFile:
    """Without a path it holds nothing and saves nothing."""

    def __init__(self, path: str | None, records: str | None) -> None:
        self._path = path
        self._earlier: ArenaResult | None = None
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
        if path is not None:
            check_writable(path)
            if os.path.exists(path) and not os.path.isfile(path):
                raise CallError(f"--resume needs a plain file, and {path} is none")
            if records is not None and os.path.realpath(records) == os.path.realpath(path):
                raise CallError("--resume and --records each need a file of their own")
            if os.path.exists(path) and os.path.getsize(path):
                self._earlier = _read(path)
        self._saved = 0 if self._earlier is None else self._earlier.deals
        self.seed = options.fresh_seed() if self._earlier is None else self._earlier.seed

    def ledger_for(self, contest: Contest, deals: int, error: float | None) -> Ledger:
        """Return a ledger with as many saved deals as this run takes. They must be its own."""
        ledger = Ledger(contest, range(deals), error)
        if self._earlier is not None:
            if difference := difference_of(self._earlier, contest):
                raise CallError(f"{self._path} holds another run than this one: {difference}")
            for returns in self._earlier.returns:
                if not ledger.rest:
                    break
                ledger.add(returns.tolist())
        return ledger

    def save_now_and_then(self, ledger: Ledger) -> None:
        if (start := time.monotonic()) >= self._next_save:
            self.save(ledger)
            took = time.monotonic() - start
            self._next_save = start + max(_SECONDS_BETWEEN_SAVES, took / _SHARE_FOR_SAVING)

    def save(self, ledger: Ledger) -> None:
        if self._path is None or len(ledger) <= self._saved:
            return
        result = ledger.result()
        run = {
            "run_format": _FORMAT,
            "game": result.game.name,
            "rules": result.game._stored_options(),
            "names": result.names,
            "seed": result.seed,
            "seating": result.seating,
            "matches": result.matches,
            "returns": result.returns.tolist(),
        }
        with open_records(self._path) as file:
            file.write(json.dumps(run).encode() + b"\n")
        self._saved = result.deals


def _read(path: str) -> ArenaResult:
    try:
        run = json.loads("".join(read_lines(path)).removeprefix("\ufeff"))
        read_int(run["run_format"], "run_format, in this release,", 1, _FORMAT)
        names, returns = tuple(run["names"]), np.array(run["returns"], np.float64)
        if returns.shape[1:] != (len(names),) or not np.isfinite(returns).all():
            raise ValueError("each deal must have a return for each player")
        played = game(run["game"], **run["rules"])
        seed = read_seed(whole_number(run["seed"], "seed"))
        return ArenaResult(
            played, names, seed, returns, seating=run["seating"], matches=run["matches"]
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, Unreadable) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise RecordError(f"{path} is no run that --resume saved: {cause}") from None


def copy_earlier_records(path: str, file: BinaryIO, contest: Contest, deals: int) -> None:
    """Start a new file of records with the old one's, but for the deals that are yet to play."""
    if not os.path.isfile(path):
        return
    line = ""
    try:
        for piece in read_lines(path):
            line += piece
            if line.endswith("\n"):
                if _number_in(line, contest) < deals:
                    file.write(line.encode(errors="surrogateescape"))
                line = ""
    except Unreadable as error:
        raise RecordError(f"{path}: {error}") from None
    if line:
        file.write(line.encode(errors="surrogateescape") + b"\n")


def _number_in(line: str, contest: Contest) -> int:
    """Which deal or match of the contest a record is from, or -1."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        record = json.loads(line)
        seed, number = str(record["match_id" if contest.matches else "deal_id"]).split(":")
        if int(seed) == contest.seed and set(record["players"]) == set(contest.names):
            return int(number)
    return -1
