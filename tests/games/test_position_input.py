"""What `from_position` fills in, what it refuses, and how positions are recorded."""

import json
import re

import pytest

import cardcore as cc
from cardcore.cli import main

HEARTS, JINX, QUINTO, FOUR = cc.Hearts(), cc.JinxHearts(players=5), cc.Quinto(), cc.FourAFour()
ENDING = ["QS 3C", "AS 4C", "2H 5C", "KH 6C"]
POINTS = {"points": [0, 11, 0, 0]}
JINX_ENDING = ["1H", "2H", "3H", "4H", "6C"]
JINX_FACTS = {"face_down": "5H", "points": [7, 0, 0, 0, 0], "first_winner": 1}
QUINTO_ENDING = ["2H", "3H", "BJ", "AS"]
QUINTO_FACTS = {"face_down": "4H 5H 6H 7H 8H", "tricks_won": [5, 6, 0, 0], "points": [10, 5, 10, 5]}
CLIMB = ["4C 5C", "7C 7D", "8C", "3H"]
WHOLE = cc.Hearts().deal(1).dealt_hands
OPENER = next(seat for seat in range(4) if "2C" in WHOLE[seat])


def test_taken_and_points_say_the_same():
    by_cards = HEARTS.from_position(ENDING, 0, taken={1: ".AQJT9876543.."})
    assert by_cards == HEARTS.from_position(ENDING, 0, **POINTS)
    assert by_cards.scores() == (0, 11, 0, 0)
    assert by_cards.hearts_broken
    assert by_cards.tricks_won == (8, 3, 0, 0)


def test_the_only_winner_has_all_that_is_gone():
    state = cc.Hearts(jack_of_diamonds=-10).from_position(ENDING, 1, tricks_won={1: 11})
    assert state.scores() == (0, 1, 0, 0)


def test_a_trick_is_cards_or_pairs():
    hands = ["3C", "4C", "2H 5C", "KH 6C"]
    state = HEARTS.from_position(hands, 2, trick="QS AS", **POINTS)
    assert state == HEARTS.from_position(hands, 2, trick=state.trick, **POINTS)
    assert (state.leader, state.trick_winner) == (0, 1)


def test_the_first_leader_sets_the_number_and_the_rest_lies_face_down():
    deal = cc.JinxHearts(players=5, passing=False).deal(1, number=3)
    state = JINX.from_position(deal.dealt_hands, 3)
    assert (state.number, state.face_down, state.phase) == (3, deal.face_down, "play")


def test_quints_are_read_from_taken():
    facts = QUINTO_FACTS | {"points": None, "taken": ["2C 3C", "2S 3S", "", ""]}
    assert QUINTO.from_position(QUINTO_ENDING, 0, **facts).scores() == (10, 5, 10, 5)


def test_4a4_defaults():
    assert FOUR.from_position(CLIMB, 2, to_beat="6").last_player == 1
    deal = FOUR.deal(1, number=2)
    deal.play(deal.legal_moves()[0])
    while deal.phase != "play":
        deal.play("pass")
    hands = [deal.hand(seat) for seat in range(4)]
    assert (
        FOUR.from_position(hands, deal.player, to_beat=deal.to_beat, number=2).key() == deal.key()
    )


REFUSED = [
    (HEARTS, ENDING, 4, POINTS, "player must be"),
    (HEARTS, ["QS", "QS", "2H", "3H"], 0, {}, "QS dealt to both seat 0 and seat 1"),
    (HEARTS, [""] * 4, 0, {}, "has no cards"),
    (HEARTS, ["3C", *ENDING[1:]], 1, POINTS, "seat 0 must have 2 cards, not 1"),
    (HEARTS, ENDING, 0, {}, "who took 3H 4H"),
    (HEARTS, ENDING, 0, {"points": [0, 5, 0, 0]}, "must add up to 11"),
    (HEARTS, ["3C", "4C", "5C", "6C"], 0, {"points": [12, 12, 2, 0]}, "QS is gone"),
    (HEARTS, ENDING, 0, {"taken": ["QS", "", "", ""]}, "cannot have taken QS"),
    (HEARTS, ENDING, 0, {"taken": ["3H", "3H", "", ""]}, "3H taken by both"),
    (HEARTS, ENDING, 0, {"taken": [""] * 4, **POINTS}, "either taken or points"),
    (HEARTS, ENDING, 0, {"tricks_won": [1, 1, 1, 1], **POINTS}, "must add up to 11"),
    (HEARTS, ENDING, 0, {"tricks_won": [0, 11, 0, 0], **POINTS}, "won the last trick"),
    (HEARTS, ENDING, 0, {"tricks_won": [9, 2, 0, 0], **POINTS}, "needs 3"),
    (HEARTS, ENDING, 0, {"hearts_broken": False, **POINTS}, "hearts_broken cannot be"),
    (HEARTS, ENDING, 0, {"face_down": "2D", **POINTS}, "must have 0 cards"),
    (HEARTS, ["2C", "3C", "4C", "5C"], 0, {"points": {0: 26}}, "2C must be gone"),
    (HEARTS, WHOLE, (OPENER + 1) % 4, {}, f"seat {OPENER} has 2C"),
    (HEARTS, ["3C", "AS", "2H 5C", "KH 6C"], 2, {"trick": "QS 4C", **POINTS}, "must follow spades"),
    (HEARTS, ["3C", *ENDING[1:]], 1, {"trick": [(2, "QS")], **POINTS}, "is by seat 0"),
    (HEARTS, ["3C", *ENDING[1:]], 1, {"trick": "AS", **POINTS}, "both the trick and seat 1's"),
    (HEARTS, ENDING, 0, {"trick": "2D 3D 4D 5D"}, "at most 3 cards"),
    (cc.Hearts(no_trick_bonus=-5), ENDING, 0, POINTS, "tricks_won is needed"),
    (cc.Hearts(jack_of_diamonds=-10), ENDING, 0, POINTS, "who took JD"),
    (JINX, JINX_ENDING, 0, JINX_FACTS | {"face_down": None}, "face_down is needed"),
    (JINX, JINX_ENDING, 0, JINX_FACTS | {"first_winner": None}, "first_winner is needed"),
    (JINX, JINX_ENDING, 0, JINX_FACTS | {"tricks_won": {0: 6}}, "cannot have won the first"),
    (JINX, JINX.deal(1).dealt_hands, 1, {"number": 0}, "seat 0 leads the first trick"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"tricks_won": None}, "tricks_won is needed"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"points": None}, "which quints"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"points": [5, 0, 0, 0]}, "partners"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"points": [65, 0] * 2}, "cannot have 65 and 0"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"points": None, "taken": {0: "2C"}}, "of no quint"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"totals": [240, 0] * 2}, "the deal is over"),
    (QUINTO, QUINTO_ENDING, 0, QUINTO_FACTS | {"doubler": 1}, "no doubling"),
    (cc.Quinto(doubling=True), QUINTO_ENDING, 0, {"doubler": 1, "redoubler": 3}, "opponent"),
    (FOUR, ["", *CLIMB[1:]], 1, {}, "the deal is over"),
    (FOUR, CLIMB, 2, {"to_beat": "777"}, "hold too many of 7"),
    (FOUR, CLIMB, 2, {"to_beat": "fork"}, "must be a combination"),
    (FOUR, CLIMB, 2, {"to_beat": "6", "last_player": 2}, "its own move"),
    (FOUR, CLIMB, 2, {"last_player": 1}, "needs to_beat"),
    (FOUR, CLIMB, 2, {"has_played": [False] * 4}, "has_played cannot be"),
    (FOUR, CLIMB, 2, {"to_beat": "7", "last_player": 0, "phase": "fork"}, "seat 1 that moves"),
    (
        FOUR,
        CLIMB,
        2,
        {"to_beat": "7", "last_player": 0, "phase": "hook"},
        "cannot have been forked",
    ),
    (FOUR, CLIMB, 2, {"to_beat": "66", "phase": "fork"}, "must be the single"),
    (FOUR, FOUR.deal(1).dealt_hands, (FOUR.deal(1).player + 1) % 4, {}, "has 3H"),
]


@pytest.mark.parametrize(("game", "hands", "player", "facts", "reason"), REFUSED)
def test_an_impossible_position_is_refused(game, hands, player, facts, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        game.from_position(hands, player, **facts)


def test_a_keyword_of_another_game_is_refused():
    with pytest.raises(TypeError, match="no 'to_beat': it has trick, taken"):
        HEARTS.from_position(ENDING, 0, to_beat="7")


@pytest.mark.parametrize(
    ("game", "hands", "facts"),
    [
        (HEARTS, ENDING, POINTS),
        (JINX, JINX_ENDING, JINX_FACTS),
        (QUINTO, QUINTO_ENDING, QUINTO_FACTS),
        (FOUR, CLIMB, {"to_beat": "6"}),
    ],
)
def test_odd_values_get_an_error_or_a_state_that_can_be_recorded(game, hands, facts):
    keywords = "trick taken points tricks_won face_down jack_taker hearts_broken first_winner"
    keywords += " trick_value doubler redoubler to_beat last_player has_played phase number totals"
    odd = [-1, 0, 3, 2**70, 1.5, True, "", "x", b"\1", [], [[]], [None] * 4, [255] * 4, {9: 1}, {1}]
    for name in keywords.split():
        for value in odd:
            try:
                state = game.from_position(hands, 0, **facts | {name: value})
            except (ValueError, TypeError):
                continue
            assert cc.from_record(state.to_record()) == state


def test_only_format_2_has_a_position():
    record = HEARTS.from_position(ENDING, 0, **POINTS).to_record()
    assert record["format"] == 2
    assert record["position"] == {"player": 0, "tricks_won": [8, 3, 0, 0], **POINTS}
    with pytest.raises(cc.RecordError, match="has 2 cards, not 13"):
        cc.from_record(record | {"format": 1})
    whole = HEARTS.deal(1).to_record()
    assert cc.from_record(whole | {"position": "my own note"}) == HEARTS.deal(1)
    assert cc.from_record(whole | {"format": 2}) == HEARTS.deal(1)


def test_a_position_as_people_write_it_in_a_record():
    position = {" Player": "0", "POINTS": {"1": 11.0}}
    record = {"format": 2, "game": "hearts", "hands": "N:Q...3 A...4 .2..5 .K..6"}
    state = cc.from_record(record | {"position": position})
    assert state == HEARTS.from_position(ENDING, 0, **POINTS)
    for wrong, reason in [([], "an object"), ({}, "no .player"), ({"player": 0, "x": 1}, "no 'x'")]:
        with pytest.raises(cc.RecordError, match=reason):
            cc.from_record(record | {"position": wrong})


def test_replay_plays_a_position_out_from_its_start(tmp_path, capsys):
    state = JINX.from_position(JINX_ENDING, 0, **JINX_FACTS)
    state.play("1H")
    cc.write_records(tmp_path / "ending.jsonl", [state])
    assert main(["replay", str(tmp_path / "ending.jsonl"), "--playouts", "5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["playouts"]["games"][0]["means"] == [7, 1, 0, 10, 0]


def test_what_cannot_hold_a_position_says_so():
    state = HEARTS.from_position(ENDING, 0, **POINTS)
    pytest.importorskip("pyspiel")
    from cardcore.openspiel import mirror

    with pytest.raises(ValueError, match="not from a position"):
        mirror(state)
