"""Values a seat's moves from its view, without flattering the one that happened to lead."""

from __future__ import annotations

import math
from typing import NamedTuple

import cardcore as cc
from cardcore.bots._flat import FlatBot, group_means
from cardcore.bots._match_odds import totals_matter
from cardcore.bots._tally import Floats

# A lead of so many standard errors is taken to be real.
CLEAR_ERRORS = 2
# The independent groups of worlds in the search that names a rival, and in the one that measures
# it. Each group pays for an inference of its own.
GROUPS = (6, 8)


class Valued(NamedTuple):
    """A move, or the picks of a pass: the seat's mean return, and how far that is from the best."""

    moves: tuple[int, ...]
    value: float
    loss: float
    error: float  # of the loss


class ValuedMoves(NamedTuple):
    """Every legal move, best first, and what the played move lost to its strongest rival.

    That loss is not cut off at 0, so a sum of such losses is not biased upwards.
    """

    values: list[Valued]
    signed_loss: float
    error: float


def value_moves(bot: FlatBot, view: cc.View, played: int) -> ValuedMoves:
    """Value the moves in two searches.

    The highest of many noisy means is too high. So one search only names a rival to the played
    move, and a second, in other worlds, measures the two against each other. A played move that
    leads the first search needs no second.
    """
    first = _returns(bot, view, view.legal_moves(), 0)
    rival = max(first, key=lambda move: (first[move].mean(), move == played))
    second = first.copy() if rival == played else _returns(bot, view, sorted({played, rival}), 1)
    for twin in list(second):  # touching cards that came out alike must still do so
        second |= {move: second[twin] for move in first if (first[move] == first[twin]).all()}
    lost = second[rival] - second[played]
    best = rival if lost.mean() > 0 else played
    valued = []
    for move in first:
        returns = second if move in second else first
        gaps = returns[best] - returns[move]
        loss = max(0.0, float(gaps.mean()))
        error = 0.0 if move == best else _error_of(gaps)
        valued.append(Valued((move,), float(second[best].mean()) - loss, loss, error))
    valued.sort(key=lambda each: (each.loss, each.moves != (best,)))
    if rival == played:
        return ValuedMoves(valued, 0.0, 0.0)
    return ValuedMoves(valued, float(lost.mean()), _error_of(lost))


def advise(bot: FlatBot, view: cc.View, count: int) -> list[Valued]:
    """Return the answer to give, and then the next best by value: `count` in all.

    In a pass an answer is all the picks that are left. The bot's own is weighed against each that
    differs from it in one move, and gives way only to a clear lead, and never near the end of a
    match. So a loss may be negative.
    """
    own = [bot(view)]
    while view.phase == "pass" and _still_picks(later := _after_picks(view, own)):
        own.append(bot(later))
    rest = {last: [move for move in own if move != last] for last in own}
    views = {last: _after_picks(view, rest[last]) for last in own}
    swaps = []
    for last in own:
        first = _returns(bot, views[last], views[last].legal_moves(), 0)
        swaps += [((first[last] - first[new]).mean(), last, new) for new in first if new != last]
    swaps = sorted(swaps)[: count - 1]
    levels, leads = [], {tuple(own): (0.0, 0.0)}
    for last in own:
        others = [new for _, old, new in swaps if old == last]
        second = _returns(bot, views[last], sorted([last, *others]), 1)
        levels.append(float(second[last].mean()))
        for new in others:
            gains = second[new] - second[last]
            leads[(*rest[last], new)] = float(gains.mean()), _error_of(gains)
    # max keeps the first of equals, which is the bot's own.
    best = max(leads, key=lambda answer: leads[answer][0] - CLEAR_ERRORS * leads[answer][1])
    if totals_matter(view):  # a lead in points may lose the match
        best = tuple(own)
    level, (most, its_error) = sum(levels) / len(levels), leads.pop(best)
    others_valued = (
        Valued(answer, level + lead, most - lead, math.hypot(error, its_error))
        for answer, (lead, error) in leads.items()
    )
    return [Valued(best, level + most, 0, 0), *sorted(others_valued, key=lambda each: each.loss)]


def _returns(bot: FlatBot, view: cc.View, moves: list[int], stream: int) -> dict[int, Floats]:
    """Each move's mean return in each group of worlds. Moves that are alike are tried once."""
    distinct = view.distinct_moves()
    alike = [max(each for each in distinct if each <= move) for move in moves]
    tried = sorted(set(alike))
    means = group_means(bot, view, tried, GROUPS[stream], stream)
    return {move: means[:, tried.index(same)] for move, same in zip(moves, alike, strict=True)}


def _still_picks(view: cc.View) -> bool:
    return view.phase == "pass" and view.player == view.seat


def _after_picks(view: cc.View, picks: list[int]) -> cc.View:
    world = view.sample(0)
    for card in picks:
        world.play(card)
    return world.view(view.seat)


def _error_of(gaps: Floats) -> float:
    """A single group is the exact solution of the only world."""
    return float(gaps.std(ddof=1)) / math.sqrt(len(gaps)) if len(gaps) > 1 else 0.0
