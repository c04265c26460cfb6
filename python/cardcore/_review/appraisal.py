"""Values a seat's moves from its view, without flattering the one that happened to lead."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardcore import bots
from cardcore._view import View
from cardcore.bots._bot import mixed, restore_bot
from cardcore.bots._flat import FlatBot
from cardcore.bots._search import SearchBot
from cardcore.errors import quote

SIMULATIONS = 2_000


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
    second = _reseeded(bot)._values(view, sorted({played, rival}))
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


def advise(bot: FlatBot, view: View) -> list[Valued]:
    """Value the mover's answers, best first.

    In a pass an answer is all the picks that are left: the bot's own, and each set that differs
    from those in one card.
    """
    world, answer = view.sample(0), [bot(view)]
    if view.phase != "pass":
        return appraise(bot, view, answer[0])
    while len(view.passed) + len(answer) < view.game._picks:
        world.play(answer[-1])
        answer.append(bot(world.view(view.seat)))
    levels, leads = [], {tuple(answer): (0.0, 0.0)}
    for last in answer:
        world, kept = view.sample(0), [card for card in answer if card != last]
        for card in kept:
            world.play(card)
        found = {each.moves[0]: each for each in appraise(bot, world.view(view.seat), last)}
        own = found.pop(last)
        levels.append(own.value)
        for card, each in found.items():
            leads[(*kept, card)] = own.loss - each.loss, max(own.error, each.error)
    order = sorted(leads, key=lambda picks: -leads[picks][0])
    level, (most, its_error) = sum(levels) / len(levels), leads[order[0]]
    return [
        Valued(picks, level + lead, most - lead, math.hypot(error, its_error) * (picks != order[0]))
        for picks in order
        for lead, error in [leads[picks]]
    ]


def _reseeded(bot: FlatBot) -> FlatBot:
    other = restore_bot(type(bot), bot._settings() | {"seed": mixed(bot.seed, 1)})
    assert isinstance(other, FlatBot)
    return other


def _error_of(gaps: NDArray[np.float64], view: View) -> float:
    if len(gaps) > 1:
        return float(gaps.std(ddof=1)) / math.sqrt(len(gaps))
    return 0.0 if view.count_worlds() == 1 else math.nan
