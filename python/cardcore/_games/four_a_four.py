"""4A4: its options, bounds and table."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from cardcore._basics.arguments import is_list
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.public_state import PublicState
from cardcore._games.base import Game
from cardcore._games.options import choice, flag
from cardcore._games.positions.four_a_four import FourAFourReader
from cardcore._notation.combinations import MOVE_NAMES, RANKS, parse_combination, rank_of
from cardcore._notation.pbn import is_hand
from cardcore._notation.ranks import hand_of_ranks
from cardcore._notation.vocabulary import Cards, History
from cardcore.errors import NotationError
from cardcore.phase import Phase

# All of a hand, doubled for a rocket and again for having played no card.
_WORST_PENALTIES = (4 * 14, 4 * 14, 4 * 13)


class FourAFour(Game):
    """4A4 for four, with 54 cards: be the first to empty your hand. A move names only ranks."""

    __slots__ = ()

    name = "4a4"
    title = "4A4"
    _folder = "four_a_four"
    _position_reader = FourAFourReader
    _has_tricks = False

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

    def _move_meant(self, named: int, mover: int | None, history: History) -> int:
        """People name a fork or a hook by its cards."""
        if not self.forks or not history or mover == history[-1][0]:
            return named
        last = MOVE_NAMES[history[-1][1]]
        if MOVE_NAMES[named] == 2 * last and last in RANKS:
            return MOVE_NAMES.index("fork")
        if last == "fork" and len(history) > 1 and history[-2][1] == named:
            return MOVE_NAMES.index("hook")
        return named

    def _read_dealt(self, cards: Cards, leads: bool | None) -> CardSet:
        if isinstance(cards, CardSet) or not (isinstance(cards, str) or is_list(cards)):
            return self.cards(cards)
        if isinstance(cards, str) and is_hand(cards):
            return self.cards(cards)
        items = [cards] if isinstance(cards, str) else list(islice(cards, self.num_cards + 1))
        with suppress(NotationError):
            return self.cards(cards if isinstance(cards, str) else items)
        return self.cards(hand_of_ranks(items, self._deck, leads))

    def _place_in_hand(self, card: int) -> tuple[int, int]:
        return RANKS.index(rank_of(self.card_name(card))), card

    def _rules_summary(self) -> list[str]:
        lines = [
            "Be the first to empty your hand. Ranks run 4 5 6 7 8 9 T J Q K A 2 3 BJ RJ.",
            "Lead a single (7), a pair (77), a dragon (789) or a double dragon (778899). Others "
            "play higher in the same shape, or pass. A double dragon beats any dragon.",
            "Bombs, from low to high: 777 (no match for a double dragon), 7777, BJRJ, A44.",
        ]
        if self.forks:
            lines.append(
                "Out of turn, a pair of its rank may fork a single, and the fourth card may hook "
                "that. Either wins the lead."
            )
        return [*lines, "Each card left in your hand costs you."]

    def _return_bounds(self) -> tuple[float, float]:
        payments = 3 if self.settlement == "all" else 1
        return float(-payments * _WORST_PENALTIES[0]), float(sum(_WORST_PENALTIES))

    def _spell_hand(self, hand: CardSet) -> str:
        return " ".join(map(self.card_name, sorted(hand, key=self._place_in_hand)))

    def _table_lines(self, table: PublicState) -> list[str]:
        if table.to_beat is None:
            return []
        move = self.move_name(table.to_beat)
        if table.phase == Phase.HOOK:
            return [f"seat {table.last_player} forked {move}"]
        return [f"to beat: {move} by seat {table.last_player}"]
