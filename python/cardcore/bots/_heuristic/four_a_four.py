"""4A4: empty the hand in few turns, low cards first, and keep bombs until they matter."""

import re
from functools import lru_cache

from cardcore._bindings.view import View
from cardcore._notation.combinations import MOVE_NAMES, RANKS, rank_of
from cardcore.bots._heuristic.tricks import Priority
from cardcore.phase import Phase

Ranks = tuple[int, ...]  # ascending, with one item for each card

_PASS = MOVE_NAMES.index("pass")
_FIRST_BOMB = MOVE_NAMES.index("444")
_COMBINATIONS: dict[int, Ranks] = {
    move: tuple(sorted(map(RANKS.index, re.findall("[BR]J|.", name))))
    for move, name in enumerate(MOVE_NAMES)
    if name not in ("pass", "fork", "hook")
}
_BY_LOWEST_RANK = [
    [ranks for ranks in _COMBINATIONS.values() if ranks[0] == lowest]
    for lowest in range(len(RANKS))
]
# A rival with no more cards than this may go out at its next turn.
_NEARLY_OUT = 4


def _without(hand: Ranks, played: Ranks) -> Ranks:
    rest = list(hand)
    for rank in played:
        rest.remove(rank)
    return tuple(rest)


@lru_cache(maxsize=2**14)
def _turns(hand: Ranks) -> int:
    """The fewest combinations that make up a hand."""
    if not hand:
        return 0
    return 1 + min(
        _turns(_without(hand, ranks))
        for ranks in _BY_LOWEST_RANK[hand[0]]
        if all(hand.count(rank) >= ranks.count(rank) for rank in ranks)
    )


class FourAFourJudge:
    def __init__(self, view: View) -> None:
        self.view = view
        self.hand = tuple(sorted(RANKS.index(rank_of(name)) for name in view.hand.names()))
        self.shortest_rival = min(
            size for seat, size in enumerate(view.hand_sizes) if seat != view.seat
        )

    def priority(self, move: int) -> Priority:
        """A pass has priority 0, so a move below that is never made unless it must be."""
        if move == _PASS:
            return (0,)
        to_beat = self.view.to_beat
        if to_beat is None:
            return self.leading(move)
        if self.view.phase == Phase.PLAY:
            return self.beating(move)
        return self.cutting_in(_COMBINATIONS[to_beat] * (2 if self.view.phase == Phase.FORK else 1))

    def leading(self, move: int) -> Priority:
        """Lead the lowest part of the best split, but no low single to a seat with one card."""
        ranks = _COMBINATIONS[move]
        is_risky = len(ranks) == 1 and self.shortest_rival == 1
        order = ranks[0] if is_risky else -ranks[0]
        return self.saved(ranks), not is_risky, move < _FIRST_BOMB, order, len(ranks)

    def beating(self, move: int) -> Priority:
        """Beat as low as can be. Break up the hand or spend a bomb only near the end."""
        ranks = _COMBINATIONS[move]
        saved, is_bomb = self.saved(ranks), move >= _FIRST_BOMB
        is_urgent = self.shortest_rival <= _NEARLY_OUT
        is_timely = not is_bomb or _turns(self.hand) <= 3
        return 1 if is_urgent or (saved > 0 and is_timely) else -1, saved, not is_bomb, -move

    def cutting_in(self, ranks: Ranks) -> Priority:
        """A fork or a hook wins the lead, which is worth a turn."""
        return (1 if self.saved(ranks) >= 0 else -1,)

    def saved(self, ranks: Ranks) -> int:
        """How many turns nearer a play brings the end: 1 at best, less if it breaks something."""
        return _turns(self.hand) - _turns(_without(self.hand, ranks))
