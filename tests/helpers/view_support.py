"""Judges worlds by the rules alone: it builds each one as a deal and replays it."""

import itertools
import random
from collections import Counter

from scipy import stats

import cardcore as cc
from support import every_position, lopsided_deal

ASKING = ("fork", "hook")
# With a few hundred seeded checks, a right sampler fails none.
LEAST_P_VALUE = 1e-5


def cards_in(mask):
    return [card for card in range(int(mask).bit_length()) if int(mask) >> card & 1]


def mask_of(cards):
    return sum(1 << card for card in cards)


def piles_of(state):
    """Until the passes arrive, a picked card counts in its giver's pile."""
    hands = [state.hand(seat) for seat in range(state.game.players)]
    if state.phase == "pass":
        hands = state.dealt_hands
    return (*map(int, hands), int(state.face_down))


def some_positions(game, deals, step=1):
    """Positions from all through some deals, half of them lopsided, under all deal numbers."""
    for seed in range(deals):
        start = lopsided_deal(game, seed, seed // 2) if seed % 2 else game.deal(seed, seed // 2)
        for index, state in enumerate(every_position(start, seed)):
            if (index + seed) % step == 0 or state.is_over or state.phase in ASKING:
                yield state


def some_views(game, deals, step=1):
    """Yield (state, view) pairs. Half of the viewers are the mover."""
    rng = random.Random(0)
    for state in some_positions(game, deals, step):
        is_mover = rng.random() < 0.5 and not state.is_over
        yield state, state.view(state.player if is_mover else rng.randrange(game.players))


def replay_open_moves(state, view):
    """Make a view's moves with others' refusals put back. None if they do not go as seen."""
    try:
        for seat, move in view.history():
            is_answer = state.game.move_name(move) in ASKING
            if state.phase in ASKING and state.player != view.seat and not is_answer:
                state.play("pass")
            if state.player != seat:
                return None
            state.play(move)
    except cc.IllegalMove:
        return None
    if state.phase in ASKING and state.player != view.seat:
        state.play("pass")
    return state if state.player == view.player else None


def trick_world(view, piles, rng=None):
    """The state of a trick game with these piles, or None if the rules rule it out."""
    game, viewer = view.game, view.seat
    hands = [set(cards_in(pile)) for pile in piles[:-1]]
    for seat, move in view.history():
        if move < game.num_cards:
            hands[seat].add(move)
    picks = [[] for _ in hands]
    if view.phase == "pass":
        for seat, hand in enumerate(hands):
            made = view.dealt_sizes[seat] - view.hand_sizes[seat]
            picks[seat] = view.passed if seat == viewer else _some(hand, made, rng)
    elif view.received:
        takers = [(seat + view.pass_offset) % game.players for seat in range(game.players)]
        if not hands[takers[viewer]] >= set(view.passed):
            return None
        for giver, taker in enumerate(takers):
            pool = view.received if taker == viewer else hands[taker]
            picks[giver] = view.passed if giver == viewer else _some(pool, len(view.passed), rng)
        for giver, taker in enumerate(takers):
            hands[taker] -= set(picks[giver])
            hands[giver] |= set(picks[giver])
    state = game.from_hands(map(mask_of, hands), view.number, view.totals)
    for card in itertools.chain(*picks):
        state.play(card)
    return replay_open_moves(state, view)


def _some(cards, count, rng):
    return rng.sample(sorted(cards), count) if rng else sorted(cards)[:count]


def every_way(cards, sizes):
    """Yield each way to put the cards in piles of these sizes, as a tuple of masks."""
    if not sizes:
        yield ()
        return
    for chosen in itertools.combinations(cards, sizes[0]):
        rest = [card for card in cards if card not in chosen]
        for others in every_way(rest, sizes[1:]):
            yield (mask_of(chosen), *others)


def assert_frequencies(drawn, weights):
    """A chi-square test. The rarest outcomes are pooled."""
    seen = Counter(drawn)
    assert set(seen) <= set(weights)
    scale = seen.total() / sum(weights.values())
    cells = [[0, 0.0]]
    for outcome in sorted(weights, key=weights.get):
        if cells[-1][1] >= 10:
            cells.append([0, 0.0])
        cells[-1][0] += seen[outcome]
        cells[-1][1] += weights[outcome] * scale
    if len(cells) > 1:
        assert stats.chisquare(*zip(*cells, strict=True)).pvalue > LEAST_P_VALUE
