"""A seat's chance of winning a match of Hearts or Quinto, from the totals."""

from __future__ import annotations

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

import cardcore as cc


class Race(NamedTuple):
    """How the totals of a game move. Pace and spread are fitted to matches of its policy."""

    sign: int  # 1 where the highest total wins, and -1 where the lowest does
    reach: int  # from so near the target, one deal may well end the match
    pace: float  # the points by which the highest total nears the target in a deal
    spread: float  # a lead of so many points, one deal from the end, is odds of e to 1


RACES = {"hearts": Race(-1, 26, 9.0, 7.0), "quinto": Race(1, 125, 45.0, 24.5)}


def totals_matter(view: cc.View) -> bool:
    """Whether the match may end with this deal. Before that, points are as good a guide."""
    race = RACES.get(view.game.name)
    target = cast(int, view.game.options.get("target"))
    return race is not None and max(view.totals) + race.reach >= target


def winning_chances(game: cc.Game, totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return each seat's chance, for rows of totals after a deal.

    It is a softmax of the totals, whose temperature grows with the root of the deals to come.
    """
    race, sides = RACES[game.name], len(game.teams)
    to_go = game.options["target"] - totals.max(axis=1, keepdims=True)
    leads = race.sign * totals[:, :sides]
    leads -= leads.max(axis=1, keepdims=True)
    is_over = (to_go <= 0) & ((leads == 0).sum(axis=1, keepdims=True) == 1)
    temperature = race.spread * np.sqrt(1 + np.maximum(to_go, 0) / race.pace)
    odds = np.where(is_over, leads == 0, np.exp(leads / temperature))
    return np.tile(odds / odds.sum(axis=1, keepdims=True), game.players // sides)
