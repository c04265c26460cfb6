"""Find the moves that cost most in saved deals."""

import argparse
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from cardcore._games.base import Game
from cardcore._records.reading import Fault, scan_records, shown_path
from cardcore._records.writing import open_records
from cardcore._review import choices_in, judge, steps_of
from cardcore._review.appraisal import SIMULATIONS, checked_judge
from cardcore._review.deals import ReviewedDeal, stage_of, totals_of, with_error, worst_of
from cardcore._review.page import page_of
from cardcore.bots._flat import FlatBot
from cardcore.bots._search import SearchBot
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._faces import Faces
from cardcore.cli._output import CallError, Status, counted
from cardcore.cli._players import check_policy, read_player
from cardcore.cli._saving import anchored, check_writable
from cardcore.errors import quote

WORST = 10
_JUDGE = f"expert:simulations={SIMULATIONS}"
# In a file of fewer deals the choices are counted first, so that the bar knows its end.
_READ_AHEAD = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a saved match or other records, or - for standard input")
    add("--seat", type=options.whole_number(0, 5), help="only this seat's moves (default: all)")
    add(
        "--deal",
        metavar="N",
        type=options.positive_count,
        help="only the file's Nth deal, from 1 (default: all)",
    )
    add("--html", metavar="OUT", type=anchored, help="write a page that steps through the deals")
    add(
        "--worst",
        metavar="N",
        type=options.positive_count,
        default=WORST,
        help=f"how many moves to list (default: {WORST})",
    )
    add("--bot", default=_JUDGE, help=f"the search bot that judges (default: {_JUDGE})")
    options.add_seed(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    bot = read_player(args.bot, args.seed, 0)
    if not isinstance(bot, SearchBot):
        raise CallError(f"{quote(args.bot)} cannot value moves: give expert, pimc or ismcts")
    if args.html is not None:
        _check_page(args)
    faults: list[str] = []
    reviewed: list[ReviewedDeal] = []
    is_interrupted = True
    with signals.held():
        with suppress(KeyboardInterrupt), signals.allowed():
            judge_into(reviewed, _deals_in(args, bot, faults), args.seat, checked_judge(bot))
            is_interrupted = False
        if is_interrupted:
            output.complain("interrupted")
        elif not reviewed and not faults:
            which = "deal" if args.deal is None else f"deal {args.deal:,}"
            output.complain(f"{shown_path(args.file)}: there is no {which} to review")
        try:
            _report(args, reviewed, is_interrupted)
        finally:
            if args.html is not None and reviewed:
                _write_page(args, reviewed)
    if is_interrupted:
        return Status.INTERRUPTED
    return Status.OK if reviewed and not faults else Status.WRONG_FILE


def judge_into(
    reviewed: list[ReviewedDeal], deals: Iterable[ReviewedDeal], seat: int | None, bot: FlatBot
) -> None:
    """Add to a list as the work goes on, so that Ctrl-C leaves what has been done."""
    deals = iter(deals)
    ahead = list(islice(deals, _READ_AHEAD))
    total = sum(1 for deal in ahead for _ in choices_in(deal.state, seat))
    with output.progress("choices", total if len(ahead) < _READ_AHEAD else None) as advance:
        for deal in chain(ahead, deals):
            reviewed.append(deal)
            for judged in judge(deal.state, seat, bot):
                deal.judged.append(judged)
                advance(1)


def show_losses(
    deals: Sequence[ReviewedDeal], count: int = WORST, names: Sequence[str] = "012345"
) -> None:
    """Print the costliest moves, and each seat's sum."""
    console = output.console()
    ascii_only = console.options.ascii_only
    amount = partial(with_error, ascii_only=ascii_only)
    moves = output.table("Deal", "Move", "Seat", "When", "Played", "Best", "Points lost")
    for deal, choice in worst_of(deals, count):
        faces = Faces(deal.state.game, ascii_only)
        before, _, _ = next(islice(steps_of(deal.state), choice.index, None))
        moves.add_row(
            *map(str, (deal.place, choice.index + 1, names[choice.seat], stage_of(before))),
            *map(faces.move, (choice.played, choice.best)),
            amount(choice.loss, choice.error),
        )
    seats = output.table("Seat", "Choices", "Points lost", "Each deal")
    for seat, choices, loss, error in totals_of(deals):
        seats.add_row(names[seat], f"{choices:,}", amount(loss, error), f"{loss / len(deals):.2f}")
    console.print()
    console.print(moves if moves.rows else "No move lost anything.")
    if seats.rows:
        console.print()
        console.print(seats)


def _check_page(args: argparse.Namespace) -> None:
    if args.html in ("", "-"):
        raise CallError("give --html the name of a file: standard output is in use")
    with suppress(OSError):
        if os.path.samefile(args.file, args.html):
            raise CallError(f"--html would replace the deals in {shown_path(args.file)}")
    check_writable(args.html)


def _deals_in(
    args: argparse.Namespace, bot: SearchBot, faults: list[str]
) -> Iterator[ReviewedDeal]:
    """A wrong record is reported and passed over. It keeps its place in the count."""
    for place, entry in enumerate(scan_records(args.file), start=1):
        is_wanted = args.deal in (None, place)
        if isinstance(entry, Fault):
            if is_wanted or entry.ends_reading:
                faults.append(str(entry))
                output.complain(faults[-1])
        elif is_wanted and (obstacle := _obstacle(entry.game, args.seat, bot)):
            faults.append(f"deal {place} {obstacle}")
            output.complain(faults[-1])
        elif is_wanted:
            yield ReviewedDeal(place, entry)
        if place == args.deal:
            return


def _obstacle(game: Game, seat: int | None, bot: SearchBot) -> str | None:
    """Why a deal of this game cannot be reviewed as asked."""
    if (seat or 0) >= game.players:
        return f"has no seat {seat}: its last is {game.players - 1}"
    try:
        check_policy(bot, game)
    except ValueError as error:
        return f"cannot be judged: {error}"
    return None


def _report(args: argparse.Namespace, deals: list[ReviewedDeal], is_interrupted: bool) -> None:
    if args.json:
        output.print_json(
            {
                "bot": args.bot,
                "seed": args.seed,
                "interrupted": is_interrupted,
                "deals": len(deals),
                "choices": [row for deal in deals for row in _rows_of(deal)],
            }
        )
    elif deals:
        choices = counted(sum(len(deal.judged) for deal in deals), "choice")
        output.say(
            f"{shown_path(args.file)}: {choices} in {counted(len(deals), 'deal')}, "
            f"judged by {args.bot}, seed {args.seed}"
        )
        show_losses(deals, args.worst)


def _rows_of(deal: ReviewedDeal) -> Iterator[dict[str, Any]]:
    name = deal.state.game.move_name
    for choice, values in deal.judged:
        yield {
            "deal": deal.place,
            **choice._asdict(),
            "played": name(choice.played),
            "best": name(choice.best),
            "error": None if math.isnan(choice.error) else choice.error,
            "values": {name(each.moves[0]): each.value for each in values},
        }


def _write_page(args: argparse.Namespace, deals: list[ReviewedDeal]) -> None:
    title = os.path.basename(shown_path(args.file))
    page = page_of(deals, args.seat, title, f"{args.bot}, seed {args.seed}")
    with open_records(args.html) as out:
        out.write(page.encode())
    if not args.json:
        output.say()
        output.say(f"Wrote {args.html}")
