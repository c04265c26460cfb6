"""Hearts' `pass_order`, wherever the direction of the pass shows."""

import pickle

import numpy as np
import pytest

import cardcore as cc
from cardcore.cli import main
from support import play_randomly

USUAL, GAME = cc.Hearts(), cc.Hearts(pass_order="left-right-across")
# The deal of the usual order that passes in the same direction as each of this order's.
TWIN_NUMBER = (0, 2, 1, 3)
each_number = pytest.mark.parametrize("number", range(4))


def test_the_second_and_third_passes_change_places():
    assert [GAME.deal(0, number).pass_offset for number in range(8)] == [1, 3, 2, 0] * 2
    assert GAME.replace(passing=False).deal(0, 1).pass_offset == 0
    state = play_randomly(GAME.deal(0, 1), 0, moves=12)
    assert state.view(3).received == state.picked(0)


@each_number
def test_playouts_and_views_are_those_of_the_same_direction(number):
    state = GAME.deal(5, number)
    twin = USUAL.from_hands(state.dealt_hands, TWIN_NUMBER[number])
    for seed in range(20):
        assert np.array_equal(state.playouts(128, seed), twin.playouts(128, seed))
        for view, other in ((state.view(seat), twin.view(seat)) for seat in range(4)):
            assert np.array_equal(view.marginals(), other.marginals())
            assert view.evaluate(10, seed) == other.evaluate(10, seed)
            # The field `pass_to`.
            assert np.flatnonzero(view.tensor()[822:826]) == [state.pass_offset]
        twin.play(play_randomly(state, seed, moves=1).history()[-1][1])


def test_simulated_deals_differ_only_where_the_pass_does():
    ours, usual = (cc.simulate(game, 4096, seed=1).reshape(-1, 4, 4) for game in (GAME, USUAL))
    assert [np.array_equal(ours[:, n], usual[:, n]) for n in range(4)] == [True, False, False, True]


def test_a_batch_deals_in_the_order():
    batch = cc.Batch(GAME, 8, seed=1)
    for row, tensor in enumerate(batch.observe()):
        offset = (1, 3, 2, 0)[batch.state(row).number % 4]
        assert batch.state(row).pass_offset == offset == np.flatnonzero(tensor[822:826])[0]


def test_from_view_gives_the_passed_cards_to_the_right():
    view = play_randomly(GAME.deal(2, 1), 2, moves=14).view(0)
    swap = {"passed": view.passed, "received": view.received, "number": 1}
    rebuilt = GAME.from_view(0, view.dealt, view.history(), **swap)
    assert rebuilt == view == pickle.loads(pickle.dumps(view))
    unplayed = set(view.passed) - {move for _, move in view.history()}
    assert all(rebuilt.marginals()[3, card] == 1 for card in unplayed)


def test_a_record_names_the_order_and_needs_it():
    state = play_randomly(GAME.deal(3, 1), 3)
    record = state.to_record()
    assert record["rules"] == {"pass_order": "left-right-across"}
    assert cc.from_record(record) == state
    with pytest.raises(cc.RecordError):
        cc.from_record(record | {"rules": {}})


def test_pettingzoo_takes_it():
    from cardcore.pettingzoo import env

    table = env("hearts", pass_order="left-right-across")
    table.reset(seed=1, options={"number": 0})
    table.reset()
    assert table.deal.pass_offset == 3


def test_openspiel_takes_it():
    import pyspiel

    from cardcore.openspiel import mirror

    assert pyspiel.load_game("cardcore_hearts(pass_order=left-right-across)").rules == GAME
    state = play_randomly(GAME.deal(3, 1), 3)
    assert mirror(state).deal == state


def test_the_command_line_takes_it(tmp_path):
    saved = tmp_path / "deals.jsonl"
    rule = "--rule=pass_order=left-right-across"
    assert main(["arena", "hearts", "random", rule, "-n", "4", "--records", str(saved)]) == 0
    assert {(s.number, s.pass_offset) for s in cc.read_records(saved)} == {*enumerate((1, 3, 2, 0))}
