"""One record: there and back, as people write it, and wrong."""

import json
import re
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardcore as cc
from record_samples import RECORDS, STATES, changed
from support import every_game, every_position

HANDS, MOVES = RECORDS[0]["hands"], RECORDS[0]["moves"]
SYMBOLS = str.maketrans({"C": "♣\ufe0f", "D": "♦", "H": "♥\ufe0f", "S": "♤", "T": "10"})


@every_game
def test_every_position_comes_back(game):
    for state in every_position(game.deal(3, number=5, totals=[7] * game.players), seed=3):
        assert cc.from_record(json.loads(json.dumps(state.to_record()))) == state


def test_only_game_and_hands_are_required():
    assert cc.from_record({"game": "hearts", "hands": HANDS}) == cc.Hearts().from_hands(HANDS)


@pytest.mark.parametrize("players", range(2, 7))
def test_jinx_takes_its_players_from_the_hands(players):
    state = cc.JinxHearts(players=players).deal(1)
    assert cc.from_record({"game": "jinx", "hands": state.to_record()["hands"]}) == state


def ids(game, names):
    return [game.parse_move(name) for name in names]


def floats(numbers):
    return [float(number) for number in numbers]


RESPELLINGS = {
    "keys": lambda r, _: {f" {key.title()} ": value for key, value in r.items()},
    "game": lambda r, _: r | {"game": f" {r['game'].upper()} "},
    "rules as text": lambda r, _: (
        r | {"rules": {f"{k.upper()} ": f" {v} ".swapcase() for k, v in r["rules"].items()}}
    ),
    "hands as lists": lambda r, _: r | {"hands": [hand.split() for hand in r["hands"]]},
    "hands as ids": lambda r, g: r | {"hands": [floats(g.cards(hand)) for hand in r["hands"]]},
    "commas": lambda r, _: r | {"hands": [hand.lower().replace(" ", ", ") for hand in r["hands"]]},
    "symbols": lambda r, _: r | {"hands": [hand.translate(SYMBOLS) for hand in r["hands"]]},
    "moves as one string": lambda r, _: r | {"moves": "  ".join(r["moves"])},
    "moves in other case": lambda r, _: r | {"moves": [f" {m.swapcase()} " for m in r["moves"]]},
    "moves as ids": lambda r, g: r | {"moves": floats(ids(g, r["moves"]))},
    "arrays": lambda r, g: (
        r | {"moves": np.array(ids(g, r["moves"])), "number": np.int8(r["number"])}
    ),
    "floats": lambda r, _: json.loads(json.dumps(r), parse_int=float),
    "quoted numbers": lambda r, _: json.loads(json.dumps(r), parse_int=str),
    "nulls": lambda r, _: r | {"format": None, "scores": None},
    "unknown keys": lambda r, _: r | {"note": 1, "NOTE": 2, 3: None},
    "keys that agree": lambda r, _: r | {"HANDS": r["hands"]},
    "any mapping": lambda r, _: MappingProxyType(r),
}


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
def test_other_spellings_give_the_same_deal(respell):
    assert [cc.from_record(respell(state.to_record(), state.game)) for state in STATES] == STATES


def test_an_option_may_have_a_suit_symbol():
    assert cc.from_record(RECORDS[1] | {"rules": {"jinx": "6♦\ufe0f"}}) == STATES[1]


def test_a_space_always_ends_a_move():
    deals = (cc.FourAFour().deal(seed) for seed in range(50))
    state = next(deal for deal in deals if deal.game.parse_move("55") in deal.legal_moves())
    record = state.to_record()
    assert cc.from_record(record | {"moves": ["5 5"]}) == cc.from_record(record | {"moves": "55"})
    with pytest.raises(cc.RecordError, match=r"move 2 \('5'\)"):
        cc.from_record(record | {"moves": "5 5"})


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (None, "a record must be an object"),
        (json.dumps(RECORDS[0]), "a record must be an object"),
        ({"hands": HANDS}, 'no "game"'),
        ({"game": "hearts"}, 'no "hands"'),
        (changed(game="bridge"), "no game 'bridge': the games are hearts"),
        (changed(format=3, hands=None), "format 3 is newer"),
        (changed(format=0), "no format 0"),
        (changed(format="N/A"), "format must be a whole number, not 'N/A'"),
        (changed(format=True), "format must be a whole number, not True"),
        (changed(rules={"speed": 1}), "no option 'speed': its options are passing"),
        (changed(rules={"passing": "maybe"}), "passing must be True or False, not 'maybe'"),
        (changed(rules={"target": 1.5}), "target must be a whole number"),
        (changed(rules={"passing": False, "Passing": True}), "passing is given twice"),
        (changed(rules=[]), "rules must be an object"),
        (changed(Number=1), "number is given twice, as 0 and as 1"),
        (changed(number=-1), "number must be from 0"),
        (changed(number=0.5), "number must be a whole number, not 0.5"),
        (changed(number=float(2**53)), "number must be a whole number"),
        (changed(totals=[0, 0]), "totals must have 4 entries"),
        (changed(totals=[0, 0, 0, 10**10]), "a total must be from"),
        (changed(hands=" ".join(HANDS)), "hands must be a list"),
        (changed(hands=HANDS[:3]), "there must be 4 hands, not 3"),
        (changed(hands=[HANDS[0], *HANDS[:3]]), "dealt to both seat 0 and seat 1"),
        (changed(hands=[HANDS[0][3:], *HANDS[1:]]), f"missing: {HANDS[0][:2]}"),
        (changed(hands=[HANDS[0][:3] * 2 + HANDS[0][6:], *HANDS[1:]]), "is repeated"),
        (changed(hands=[HANDS[0][3:], HANDS[0][:3] + HANDS[1], *HANDS[2:]]), "12 cards, not 13"),
        (changed(hands=[*HANDS[:3], "1X"]), "seat 3's hand: cannot read '1X'"),
        (changed(game="jinx", rules={}, hands=["1C"]), "one hand for each player"),
        (RECORDS[1] | {"rules": {"players": 4}, "totals": None}, "there must be 4 hands, not 3"),
        (changed(moves=7), "moves must be a list"),
        (changed(moves=["2C", "2C"]), "move 2 ('2C'): "),
        (changed(moves=["2C", "\x1b[2J"]), r"move 2 ('\x1b[2J'): cannot read"),
        (changed(moves=[False]), "move 1 (False): "),
        (changed(moves=[["2C"]]), "move 1 (['2C']): "),
        (changed(moves=[52]), "move 1 (52): there is no move 52"),
        (changed(moves=[*MOVES, "2C"]), "move 53 ('2C'): "),
        (changed(moves=" ".join(MOVES * 2)), "move 53 ('2C'): "),
        (changed(moves=MOVES[:9]), "not over after 9 moves"),
        (changed(scores=[1, 2, 3, 4]), f"but its moves give {RECORDS[0]['scores']}"),
        (changed(scores=[]), "but its moves give"),
        (changed(scores=[0, 0, 0, float("nan")]), "scores must be a whole number, not nan"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_wrong_record_names_its_cause(record, cause):
    with pytest.raises(cc.RecordError, match=re.escape(cause)):
        cc.from_record(record)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(MOVES),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.sampled_from(RECORDS), st.sampled_from(list(RECORDS[0])), ANY_JSON)
def test_any_value_gives_a_deal_or_a_printable_record_error(record, key, value):
    try:
        state = cc.from_record(record | {key: value})
    except cc.RecordError as error:
        assert str(error).isprintable()
    else:
        assert cc.from_record(state.to_record()) == state
