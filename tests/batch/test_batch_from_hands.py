"""`Batch.from_hands`, against `game.from_hands`."""

import numpy as np
import pytest

import cardcore as cc
from batches import assert_rows_show
from support import every_game


@every_game
def test_each_row_is_the_deal_of_its_masks(game):
    hands = cc.Batch(game, 6, seed=1).hands()
    totals = np.outer(range(6), np.arange(game.players) % 2)
    for given, numbers, row_totals in [
        ({}, [0] * 6, [None] * 6),
        ({"number": 3, "totals": totals[2].tolist()}, [3] * 6, [totals[2]] * 6),
        ({"number": range(6), "totals": totals}, range(6), totals),
        ({"number": 3, "totals": totals}, [3] * 6, totals),
    ]:
        states = list(map(game.from_hands, hands[:, :-1].tolist(), numbers, row_totals))
        for masks in (hands, hands[:, :-1], hands.astype(np.uint64), hands.tolist()):
            assert_rows_show(cc.Batch.from_hands(game, masks, **given), dict(enumerate(states)))


def test_it_has_its_settings_and_does_not_reset():
    game = cc.Hearts()
    batch = cc.Batch.from_hands(game, cc.Batch(game, 3).hands(), 7, threads=2)
    assert (batch.seed, batch.threads, batch.auto_reset) == (7, 2, False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ([1 << 13, 0, 0, 0, 0], "2D is in pile 1 and an earlier one"),
        ([-1, 0, 0, 0, 0], "no pile has 2C"),
        ([-1, 0, 0, 0, 1], "seat 0 has 12 cards, not 13"),
        ([0, 0, 1 << 52, 0, 0], "the mask of pile 2 has bits that are no cards"),
        ([0, 0, 0, 0, -1], "the mask of pile 4 has bits that are no cards"),
    ],
)
def test_the_first_bad_row_is_named(change, message):
    hands = np.tile([0x1FFF << 13 * seat for seat in range(4)] + [0], (4, 1))
    hands[2] += change
    hands[3] = 0
    with pytest.raises(ValueError, match=f"^row 2: {message}"):
        cc.Batch.from_hands(cc.Hearts(), hands)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"hands": [1, 2, 3, 4]}, ValueError, r"shape \(n, 5\)"),
        ({"hands": np.zeros((0, 5), int)}, ValueError, "from 1 to 4,194,304 rows"),
        ({"hands": np.zeros((2, 5))}, TypeError, "not float64"),
        ({"number": [1, 2, 3]}, ValueError, r"number must .* shape \(2,\)"),
        ({"number": [1, -2]}, ValueError, "^row 1: number must be from 0"),
        ({"number": 1.5}, TypeError, "number must be an int"),
        ({"totals": [1, 2]}, ValueError, "totals must have 4 entries"),
        ({"totals": [[0] * 4, [10**10] * 4]}, ValueError, "^row 1: a total must be"),
    ],
)
def test_wrong_arguments(given, error, message):
    game = cc.Hearts()
    with pytest.raises(error, match=message):
        cc.Batch.from_hands(game, **{"hands": cc.Batch(game, 2).hands()} | given)
