"""No key of a view's record is ignored, and its numbers are read as those of a record are."""

import json

import pytest

import cardcore as cc
from cardcore._records import view_record
from positions import position_of
from support import endgame

GAMES = [cc.Hearts(), cc.JinxHearts(players=3), cc.Quinto(doubling=True), cc.FourAFour()]


def after(state, moves):
    while moves and not state.is_over:
        state.play(state.legal_moves()[0])
        moves -= 1
    return state


VIEWS = {
    f"{game.name} {name}": state.view(1)
    for game in GAMES
    for name, state in {
        "start": game.deal(2),
        "pass": after(game.deal(2), 4),
        "play": after(game.deal(2), 22),
        "over": after(game.deal(2), 1000),
        "position": after(position_of(endgame(game, 4, 14)), 1),
    }.items()
}
every_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)


def edits(view):
    """Yield a key and another value for it, for each key but format and world."""
    game, record = view.game, view.to_record()
    other_card = game.card_name(next(c for c in range(game.num_cards) if c not in view.dealt))
    yield "game", "quinto" if game.name == "hearts" else "hearts"
    for option, value in game.options.items():
        if isinstance(value, bool):
            yield "rules", record["rules"] | {option: not value}
    for key in ("number", "seat", "picks", "first_leader", "player", "pass_offset"):
        yield key, ((record.get(key) or 0) + 1) % game.players
    for key in ("totals", "dealt_sizes", "hand_sizes", "scores"):
        yield key, [record[key][0] + 1, record[key][1] - 1, *record[key][2:]]
    for key in ("dealt", "passed", "received", "hand"):
        yield key, [*record[key][:-1], other_card]
    move = game.move_name(view.sample(1).legal_moves()[0] if not view.is_over else 0)
    for key in ("moves", "trick"):
        yield key, [*record.get(key, ()), [view.player or 0, move]]
    yield "legal", record["legal"][1:] if record["legal"] else [move]
    yield "phase", "fork" if record["phase"] == "play" else "play"
    yield "to_beat", game.move_name(1 if record.get("to_beat") == game.move_name(0) else 0)


@every_view
@pytest.mark.parametrize("dropped", [(), ("hand", "legal", "phase", "player", "hand_sizes")])
def test_an_edit_is_applied_or_refused(view, dropped):
    record = {key: value for key, value in view.to_record().items() if key not in dropped}
    assert cc.view_from_record(record) == view
    for key, value in edits(view):
        if value == record.get(key):
            continue
        try:
            edited = cc.view_from_record(record | {key: value}).to_record()[key]
        except cc.RecordError:
            continue
        assert sorted(edited) == sorted(value) if isinstance(value, list) else edited == value, key


def outcome_of(record):
    try:
        return cc.view_from_record(record)
    except cc.RecordError as error:
        return str(error)


def with_one_value_swapped(value, swap):
    """Yield copies in which one value, at any depth, has gone through `swap`."""
    yield swap(value)
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        for inner in with_one_value_swapped(value[key], swap):
            copy = value.copy()
            copy[key] = inner
            yield copy


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_the_short_cut_for_unchanged_records_decides_as_the_full_reader_does(game, monkeypatch):
    view = after(game.deal(2), 14).view(1)
    assert view_record._view_as_written(view.to_record()) == view
    swaps = [
        bool,
        lambda value: float(value) if isinstance(value, int) else None,
        lambda value: int(value) if isinstance(value, bool) else 10**30,
        lambda value: value[:-1] if isinstance(value, list) else -1,
        lambda value: value * 300 if isinstance(value, list) else [value],
    ]
    records = [each for swap in swaps for each in with_one_value_swapped(view.to_record(), swap)]
    outcomes = list(map(outcome_of, records))
    monkeypatch.setattr(view_record, "_view_as_written", lambda record: None)
    for record, outcome in zip(records, outcomes, strict=True):
        assert outcome == outcome_of(record), record


def test_a_move_added_to_the_view_of_a_position_is_refused():
    state = cc.Hearts().from_position("N:Q...3 A...4 .2..5 .K..6", 0, points=[0, 5, 6, 0])
    with pytest.raises(cc.RecordError, match=r'"moves": .*QS.*, but its "world" gives \[\]'):
        cc.view_from_record(state.view(0).to_record() | {"moves": [[0, "QS"]]})


@every_view
@pytest.mark.parametrize("number", [float, str])
def test_whole_numbers_may_be_floats_or_text(view, number):
    assert cc.view_from_record(json.loads(json.dumps(view.to_record()), parse_int=number)) == view


@every_view
def test_cards_and_names_may_be_spelt_in_other_ways(view):
    game, record = view.game, view.to_record()
    assert cc.view_from_record(json.loads(json.dumps(record).lower())) == view
    for key in ("dealt", "passed", "received", "hand"):
        record[key] = [float(game.parse_card(card)) for card in record[key]]
    record["moves"] = [[seat, float(move)] for seat, move in view.history()]
    record["legal"] = [float(move) for move in reversed(view.legal_moves())]
    assert cc.view_from_record(record) == view


def test_a_position_takes_numbers_and_flags_as_text_at_every_depth():
    game, hands = cc.Hearts(), ["3C", "AS 4C", "2H 5C", "KH 6C"]
    hearts = [float(card) for card in game.cards(".AQJT9876543..")]
    position = {"trick": [["0", "QS"]], "taken": {"1": hearts}, "hearts_broken": "yes"}
    record = {"format": 2, "game": "hearts", "hands": hands, "position": position | {"player": 1.0}}
    assert cc.from_record(record) == game.from_position(hands, 1, trick="QS", points=[0, 11, 0, 0])
