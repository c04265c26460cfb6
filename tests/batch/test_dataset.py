"""`cc.dataset`, against the states and views that it is made from."""

import itertools

import numpy as np
import pytest

import cardcore as cc
from positions import can_be_cut, position_of
from support import default_games, every_game, every_position, play_randomly


def joined(states):
    chunks = list(cc.dataset(states))
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


@every_game
def test_each_move_has_its_row(game):
    totals = [9 * (seat % 2) for seat in range(game.players)]
    states = [
        game.deal(0),
        play_randomly(game.deal(1, 1, totals), 1),
        game.deal(0),
        play_randomly(game.deal(2), 2, moves=5),
    ]
    data, row = joined(states), 0
    for deal, final in enumerate(states):
        state = game.from_hands(final.dealt_hands, final.number, final.totals)
        for seat, move in final.history():
            view = state.view(seat)
            assert [data[name][row] for name in ("deals", "seats", "moves")] == [deal, seat, move]
            assert np.array_equal(data["tensors"][row], view.tensor())
            assert np.flatnonzero(data["legal"][row]).tolist() == view.legal_moves()
            assert tuple(data["returns"][row]) == final.returns()
            piles = [*map(int, map(state.hand, range(game.players))), int(state.face_down)]
            if state.phase == cc.Phase.PASS:
                piles[:-1] = map(int, state.dealt_hands)
            assert data["hands"][row].tolist() == piles
            assert view.world(data["hands"][row]).view(seat) == view
            state.play(move)
            row += 1
    assert {len(column) for column in data.values()} == {row}


@default_games
def test_a_deal_from_a_position_has_the_rows_that_follow_it(game):
    start = position_of(next(filter(can_be_cut, list(every_position(game.deal(1), 1))[20:])))
    final = play_randomly(start.clone(), 1)
    data = joined([final])
    for tensor, hands, (seat, move) in zip(
        data["tensors"], data["hands"], final.history(), strict=True
    ):
        assert np.array_equal(tensor, start.view(seat).tensor())
        assert start.view(seat).world(hands).view(seat) == start.view(seat)
        start.play(move)


def test_it_streams_whole_deals():
    state = play_randomly(cc.Hearts().deal(1), 1)
    first, second = itertools.islice(cc.dataset(itertools.repeat(state)), 2)
    deals = np.concatenate([first["deals"], second["deals"]])
    assert set(np.bincount(deals)) == {64}
    assert second["deals"][0] == first["deals"][-1] + 1


def test_a_chunk_has_one_game():
    games = [cc.Hearts(), cc.Hearts(), cc.Hearts(target=50), cc.FourAFour()]
    chunks = list(cc.dataset(play_randomly(game.deal(1), 1) for game in games))
    assert [set(chunk["deals"]) for chunk in chunks] == [{0, 1}, {2}, {3}]
    assert chunks[2]["legal"].shape[1] == games[3].num_moves


def test_a_state_is_read_as_it_was_when_it_was_given():
    state = cc.Hearts().deal(1)
    assert joined(play_randomly(state, 1, moves=1) for _ in range(2))["deals"].tolist() == [0, 1, 1]


def test_no_moves_give_no_chunk():
    assert list(cc.dataset([])) == list(cc.dataset([cc.Hearts().deal(1)])) == []


def test_what_is_no_state_is_named():
    state = cc.Hearts().deal(1)
    with pytest.raises(TypeError, match="iterable of states, not State"):
        cc.dataset(state)
    with pytest.raises(TypeError, match="deal 1: expected a State, not View"):
        list(cc.dataset([state, state.view(0)]))


def test_a_split_by_shuffles_keeps_an_arenas_hands_on_one_side(tmp_path):
    bots = [cc.bots.make("random", seed) for seed in (1, 2)]
    cc.duel(cc.Hearts(), *bots, 12, seed=1, records=tmp_path / "deals.jsonl")
    states = list(cc.read_records(tmp_path / "deals.jsonl"))
    data = joined(states)
    assert data["shuffles"].dtype == np.int64
    hands = [states[deal].dealt_hands for deal in data["deals"]]
    pairs = set(zip(hands, data["shuffles"], strict=True))
    assert len(pairs) == len(set(hands)) == len(set(data["shuffles"])) == 12 < len(states)


def test_a_chunk_does_not_wait_for_states_without_moves():
    moveless = itertools.repeat(cc.Hearts().deal(1), 20_000)
    moved = play_randomly(cc.Hearts().deal(1), 1, moves=1)
    chunks = cc.dataset(itertools.chain([moved], moveless, [moved]))
    assert next(chunks)["deals"].tolist() == [0]
    assert moveless.__length_hint__() > 10_000
    assert next(chunks)["deals"].tolist() == [20_001]
