"""A match in a file: its deals as records, and in the last a note of how it was set up."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from cardcore._basics.arguments import MAX_COUNT
from cardcore._bindings.state import State
from cardcore._games.match import Match, MatchProgress, restore_match
from cardcore._records import read_records
from cardcore._records.fields import known_fields, whole
from cardcore._records.reading import raw_records, shown_path
from cardcore._records.writing import open_records
from cardcore.errors import RecordError, quote

Record = dict[str, Any]

_SETUP_KEY = "sitting"  # the stored key of the session's settings
SETUP_KEYS = ("seat", "seed", "deals", "bot")


@dataclass
class SavedMatch:
    deals: list[State] = field(default_factory=list)
    # Those of SETUP_KEYS that the file has, and any keys that a person added to them.
    setup: Record = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)

    def continued(self, seed: int, deals: int | None) -> Match:
        progress = MatchProgress(self.deals[0].totals)
        for deal in self.deals[1:] if deals is None else ():
            progress = progress.after(deal.totals)
        return restore_match(self.deals[-1].clone(), seed, deals, progress)

    def records_of(self, deals: Sequence[State], setup: Record) -> list[Record]:
        """The records of the match as it is now, with any keys that a person added to them."""
        records = []
        for deal, old in zip(deals, chain(self.records, repeat({})), strict=False):
            record = deal.to_record()
            records.append(record | _without(old, {*record, "scores", _SETUP_KEY}))
        records[-1][_SETUP_KEY] = self.setup | setup
        return records


def _without(record: Record, known: Container[str]) -> Record:
    return {key: value for key, value in record.items() if key.strip().lower() not in known}


def write_match(path: str, records: Sequence[Record]) -> None:
    with open_records(path) as out:
        out.writelines(json.dumps(record).encode() + b"\n" for record in records)


def read_match(path: str) -> SavedMatch:
    deals = list(read_records(path))
    records = [record for record in raw_records(path) if isinstance(record, dict)]
    try:
        _check_deals(deals)
        setup = _read_setup(records, deals[0].game.players)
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


def _read_setup(records: list[Record], players: int) -> Record:
    """From the last record that has one. In a table the other rows have null."""
    for key in chain.from_iterable(records):
        if key.strip().lower().startswith(f"{_SETUP_KEY}."):
            raise ValueError(f"its {_SETUP_KEY} was flattened into columns such as {quote(key)}")
    notes = (
        known_fields(record.items(), {_SETUP_KEY}).get(_SETUP_KEY) for record in reversed(records)
    )
    note: object = next((note for note in notes if note is not None), {})
    if not isinstance(note, dict):
        raise ValueError(f"its {_SETUP_KEY} must be an object, not {quote(note)}")
    ranges = {"seat": range(players), "seed": range(2**64), "deals": range(1, MAX_COUNT + 1)}
    setup = _without(note, SETUP_KEYS)
    for key, given in known_fields(note.items(), SETUP_KEYS).items():
        setup[key] = value = whole(given) if key in ranges else given
        is_right = (
            type(value) is int and value in ranges[key] if key in ranges else type(value) is str
        )
        if value is not None and not is_right:
            raise ValueError(f"{quote(given)} cannot be the {key} of its {_SETUP_KEY}")
    return setup
