"""A match in a file: its deals as records, and in the last a note of how it was set up."""

import json
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from cardcore import bots
from cardcore._basics.arguments import MAX_COUNT
from cardcore._bindings.state import State
from cardcore._games.match import Match, restore_match
from cardcore._records import read_records
from cardcore._records.reading import shown_path
from cardcore._records.source import read_lines
from cardcore._records.splitter import Splitter
from cardcore._records.writing import open_records
from cardcore.errors import RecordError, quote

Record = dict[str, Any]

_NOTE = "sitting"
_BUILT_IN = re.compile(r"(\w+)(:\w+=.*)?")


@dataclass
class SavedMatch:
    deals: list[State] = field(default_factory=list)
    # Those of seat, seed, deals and bot that the file has. Release 0.1 wrote none.
    setup: Record = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)

    def continued(self, seed: int, deals: int | None) -> Match:
        return restore_match(self.deals[-1].clone(), seed, deals)

    def records_of(self, deals: Sequence[State], setup: Record) -> list[Record]:
        """The records of the match as it is now, with any keys that a person added to them."""
        records = []
        for deal, old in zip(deals, chain(self.records, repeat({})), strict=False):
            record = deal.to_record()
            ours = {*record, "scores", _NOTE}
            records.append(record | {k: v for k, v in old.items() if k.strip().lower() not in ours})
        records[-1][_NOTE] = setup
        return records


def write_match(path: str, records: Sequence[Record]) -> None:
    with open_records(path) as out:
        out.writelines(json.dumps(record).encode() + b"\n" for record in records)


def is_built_in(bot: str) -> bool:
    """Any other name runs code, which a file must not be able to ask for."""
    named = _BUILT_IN.fullmatch(bot)
    return named is not None and named[1].lower() in bots.NAMES


def read_match(path: str) -> SavedMatch:
    deals = list(read_records(path))
    with closing(read_lines(path)) as lines:
        records = [entry for entry in Splitter(lines) if isinstance(entry, dict)]
    if len(records) != len(deals):  # a table of columns
        records = []
    setup = records[-1].get(_NOTE, {}) if records else {}
    try:
        _check_deals(deals)
        _check_setup(setup, deals[0].game.players)
    except ValueError as error:
        raise RecordError(f"{shown_path(path)} is no saved match: {error}") from None
    return SavedMatch(deals, setup, records)


def _check_deals(deals: list[State]) -> None:
    if not deals:
        raise ValueError("it has no deals")
    game = deals[0].game
    totals = (0,) * game.players
    for number, deal in enumerate(deals):
        if (deal.game, deal.number, deal.totals) != (game, number, totals):
            raise ValueError(f"record {number + 1} lacks the rules, number or totals that follow")
        if sum(map(len, deal.dealt_hands)) != sum(game.deal(0).hand_sizes):
            raise ValueError(f"record {number + 1} starts in the middle of a deal")
        if not deal.is_over and deal is not deals[-1]:
            raise ValueError(f"record {number + 1} is unfinished, but not the last")
        totals = tuple(map(sum, zip(totals, deal.scores(), strict=True)))


def _check_setup(setup: object, players: int) -> None:
    if not isinstance(setup, dict):
        raise ValueError(f"its {_NOTE} must be an object, not {quote(setup)}")
    ranges = {"seat": range(players), "seed": range(2**64), "deals": range(1, MAX_COUNT + 1)}
    for key in (*ranges, "bot"):
        value = setup.get(key)
        is_right = (
            type(value) is int and value in ranges[key] if key in ranges else type(value) is str
        )
        if value is not None and not is_right:
            raise ValueError(f"{quote(value)} cannot be the {key} of its {_NOTE}")
