"""`sampler=` in the tree's three callers."""

import pickle
import time

import numpy as np
import pytest

import cardcore as cc
from support import default_games, play_randomly
from toy_models import Scrambled, choices, even

HEARTS = cc.Hearts(passing=False)


def by_search(view, model=even, **options):
    return cc.search([view], model, 20, 0, **options).moves[0]


def by_model_bot(view, model=even, **options):
    return cc.bots.from_model(model, simulations=20, seed=0, **options)(view)


def by_ismcts(view, model=even, **options):
    return cc.bots.make("ismcts", 0, simulations=20, policy=model, **options)(view)


callers = pytest.mark.parametrize("call", [by_search, by_model_bot, by_ismcts])


def uniform_masks(view, n, seed):
    return view.sample_hands(n, seed)


def second_trick():
    state = play_randomly(HEARTS.deal(3), 0, 4)
    return state, state.view(state.player)


@callers
@pytest.mark.parametrize("kind", ["batch", "masks", "beliefs"])
def test_only_the_given_worlds_are_searched(call, kind):
    (state, view), model, given = second_trick(), Scrambled(HEARTS), []
    truth = np.array([np.isin(np.arange(52), list(state.hand(seat))) for seat in range(4)])

    def sampler(asked, n, seed):
        assert asked == view
        given.append(cc.Batch.from_states([state] * n))
        return given[-1] if kind == "batch" else given[-1].hands()

    if kind == "beliefs":
        call(view, model, beliefs=lambda _: np.vstack([truth, np.zeros(52)]))
    else:
        call(view, model, sampler=sampler)
        assert (given[0].keys() == state.key()).all()
    hands = np.concatenate([tensors[:, :52] for tensors, _ in model.asked])
    assert len(hands) > 20 and (hands[:, None] <= truth).all(axis=2).any(axis=1).all()


@default_games
def test_it_serves_every_phase_and_repeats(game):
    views, policy = choices(game.deal(1), 1), cc.Policy.default(game)
    found = cc.search(views, policy, 6, 0, sampler=uniform_masks)
    alone = cc.search(views[5:6], policy, 6, 0, sampler=uniform_masks)
    np.testing.assert_array_equal(found.move_values[5], alone.move_values[0])
    for bot in (
        cc.bots.from_model(policy, simulations=6, sampler=uniform_masks),
        cc.bots.make("ismcts", simulations=6, sampler=uniform_masks),
    ):
        twin = pickle.loads(pickle.dumps(bot))
        assert "uniform_masks" in repr(twin)
        for view in views:
            assert bot(view) == twin(view) in view.legal_moves()


def with_a_misfit(view, n, seed):
    masks = view.sample_hands(n, seed)
    masks[2] = np.roll(masks[2], 1)
    return masks


@callers
@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"sampler": with_a_misfit}, ValueError, "sampler's worlds for root 0: row 2: "),
        ({"sampler": lambda _, n, seed: cc.Batch(HEARTS, n)}, ValueError, "row 0 is no world"),
        ({"sampler": lambda view, *_: view.sample_hands(3)}, ValueError, "for 20, and gave 3"),
        ({"sampler": lambda *_: None}, (TypeError, ValueError), "sampler's worlds for root 0"),
        ({"sampler": lambda *_: 1 / 0}, ZeroDivisionError, "sampler for root 0"),
        ({"sampler": 3}, TypeError, "sampler must be a callable"),
        ({"sampler": uniform_masks, "beliefs": np.ones}, ValueError, "not both"),
    ],
)
def test_a_bad_sampler_is_named(call, options, error, words):
    with pytest.raises(error, match=words):
        call(second_trick()[1], **options)


def test_the_error_names_a_later_root():
    views = choices(HEARTS.deal(0), 0)[:3]

    def sampler(view, n, seed):
        return (with_a_misfit if view == views[2] else uniform_masks)(view, n, seed)

    with pytest.raises(ValueError, match="root 2: row 2"):
        cc.search(views, even, 4, sampler=sampler)


def test_a_slow_sampler_is_asked_for_few_worlds_under_a_time_limit():
    counts = []

    def sampler(view, n, seed):
        counts.append(n)
        time.sleep(n / 2000)
        return view.sample_hands(n, seed)

    cc.bots.make("ismcts", seconds=0.05, sampler=sampler)(second_trick()[1])
    assert 0 < sum(counts) <= 32
