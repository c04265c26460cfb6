"""What `pimc` and `expert` share: from a bot's options to its search."""

from __future__ import annotations

import cardcore as cc
from cardcore.bots._budget import Budget
from cardcore.bots._flat_search import FlatSearch, Tunables
from cardcore.bots._search import Estimate, SearchBot
from cardcore.bots._tally import Floats


class FlatBot(SearchBot):
    """A player that searches without a tree."""

    _tunables: Tunables

    def _search(self, view: cc.View) -> dict[int, Estimate]:
        return {move: Estimate(*found) for move, found in self._open(view).run().items()}

    def _open(self, view: cc.View) -> FlatSearch:
        budget = Budget(self._simulations, self._seconds)
        policy = cc.Policy.default(view.game) if self._policy is None else self._policy
        weights = None
        if self._beliefs is not None and (weights := self._beliefs(view)) is None:
            raise TypeError("beliefs must return weights, not None")
        return FlatSearch(view, policy, budget, self._seed, self._tunables, weights, self._sampler)


def group_means(bot: FlatBot, view: cc.View, moves: list[int], groups: int, stream: int) -> Floats:
    """See `FlatSearch.group_means`. Each stream has worlds of its own."""
    return bot._reseeded(stream)._open(view).group_means(moves, groups)
