"""Policies in a match: which of them read the totals, and that training teaches them to."""

import numpy as np
import pytest

import cardcore as cc
from cardcore._learning.reinforcement import SelfPlay
from probing import probes
from support import default_games, every_position

HEARTS = cc.Hearts()
TOTALS = {"hearts": (90, 60, 95, 61), "jinx": (9, 3, 0, 1), "quinto": (240, 190) * 2}


def rows_seen(state):
    return probes().seen_in_state(state, cc.Policy.default(state.game))["moves"]


@default_games
def test_hearts_alone_reads_the_totals(game):
    later = game.deal(1, 0, TOTALS.get(game.name, (5, -5, 5, -5)))
    assert (rows_seen(later) != rows_seen(game.deal(1))) == (game == HEARTS)


def test_a_view_and_its_worlds_give_the_same_in_a_match():
    policy = cc.Policy.default(HEARTS)
    for index, state in enumerate(every_position(HEARTS.deal(2, 1, TOTALS["hearts"]), 2)):
        if not state.is_over:
            view, seen = state.view(state.player), probes().seen_in_state(state, policy)
            assert seen["chances"] == pytest.approx(policy.chances(view), rel=1e-6)
            assert probes().seen_in_state(view.sample(index), policy) == seen


def test_every_way_to_play_reads_the_same_totals():
    policy, state = cc.Policy.default(HEARTS), HEARTS.deal(2, 3, TOTALS["hearts"])
    views = [later.view(later.player) for later in list(every_position(state, 2))[:-1]]
    batch = cc.Batch.from_views(views, 1, seed=1)
    assert batch.choose(policy, temperature=0).tolist() == [policy(view) for view in views]
    first = HEARTS.deal(2, 3)
    assert not np.array_equal(*(each.playouts(200, 1, policy=policy) for each in (first, state)))


def test_the_widest_totals_stay_within_the_table():
    game = cc.Hearts(target=10**9)
    state = game.deal(1, 3, (10**9, -(10**9), 0, 10**9))
    for later in list(every_position(state, 1))[:-1]:
        assert max(map(max, rows_seen(later))) < len(cc.Policy.default(game)._weights) - 18


def rows_taught(match_share):
    trainer = SelfPlay([HEARTS], 1, None, 1).trainer
    settings = {"entropy_bonus": 0, "pull": 0, "trace_decay": 0.8, "least_slope": 0}
    trainer.play(0, 300, match_share=match_share, **settings)
    return set(np.flatnonzero(trainer.workings()[1][18 : len(trainer.policy)].any(axis=1)).tolist())


def test_only_deals_of_matches_teach_the_rows_of_the_totals():
    later = HEARTS.deal(1, 0, (50, 45, 50, 45))
    of_totals = set(rows_seen(later)[0]) - set(rows_seen(HEARTS.deal(1))[0])
    assert of_totals & rows_taught(1)
    assert not of_totals & rows_taught(0)
