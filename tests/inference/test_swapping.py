"""The expert's worlds that are made by swaps, in which it reads the passes that it never saw."""

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings.network import SECOND_LAYER
from cardcore._bindings.reading import Reading, SiftReading, SwapReading
from cardcore._bindings.search import FlatSearch
from cardcore._learning.policy import policy_from
from support import (
    ALL_GAMES,
    CPU_PATHS,
    every_position,
    hand_masks,
    lopsided_deal,
    played_down_to,
    run_python,
)

SIX = cc.JinxHearts(players=6)
POLICY = cc.Policy.default(SIX)


def holdings(hands, game):
    """From masks of shape (worlds, seats) to flags of shape (worlds, seats, cards)."""
    cards = np.arange(game.num_cards, dtype=np.uint64)
    return (np.asarray(hands, np.uint64)[..., None] >> cards & np.uint64(1)).astype(bool)


@pytest.mark.parametrize(
    "game", [game for game in ALL_GAMES if game.options.get("passing")], ids=repr
)
def test_its_worlds_fit_the_view(game):
    states = list(every_position(lopsided_deal(game, 4, game.players), 4))[:-1]
    for state in [state for state in states if state.phase != cc.Phase.PASS][::3]:
        view = state.view(state.player)
        held = holdings(SwapReading(view, cc.Policy.default(game)).sample_hands(3, 1), game)
        assert (held.sum(axis=2) == state.hand_sizes).all()
        assert (held.sum(axis=1) <= 1).all()
        assert (view.marginals()[:-1][held.any(axis=0)] > 0).all()


def blurred(policy, divisor):
    """With its scores divided, so that fresh worlds are likely enough to check swaps by."""
    weights = policy._weights.copy()
    weights[SECOND_LAYER] //= divisor
    weights[SECOND_LAYER + 1, SECOND_LAYER:] //= divisor
    return policy_from(policy._contents._replace(weights=weights))


def likelihood(world, seat, policy):
    """Of the other seats' moves, each seat in one of three styles."""
    state, received = world._at_start(), set(world.view(seat).received)
    styles = np.tile([0.65, 0.15, 0.2], (world.game.players, 1))
    for mover, move in world.history():
        chances = policy.chances(state.view(mover))
        is_giver = (mover + 1) % world.game.players == seat
        alike = received if is_giver and state.phase == cc.Phase.PASS else {move}
        if mover != seat:
            even = len(alike) / len(chances)
            keen = sum(chances[card] for card in alike)
            loose = sum(chances[card] ** 0.125 for card in alike)
            loose /= sum(chance**0.125 for chance in chances.values())
            styles[mover] *= [0.995 * keen + 0.005 * even, 0.9 * loose + 0.1 * even, even]
        move = max(sorted(alike), key=chances.get)
        received = received - {move}
        state.play(move)
    return styles.sum(axis=1).prod()


@pytest.mark.parametrize(("players", "divisor"), [(3, 4), (5, 6), (6, 8)])
def test_it_draws_worlds_as_often_as_they_are_likely(players, divisor):
    game, policy = cc.JinxHearts(players=players), blurred(POLICY, divisor)
    state = played_down_to(game, 2, 36 - players - 1)
    view = state.view(state.player)
    worlds = [view.sample(number) for number in range(10_000)]
    weights = np.array([likelihood(world, view.seat, policy) for world in worlds])
    assert weights.sum() ** 2 / np.square(weights).sum() > 500
    exact = np.average(holdings(list(map(hand_masks, worlds)), game), axis=0, weights=weights)
    drawn = holdings(SwapReading(view, policy).sample_hands(10_000, 1), game).mean(axis=0)
    assert np.square(drawn - exact).sum() < 0.25 * np.square(view.marginals()[:-1] - exact).sum()


def test_it_foretells_the_cards_of_six_seats_better_than_sifting():
    gains = []
    for seed in range(120):
        state = played_down_to(SIX, seed, 15)
        view, true = state.view(state.player), holdings([hand_masks(state)], SIX)[0]
        sifted, swapped = (
            np.square(holdings(reading.sample_hands(128, 1), SIX).mean(axis=0) - true).sum()
            for reading in (SiftReading(view, 0, POLICY, 5000, 0), SwapReading(view, POLICY))
        )
        gains.append(sifted - swapped)
    assert np.mean(gains) > 3 * np.std(gains) / np.sqrt(len(gains))


def sums_of(search, view):
    search.play_out(view.legal_moves(), 30, 0)
    return search.totals()


def test_searches_share_no_swaps_and_can_forget_them():
    state = played_down_to(SIX, 1, 24)
    view = state.view(state.player)
    reading = SwapReading(view, POLICY)
    one, other = (FlatSearch(view, 1, POLICY, reading, 1, 0) for _ in range(2))
    first = sums_of(one, view)
    one.forget()
    assert first.any()
    assert np.array_equal(sums_of(other, view), first)
    assert np.array_equal(sums_of(one, view), first)


@pytest.mark.parametrize(
    ("game", "cards", "kind"),
    [
        (SIX, 24, SwapReading),
        (cc.JinxHearts(players=5), 20, SwapReading),
        (SIX, 33, SiftReading),
        (cc.JinxHearts(players=6, passing=False), 24, SiftReading),
        (cc.JinxHearts(), 20, SiftReading),
        (cc.Hearts(), 20, SiftReading),
    ],
)
def test_the_expert_swaps_in_short_hands_and_never_for_values(game, cards, kind, monkeypatch):
    kinds = []

    def noting_search(view, seed, policy, beliefs, *rest):
        kinds.append(type(beliefs))
        return FlatSearch(view, seed, policy, beliefs, *rest)

    monkeypatch.setattr("cardcore.bots._flat.FlatSearch", noting_search)
    state = played_down_to(game, 1, cards)
    view, bot = state.view(state.player), cc.bots.make("expert", 0, simulations=20)
    assert bot.analyse(view.sample(1).view(view.seat)) == bot.analyse(view)
    bot._values(view)
    assert kinds == [kind, kind, SiftReading]


def test_the_expert_swaps_alike_on_every_cpu_path():
    code = """
import cardcore as cc
bot, state = cc.bots.make("expert", 3, simulations=100), cc.JinxHearts(players=6).deal(1)
while not state.is_over:
    print(bot.analyse(state.view(state.player)))
    state.play(bot(state.view(state.player)))
"""
    assert len({run_python(code, path) for path in CPU_PATHS}) == 1


def test_views_that_it_cannot_read():
    for game in SIX, cc.Quinto(), cc.FourAFour():
        state = game.deal(1)
        with pytest.raises(ValueError, match="has been passed cards"):
            SwapReading(state.view(state.player), None)
    state = played_down_to(cc.Hearts(), 0, 52)
    with pytest.raises(ValueError, match="the view of a mover"):
        SwapReading(state.view((state.player + 1) % 4), None)
    with pytest.raises(ValueError, match="the deal is over"):
        SwapReading(played_down_to(SIX, 1, 0).view(0), None)
    with pytest.raises(TypeError, match="a reading must be"):
        Reading().sample_hands(1, 1)
