"""4A4 as its players type it."""

import pytest

import cardcore as cc
from cardcore.cli._play.answers import moves_in
from support import every_position, play_randomly

GAME = cc.FourAFour()


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("BJRJ", ["BR", "rb", "b r", "BJ+RJ", "jokers"]),
        ("BJ", ["b"]),
        ("A44", ["414", "441", "4-1-4", "4 1 4", "4a4", "Rocket"]),
        ("567", ["5-6-7", "5 - 6 - 7", "7–6–5", "5h-6c-7d", "5/6/7"]),
        ("9TJ", ["9-10-J"]),
    ],
)
def test_a_combination_has_the_names_of_the_table(name, spellings):
    assert {GAME.move_name(text) for text in spellings} == {name}


@pytest.mark.parametrize("text", ["-5", "5-", "5-7", "14", "4144", "123"])
def test_nothing_else_is_guessed(text):
    with pytest.raises(cc.NotationError):
        GAME.parse_move(text)


def by_cards(history):
    """The history in names, with each fork as its pair and each hook as its single."""
    named = []
    for seat, move in history:
        name = GAME.move_name(move)
        if name in ("fork", "hook"):
            name = named[-1][1][0] * (2 if name == "fork" else 1)
        named.append((seat, name))
    return named


def test_forks_and_hooks_may_be_named_by_their_cards():
    calls = set()
    for seed in range(6):
        end = play_randomly(GAME.deal(seed), seed)
        names = [name for _, name in by_cards(end.history())]
        assert cc.from_record(end.to_record() | {"moves": names}) == end
        state = GAME.deal(seed)
        for name, (_, move) in zip(names, end.history(), strict=True):
            assert moves_in(name, state) == [move]
            state.play(name)
            calls.add(GAME.move_name(move))
        state.undo()
        view = state.view(0)
        assert GAME.from_view(0, view.dealt, by_cards(view.history())) == view
    assert {"fork", "hook"} <= calls


def test_an_id_means_one_move_only():
    state = next(s for s in every_position(GAME.deal(0), 0) if s.phase == "fork")
    pair = GAME.parse_move(2 * GAME.move_name(state.to_beat))
    with pytest.raises(cc.IllegalMove, match="must say fork or pass"):
        state.play(pair)


def ranks_of(cards):
    return [name if name in ("BJ", "RJ") else name[0] for name in cards.names()]


@pytest.mark.parametrize("spell", [list, iter, " ".join, "".join])
def test_a_hand_needs_no_suits(spell):
    for seed in range(10):
        for seat in range(4):
            view = play_randomly(GAME.deal(seed), seed, moves=12).view(seat)
            twin = GAME.from_view(seat, spell(ranks_of(view.dealt)), view.history())
            assert sorted(ranks_of(twin.hand)) == sorted(ranks_of(view.hand))
            assert twin.legal_moves() == view.legal_moves()
            assert twin.count_worlds() == view.count_worlds()


def test_a_hand_without_suits_says_what_it_lacks():
    with pytest.raises(ValueError, match="leader is needed"):
        GAME.from_view(0, "456789TJQKA23")
    assert GAME.from_view(0, "456789TJQKA2 3H").player == 0
    assert GAME.from_view(0, "456789TJQKA23", leader=2).player == 2
    with pytest.raises(cc.NotationError, match="more than four of the rank 4"):
        GAME.from_view(0, "4444456789TJQ", leader=2)
    with pytest.raises(cc.NotationError, match="4H is repeated"):
        GAME.from_view(0, "4H 4H 56789TJQKA2", leader=2)
