"""Check files of recorded deals, move by move."""

import argparse
import random
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from cardcore._bindings.cpu import cpu_path
from cardcore._bindings.state import State
from cardcore._games import GAMES
from cardcore._records.reading import Fault, scan_records, shown_path
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli._output import Status, counted
from cardcore.cli._scores import ScoreCounts, chunk_buffer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a file of records, or - for standard input"
    )
    parser.add_argument(
        "--playouts",
        metavar="N",
        type=options.positive_count,
        help="also play each deal out N times at random, from its start",
    )
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_json(parser)


@dataclass
class _FileReport:
    path: str
    deals: int = 0  # those that are right
    finished: int = 0
    wrong: int = 0
    read_to_end: bool = False
    errors: list[dict[str, Any]] = field(default_factory=list)

    def __str__(self) -> str:
        unfinished = self.deals - self.finished
        notes = [f"{counted(self.deals, 'deal')} replayed"]
        notes += [f"{unfinished:,} of them unfinished"] if unfinished else []
        notes += [f"{self.wrong:,} wrong"] if self.wrong else []
        notes += [] if self.read_to_end else ["the rest not read"]
        return f"{shown_path(self.path)}: {', '.join(notes)}"


class _PlayoutScores:
    """Plays deals out, and keeps the scores of each game and size of table apart."""

    def __init__(self, each: int, seed: int, threads: int) -> None:
        self._each = each
        self._seed = seed
        self._seeds = random.Random(seed)
        self._threads = threads
        self._seconds = 0.0
        self._tallies: dict[tuple[str, int], ScoreCounts] = {}

    def play(self, state: State, advance: Callable[[int], None]) -> None:
        game = state.game
        dealt = state._at_start()
        if (table := (game.name, game.players)) not in self._tallies:
            self._tallies[table] = ScoreCounts(game.players)
        # Each chunk has a seed of its own, so their size must not depend on the threads.
        buffer = chunk_buffer(game.players, self._each, threads=8)
        for first in range(0, self._each, len(buffer)):
            scores = buffer[: self._each - first]
            seed = self._seeds.getrandbits(64)
            start = time.perf_counter()
            dealt.playouts(len(scores), seed, self._threads, scores)
            self._seconds += time.perf_counter() - start
            self._tallies[table].add(scores)
            advance(len(scores))

    def report(self) -> dict[str, Any]:
        count = sum(tally.deals for tally in self._tallies.values())
        return {
            "each": self._each,
            "count": count,
            "seed": self._seed,
            "games": [
                {"game": name, "count": tally.deals, "means": [seat.mean for seat in tally.seats()]}
                for (name, _), tally in sorted(self._tallies.items())
                if tally.deals
            ],
            "seconds": self._seconds,
            "playouts_per_second": output.per_second(count, self._seconds),
            "threads": self._threads,
            "cpu_path": cpu_path(),
        }


def run(args: argparse.Namespace) -> Status:
    playouts = _PlayoutScores(args.playouts, args.seed, args.threads) if args.playouts else None
    reports: list[_FileReport] = []
    status = Status.OK
    try:
        for path in args.files:
            reports.append(report := _FileReport(path))
            _replay_file(report, playouts, keep_errors=args.json)
            if report.wrong or not report.read_to_end:
                status = Status.WRONG_FILE
            elif not report.deals:
                output.complain(f"{shown_path(path)}: empty, with no deals to replay")
            if not args.json and (report.deals or report.wrong or report.read_to_end):
                output.say(str(report))
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
        output.complain("interrupted")
        if reports and not args.json:
            output.say(str(reports[-1]))
    if args.json:
        output.print_json(
            {
                "ok": status is Status.OK,
                "deals": sum(report.deals for report in reports),
                "wrong": sum(report.wrong for report in reports),
                "interrupted": status is Status.INTERRUPTED,
                "files": [asdict(report) for report in reports],
                "playouts": playouts and playouts.report(),
            }
        )
    elif playouts:
        _show_playouts(playouts.report())
    return status


def _replay_file(report: _FileReport, playouts: _PlayoutScores | None, keep_errors: bool) -> None:
    def note(message: str, line: int | None, cause: str) -> None:
        output.complain(message)
        if keep_errors:
            report.errors.append({"line": line, "cause": cause})

    try:
        with output.progress("playouts" if playouts else "deals", total=None) as advance:
            for entry in scan_records(report.path):
                if isinstance(entry, Fault):
                    note(str(entry), entry.line, entry.cause)
                    if entry.ends_reading:
                        return
                    report.wrong += 1
                    continue
                report.deals += 1
                report.finished += entry.is_over
                if playouts:
                    playouts.play(entry, advance)
                else:
                    advance(1)
        report.read_to_end = True
    except OSError as error:
        cause = error.strerror or str(error)
        note(f"{shown_path(report.path)}: {cause}", None, cause)


def _show_playouts(report: dict[str, Any]) -> None:
    if not report["count"]:
        return
    output.say(f"{counted(report['count'], 'random playout')}, seed {report['seed']}")
    for game in report["games"]:
        means = " ".join(f"{mean:.3f}" for mean in game["means"])
        output.say(f"  {GAMES[game['game']].title}, mean score of each seat: {means}")
    output.say(
        f"{report['playouts_per_second']:,.0f} playouts a second ({report['seconds']:.2f} s, "
        f"{report['cpu_path']}, {counted(report['threads'], 'thread')})"
    )
