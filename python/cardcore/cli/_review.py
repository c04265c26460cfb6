"""Find the moves that cost most in saved deals."""

import argparse
import inspect
import json
import os
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, redirect_stdout, suppress
from functools import partial
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from cardcore._arena.turns import describe_exception
from cardcore._games.base import Game
from cardcore._records.reading import Fault, scan_records, shown_path
from cardcore._records.source import Unreadable, read_lines
from cardcore._records.writing import open_records
from cardcore._review import SIMULATIONS, checked_judge, choices_in, judge, steps_of
from cardcore._review.deals import ReviewedDeal, Summary, stage_of, with_error
from cardcore._review.page import is_page, page_of
from cardcore.bots._flat import FlatBot
from cardcore.bots._search import SearchBot
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._card_rendering import CardRenderer
from cardcore.cli._output import CallError, Status, counted
from cardcore.cli._players import check_policy, read_player
from cardcore.cli._saving import anchored, check_writable, is_stream
from cardcore.errors import quote

WORST = 10
_JUDGE = f"expert:simulations={SIMULATIONS}"
# In a file of fewer deals the choices are counted first, so that the bar knows its end.
_READ_AHEAD = 500
_HEAD_LINES = 20
# Past this size the choices of --json wait in a temporary file. The object is printed whole.
_BYTES_IN_MEMORY = 2**22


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
    bot = inspect.unwrap(read_player(args.bot, args.seed, 0))
    if not isinstance(bot, SearchBot):
        raise CallError(f"{quote(args.bot)} cannot value moves: give expert, pimc or ismcts")
    if args.html is not None:
        _check_page(args)
    faults: list[str] = []
    summary = Summary(args.worst)

    def reviewed(rows: IO[str]) -> Iterator[ReviewedDeal]:
        try:
            for deal in judged_deals(_deals_in(args, bot, faults), args.seat, checked_judge(bot)):
                summary.add(deal)
                for row in _rows_of(deal) if args.json else ():
                    rows.write((", " if rows.tell() else "") + json.dumps(row, allow_nan=False))
                yield deal
        except JudgeError as error:
            faults.append(str(error))
            output.complain(faults[-1])

    with signals.held(), SpooledTemporaryFile(_BYTES_IN_MEMORY, "w+", encoding="ascii") as rows:
        deals = reviewed(rows)
        has_page = args.html is not None and _write_page(args, deals, faults)
        deque(deals, maxlen=0)  # those that no page has taken
        _report(args, summary, rows)
        if has_page and not args.json:
            output.say()
            output.say(f"Wrote {args.html}")
    if signals.has_come():
        output.complain("interrupted")
        return Status.INTERRUPTED
    if not summary.deals and not faults:
        which = "deal" if args.deal is None else f"deal {args.deal:,}"
        output.complain(f"{shown_path(args.file)}: there is no {which} to review")
    return Status.OK if summary.deals and not faults else Status.WRONG_FILE


class JudgeError(Exception):
    """The judge failed, as one with a user's model may."""


def judged_deals(
    deals: Iterable[ReviewedDeal], seat: int | None, bot: FlatBot
) -> Iterator[ReviewedDeal]:
    """Yield each deal once it is judged. A signal ends this, with the deal in hand as it stands.

    Call it with the signals held. It lets them in only while it reads and judges.
    """
    deals = iter(deals)
    with suppress(KeyboardInterrupt):
        with signals.allowed():
            ahead = list(islice(deals, _READ_AHEAD))
            total = sum(1 for deal in ahead for _ in choices_in(deal.state, seat))
        with output.progress("choices", total if len(ahead) < _READ_AHEAD else None) as advance:
            while True:
                with signals.allowed():
                    deal = ahead.pop(0) if ahead else next(deals, None)
                if deal is None:
                    return
                _judge_deal(deal, seat, bot, advance)
                yield deal


def _judge_deal(
    deal: ReviewedDeal, seat: int | None, bot: FlatBot, advance: Callable[[int], None]
) -> None:
    try:
        # What a user's model prints must not mix with the report.
        with suppress(KeyboardInterrupt), signals.allowed(), redirect_stdout(sys.stderr):
            for judged in judge(deal.state, seat, bot):
                deal.judged.append(judged)
                advance(1)
    except Exception as error:
        cause = f"deal {deal.place}: the judge raised {describe_exception(error)}"
        raise JudgeError(cause) from error


def show_losses(summary: Summary, names: Sequence[str] = "012345") -> None:
    """Print the costliest moves, and each seat's sum."""
    console = output.console()
    ascii_only = console.options.ascii_only
    amount = partial(with_error, ascii_only=ascii_only)
    moves = output.table("Deal", "Move", "Seat", "When", "Played", "Best", "Points lost")
    for deal, choice in summary.worst:
        render = CardRenderer(deal.state.game, ascii_only)
        before, _, _ = next(islice(steps_of(deal.state), choice.index, None))
        moves.add_row(
            *map(str, (deal.place, choice.index + 1, names[choice.seat], stage_of(before))),
            *map(render.move, (choice.played, choice.best)),
            amount(choice.loss, choice.error),
        )
    seats = output.table("Seat", "Choices", "Points lost", "Each deal")
    for seat, choices, loss, error in summary.totals:
        each_deal = f"{loss / summary.deals:.2f}"
        seats.add_row(names[seat], f"{choices:,}", amount(loss, error), each_deal)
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
    if not is_stream(args.html) and os.path.exists(args.html) and os.path.getsize(args.html):
        with suppress(Unreadable), closing(read_lines(args.html)) as lines:
            if is_page("".join(islice(lines, _HEAD_LINES))):
                return
        raise CallError(f"{args.html} exists, and is no page of a review: give another name")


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


def _report(args: argparse.Namespace, summary: Summary, rows: IO[str]) -> None:
    if args.json:
        head = {
            "bot": args.bot,
            "seed": args.seed,
            "interrupted": signals.has_come(),
            "deals": summary.deals,
        }
        print(json.dumps(head).removesuffix("}"), end=', "choices": [')
        rows.seek(0)
        shutil.copyfileobj(rows, sys.stdout)
        print("]}")
    elif summary.deals:
        choices = counted(sum(total.choices for total in summary.totals), "choice")
        output.say(
            f"{shown_path(args.file)}: {choices} in {counted(summary.deals, 'deal')}, "
            f"judged by {args.bot}, seed {args.seed}"
        )
        show_losses(summary)


def _rows_of(deal: ReviewedDeal) -> Iterator[dict[str, Any]]:
    name = deal.state.game.move_name
    for choice, values, *_ in deal.judged:
        yield {
            "deal": deal.place,
            **choice._asdict(),
            "played": name(choice.played),
            "best": name(choice.best),
            "values": {name(each.moves[0]): each.value for each in values},
        }


def _write_page(args: argparse.Namespace, deals: Iterator[ReviewedDeal], faults: list[str]) -> bool:
    """Write each deal as it comes, and return whether there is a new page."""
    if (first := next(deals, None)) is None:
        return False
    title = os.path.basename(shown_path(args.file))
    page = page_of(chain([first], deals), args.seat, title, f"{args.bot}, seed {args.seed}")
    try:
        with open_records(args.html) as out:
            out.writelines(piece.encode() for piece in page)
    except OSError as error:  # the list can still be made
        faults.append(output.describe_os_error(error))
        output.complain(faults[-1])
        return False
    return True
