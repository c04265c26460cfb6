"""Values a seat's moves from its view, without flattering the one that happened to lead."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardcore import bots
from cardcore._bindings.view import View
from cardcore.bots._flat import FlatBot
from cardcore.bots._search import SearchBot
from cardcore.errors import quote

SIMULATIONS = 2_000
# A lead of so many standard errors is taken to be real.
CLEAR_ERRORS = 2


class Valued(NamedTuple):
    """A move, or the picks of a pass: the seat's mean return, and how far that is from the best."""

    moves: tuple[int, ...]
    value: float
    loss: float
    error: float  # of the loss


def checked_judge(bot: object, seed: int = 0) -> FlatBot:
    if bot is None:
        bot = bots.make("expert", seed, simulations=SIMULATIONS)
    if not isinstance(bot, SearchBot):
        raise TypeError(
            "a review needs a bot that values moves, such as cardcore.bots.make('expert'), "
            f"'pimc' or 'ismcts', not {quote(bot)}"
        )
    # A tree tries its moves in different worlds, so they cannot be compared in pairs.
    return bot if isinstance(bot, FlatBot) else bots.PimcBot(**SearchBot._settings(bot))


def appraise(bot: FlatBot, view: View, played: int) -> list[Valued]:
    """Value every legal move, best first.

    The highest of many noisy means is too high. So one search only names a rival to the played
    move, and a second, in other worlds, measures the two against each other.
    """
    first = bot._values(view)
    rival = max(first, key=lambda move: (first[move].mean(), move == played))
    second = bot._reseeded(1)._values(view, sorted({played, rival}))
    for twin in list(second):  # touching cards that came out alike must still do so
        second |= {move: second[twin] for move in first if np.array_equal(first[move], first[twin])}
    best = rival if second[rival].mean() > second[played].mean() else played
    top = float(second[best].mean())
    valued = []
    for move in first:
        returns = second if move in second else first
        gaps = returns[best] - returns[move]
        loss = max(0.0, float(gaps.mean()))
        error = 0.0 if move == best else _error_of(gaps, view)
        valued.append(Valued((move,), top - loss, loss, error))
    return sorted(valued, key=lambda each: (each.loss, each.moves != (best,)))


def advise(bot: FlatBot, view: View, count: int) -> list[Valued]:
    """Return the answer to give, and then the next best by value: `count` in all.

    In a pass an answer is all the picks that are left. The bot's own is weighed against each that
    differs from it in one move, and gives way only to a clear lead. So a loss may be negative.
    """
    own = [bot(view)]
    while view.phase == "pass" and len(view.passed) + len(own) < view.game._picks:
        own.append(bot(_after_picks(view, own)))
    rest = {last: [move for move in own if move != last] for last in own}
    views = {last: _after_picks(view, rest[last]) for last in own}
    swaps = []
    for last in own:
        first = bot._values(views[last])
        swaps += [((first[last] - first[new]).mean(), last, new) for new in first if new != last]
    swaps = sorted(swaps)[: count - 1]
    levels, leads = [], {tuple(own): (0.0, 0.0)}
    for last in own:
        others = [new for _, old, new in swaps if old == last]
        second = bot._reseeded(1)._values(views[last], sorted([last, *others]))
        levels.append(float(second[last].mean()))
        for new in others:
            gains = second[new] - second[last]
            leads[(*rest[last], new)] = float(gains.mean()), _error_of(gains, view)
    # max keeps the first of equals, which is the bot's own.
    best = max(leads, key=lambda answer: leads[answer][0] - CLEAR_ERRORS * leads[answer][1])
    level, (most, its_error) = sum(levels) / len(levels), leads.pop(best)
    others_valued = (
        Valued(answer, level + lead, most - lead, math.hypot(error, its_error))
        for answer, (lead, error) in leads.items()
    )
    return [Valued(best, level + most, 0, 0), *sorted(others_valued, key=lambda each: each.loss)]


def _after_picks(view: View, picks: list[int]) -> View:
    world = view.sample(0)
    for card in picks:
        world.play(card)
    return world.view(view.seat)


def _error_of(gaps: NDArray[np.float64], view: View) -> float:
    if len(gaps) > 1:
        return float(gaps.std(ddof=1)) / math.sqrt(len(gaps))
    return 0.0 if view.count_worlds() == 1 else math.nan
