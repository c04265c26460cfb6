"""Deals, and their records as text, for the tests of records and of the command line."""

import json

import cardcore as cc
from support import play_randomly

GAMES = [
    cc.Hearts(passing=False, moon="shooter", jack_of_diamonds=-10),
    cc.JinxHearts(players=3, jinx="6D"),
    cc.Quinto(doubling=True),
    cc.FourAFour(),
    cc.Hearts(),
]
STATES = [
    play_randomly(game.deal(seed, number=seed, totals=[10] * game.players), seed)
    for seed, game in enumerate(GAMES)
]
RECORDS = [state.to_record() for state in STATES]
LINES = [json.dumps(record) + "\n" for record in RECORDS]
TEXT = "".join(LINES)


def changed(**fields):
    """The first record, which is Hearts without passing, with some fields replaced."""
    return RECORDS[0] | fields


def saved(folder, content, name="deals.jsonl"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
