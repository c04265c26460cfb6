"""In a batch, a bot that draws at random draws anew for each row."""

import numpy as np
import pytest

import cardcore as cc
from batches import states_of

START = cc.Hearts(passing=False).deal(1)
START.play("2C")
START.play(START.legal_moves()[0])
while len(START.legal_moves()) < 6:
    START.play(START.legal_moves()[0])


def flat(tensors, legal):
    return np.zeros(legal.shape)


UNIFORM = {
    "random": lambda seed: cc.bots.make("random", seed),
    "uniform": lambda seed: cc.bots.make("policy", seed, policy="uniform"),
    "model": lambda seed: cc.bots.from_model(flat, temperature=1, seed=seed),
}
SEARCHING = {
    "model search": lambda seed: cc.bots.from_model(flat, simulations=4, seed=seed),
    "pimc": lambda seed: cc.bots.make("pimc", seed, simulations=200, policy="uniform"),
    "ismcts": lambda seed: cc.bots.make("ismcts", seed, simulations=10, policy="uniform"),
}


def copies(count, seed, **settings):
    return cc.Batch.from_states([START] * count, seed, auto_reset=False, **settings)


def by_choose(bot, count, seed):
    return copies(count, seed).choose(bot).tolist()


def as_opponent(bot, count, seed):
    opponents = [bot if seat == START.player else None for seat in range(4)]
    rows = states_of(copies(count, seed, opponents=opponents))
    return [row.history()[len(START.history())][1] for row in rows]


both_ways = pytest.mark.parametrize("moves_of", [by_choose, as_opponent])


@both_ways
@pytest.mark.parametrize("name", UNIFORM)
def test_copies_of_a_position_get_each_move_equally_often(name, moves_of):
    legal = START.legal_moves()
    shares = np.bincount(moves_of(UNIFORM[name](1), 3000, 1), minlength=52)[legal] / 3000
    assert shares == pytest.approx(1 / len(legal), abs=0.025)


@both_ways
@pytest.mark.parametrize("name", UNIFORM | SEARCHING)
def test_a_draw_depends_on_both_seeds_and_the_row_alone(name, moves_of):
    make = (UNIFORM | SEARCHING)[name]
    moves = moves_of(make(1), 20, 1)
    assert len(set(moves)) > 1
    assert moves_of(make(1), 9, 1) == moves[:9]
    assert moves_of(make(2), 20, 1) != moves != moves_of(make(1), 20, 2)


@pytest.mark.parametrize("name", UNIFORM)
def test_each_call_draws_anew_whichever_rows_it_has(name):
    bot, batch = UNIFORM[name](1), copies(20, 1)
    first = batch.choose(bot)
    assert batch.choose(bot).tolist() != first.tolist()
    assert copies(20, 1).choose(bot, rows=[17, 3, 8]).tolist() == first[[17, 3, 8]].tolist()
