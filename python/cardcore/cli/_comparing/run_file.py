"""The file of --resume: a run's settings and the returns of its finished deals, as JSON."""

import json
import os
import time
from typing import Any

import numpy as np

from cardcore._arena.record_file import RecordFile
from cardcore._arena.result import ArenaResult, difference_of
from cardcore._arena.running_stats import RunningStats
from cardcore._arena.seating import SEATINGS
from cardcore._bindings.arguments import read_int, read_seed, whole_number
from cardcore._games import game_class
from cardcore._records.fields import read_rules, whole
from cardcore._records.source import Unreadable, read_lines
from cardcore._records.writing import open_records
from cardcore.cli import _options as options
from cardcore.cli._output import CallError
from cardcore.cli._saving import check_writable
from cardcore.errors import RecordError, quote

_FORMAT = 1
_SECONDS_BETWEEN_SAVES = 10
# Saving a run of millions takes a while, and may have this share of the time.
_SHARE_FOR_SAVING = 0.02


class RunFile:
    """Without a path it holds nothing and saves nothing."""

    def __init__(self, path: str | None, records: str | None) -> None:
        self._path = path
        self._earlier: ArenaResult | None = None
        self._fields: dict[str, Any] = {}  # with any that the user has added
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
        if path is not None:
            check_writable(path)
            if os.path.exists(path) and not os.path.isfile(path):
                raise CallError(f"--resume needs a plain file, and {path} is none")
            if records is not None and os.path.realpath(records) == os.path.realpath(path):
                raise CallError("--resume and --records each need a file of their own")
            if os.path.exists(path) and os.path.getsize(path):
                self._fields, self._earlier = _read(path)
        earlier = self._earlier
        self.seed = options.fresh_seed() if earlier is None else earlier.seed
        self.seating = "mixed" if earlier is None else earlier.seating
        self.returns = np.empty((0, 0)) if earlier is None else earlier.returns

    def check_is_start_of(self, stats: RunningStats) -> None:
        if self._earlier and (difference := difference_of(self._earlier, stats.result())):
            raise CallError(f"{self._path} holds another run than this one: {difference}")

    def save_now_and_then(self, stats: RunningStats, records: RecordFile | None) -> None:
        if self._path is not None and (start := time.monotonic()) >= self._next_save:
            if records is not None:
                records.checkpoint()
            self.save(stats)
            took = time.monotonic() - start
            self._next_save = start + max(_SECONDS_BETWEEN_SAVES, took / _SHARE_FOR_SAVING)

    def save(self, stats: RunningStats) -> None:
        """Saved deals that the run has not come to stay in the file."""
        if self._path is None or not len(stats):
            return
        result = stats.result()
        if np.array_equal(result.returns, self.returns[: result.deals]):
            return
        run = self._fields | {
            "run_format": _FORMAT,
            "game": result.game.name,
            "rules": result.game._stored_options(),
            "names": result.names,
            "digests": result._digests,
            "seed": result.seed,
            "seating": result.seating,
            "matches": result.matches,
            "returns": result.returns.tolist() + self.returns[result.deals :].tolist(),
        }
        with open_records(self._path) as file:
            file.write(json.dumps(run).encode() + b"\n")


def _read(path: str) -> tuple[dict[str, Any], ArenaResult]:
    """Return the fields other than the returns, and the run."""
    try:
        run = json.loads("".join(read_lines(path)))
        read_int(whole(run["run_format"]), "run_format, in this release,", 1, _FORMAT)
        names, returns = tuple(run["names"]), np.array(run.pop("returns"), np.float64)
        if returns.shape[1:] != (len(names),) or not np.isfinite(returns).all():
            raise ValueError("each deal must have a return for each player")
        if run["seating"] not in SEATINGS:
            raise ValueError(f"there is no seating {quote(run['seating'])}")
        cls = game_class(run["game"])
        return run, ArenaResult(
            cls(**read_rules(cls, run["rules"])),
            names,
            read_seed(whole_number(whole(run["seed"]), "seed")),
            returns,
            seating=run["seating"],
            matches=run["matches"],
            _digests=tuple(run.get("digests") or ()),
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, Unreadable) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise RecordError(f"{path} is no run that --resume saved: {cause}") from None
