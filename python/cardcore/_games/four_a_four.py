"""4A4: its options, bounds and table."""

from collections.abc import Sequence

from cardcore._cardset import CardSet
from cardcore._games.base import Game
from cardcore._games.options import choice, flag
from cardcore._notation.combinations import MOVE_NAMES, RANKS, parse_combination, rank_of
from cardcore.cpython._public_state import PublicState
from cardcore.phase import Phase

# All of a hand, doubled for a rocket and again for having played no card.
_WORST_PENALTIES = (4 * 14, 4 * 14, 4 * 13)


class FourAFour(Game):
    """4A4 for four, with 54 cards: be the first to empty your hand. A move names only ranks."""

    __slots__ = ()

    name = "4a4"
    title = "4A4"
    _folder = "four_a_four"

    settlement: str = choice(("all", "winner"), "Whom a seat settles its penalty with.")
    forks: bool = flag(True, "Whether singles can be forked and hooked.")

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        plays = self.num_cards - 3
        refused_forks = 2 * 13 if self.forks else 0
        return plays + 3 * (plays - 1) + refused_forks

    @property
    def _move_names(self) -> Sequence[str]:
        return MOVE_NAMES

    def _parse_move(self, text: str) -> int:
        return parse_combination(text)

    def _return_bounds(self) -> tuple[float, float]:
        payments = 3 if self.settlement == "all" else 1
        return float(-payments * _WORST_PENALTIES[0]), float(sum(_WORST_PENALTIES))

    def _spell_hand(self, hand: CardSet) -> str:
        return " ".join(sorted(hand.names(), key=lambda name: RANKS.index(rank_of(name))))

    def _table_lines(self, table: PublicState) -> list[str]:
        if table.to_beat is None:
            return []
        move = self.move_name(table.to_beat)
        if table.phase == Phase.HOOK:
            return [f"seat {table.last_player} forked {move}"]
        return [f"to beat: {move} by seat {table.last_player}"]
