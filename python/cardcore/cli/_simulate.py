"""Shuffle deals, play each at random, and sum up the scores."""

import argparse
import time

from rich.bar import Bar
from rich.text import Text

from cardcore._bindings.cpu import cpu_path
from cardcore._bindings.playouts import simulate_from
from cardcore._games.base import Game
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli._output import Status, counted
from cardcore.cli._scores import ScoreCounts, SeatSummary, binned, chunk_buffer

_MOST_BINS = 27  # one for each score of Hearts
_LONGEST_BAR = 50
_ROOM_FOR_LABELS = 24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-n",
        "--deals",
        metavar="N",
        type=options.positive_count,
        default=10**6,
        help="how many deals, such as 5000 or 1e9 (default: 1e6)",
    )
    options.add_game(parser)
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    game = options.game_of(args)
    tally = ScoreCounts(game.players)
    status = Status.OK
    with output.progress("deals", args.deals) as advance:
        start = time.perf_counter()
        try:
            buffer = chunk_buffer(game.players, args.deals, args.threads)
            for first in range(0, args.deals, len(buffer)):
                scores = buffer[: args.deals - first]
                simulate_from(game, first, len(scores), args.seed, args.threads, scores)
                tally.add(scores)
                advance(len(scores))
        except KeyboardInterrupt:
            status = Status.INTERRUPTED
        seconds = time.perf_counter() - start
    if status is Status.INTERRUPTED:
        output.complain(f"interrupted after {tally.deals:,} of {counted(args.deals, 'deal')}")
    if args.json:
        output.print_json(
            {
                "game": game.name,
                "rules": game.options,
                "deals": tally.deals,
                "seed": args.seed,
                "interrupted": status is Status.INTERRUPTED,
                "seats": [seat._asdict() for seat in tally.seats()],
                "seconds": seconds,
                "deals_per_second": output.per_second(tally.deals, seconds),
                "threads": args.threads,
                "cpu_path": cpu_path(),
            }
        )
    elif tally.deals:
        _show(game, tally, seconds, args)
    return status


def _show(game: Game, tally: ScoreCounts, seconds: float, args: argparse.Namespace) -> None:
    seats = tally.seats()
    deals = counted(tally.deals, "random deal")
    output.say(f"{output.describe_game(game)}: {deals}, seed {args.seed}")
    output.say()
    _show_histogram(seats)
    output.say()
    summary = output.table("seat", "mean", "std error", "std dev", "min", "max")
    for seat in seats:
        figures = (
            "-" if x is None else f"{x:.4f}" for x in (seat.mean, seat.error, seat.deviation)
        )
        summary.add_row(str(seat.seat), *figures, str(seat.min), str(seat.max))
    output.console().print(summary)
    output.say()
    output.say(
        f"{output.per_second(tally.deals, seconds):,.0f} deals a second "
        f"({seconds:.2f} s, {cpu_path()}, {counted(args.threads, 'thread')})"
    )


def _show_histogram(seats: list[SeatSummary]) -> None:
    console = output.console()
    bins = binned(seats, _MOST_BINS)
    total, most = sum(bins.values()), max(bins.values())
    width = max(1, min(_LONGEST_BAR, console.width - _ROOM_FOR_LABELS))
    histogram = output.table("score", "share")
    histogram.add_column()
    for scores, count in bins.items():
        label = str(scores[0]) if len(scores) == 1 else f"{scores[0]} to {scores[-1]}"
        share = "<0.01%" if 0 < count < total / 10_000 else f"{count / total:.2%}"
        if console.options.ascii_only:
            bar: Text | Bar = Text("#" * round(width * count / most), style="cyan")
        else:
            bar = Bar(most, 0, count, width=width, color="cyan")
        histogram.add_row(label, share, bar)
    console.print(histogram)
