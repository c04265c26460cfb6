"""Quinto: its options, calls, end of match and cut for partners."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, SupportsIndex

from cardcore._basics.limits import MAX_TOTAL
from cardcore._games.base import Game
from cardcore._games.options import flag, number
from cardcore._notation.decks import deck_named, plain
from cardcore._state import cut_cards
from cardcore._wording.describe import trick_lines
from cardcore.cpython._public_state import PublicState
from cardcore.errors import NotationError

_CALLS = {"PASS": 53, "DOUBLE": 54, "REDOUBLE": 55}
# The joker keeps its id in a game without it, so that the calls keep theirs.
_MOVE_NAMES = (*deck_named("standard53").names, *map(str.lower, _CALLS))
_SEATS_FROM_HIGHEST_CUT = (0, 2, 1, 3)


class Cut(NamedTuple):
    """The card that one person drew, and the seat that it gives."""

    card: int
    seat: int


class Quinto(Game):
    """Quinto for two teams: seats 0 and 2 against 1 and 3. Quints and tricks score.

    `Quinto.preset` knows "hoyle".
    """

    __slots__ = ()

    name = "quinto"
    title = "Quinto"
    _folder = "quinto"
    _target_cuts_play_short = True
    _presets: ClassVar = {"hoyle": {"free_joker": True, "fives": True, "doubling": True}}

    joker: bool = flag(True, "Whether the deck has a joker.")
    free_joker: bool = flag(False, "Whether a seat that could follow suit may play the joker.")
    fives: bool = flag(False, "Whether each five is a quint by itself.")
    doubling: bool = flag(False, "Whether seats may double and redouble before the lead.")
    target: int = number(250, 1, MAX_TOTAL, "The total that wins the match.")

    @staticmethod
    def cut(seed: SupportsIndex | None = None) -> tuple[Cut, ...]:
        """Cut for partners: return a (card, seat) for each of four people.

        The two highest cards are partners, in seats 0 and 2.
        """
        cards = cut_cards(seed)
        # Spades have the highest ids but are the lowest suit.
        ranked = sorted(cards, key=lambda card: (card + 13) % 52, reverse=True)
        return tuple(Cut(card, _SEATS_FROM_HIGHEST_CUT[ranked.index(card)]) for card in cards)

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        return self.players * (self._hand_size + self.doubling)

    @property
    def _move_names(self) -> Sequence[str]:
        return _MOVE_NAMES

    def _parse_move(self, text: str) -> int:
        try:
            return _CALLS.get(plain(text)) or self._deck.card(text)
        except NotationError as error:
            calls = "; the calls are pass, double and redouble" if self.doubling else ""
            raise NotationError(f"{error}{calls}") from None

    def _return_bounds(self) -> tuple[float, float]:
        one_quint_in_each_suit = 5 + 10 + 15 + 20
        quints = (2 + self.fives) * one_quint_in_each_suit + 25 * self.joker
        most = quints + 13 * (20 if self.doubling else 5)
        return -most / 2, most / 2

    def _check_totals(self, totals: Sequence[int]) -> None:
        if totals[:2] != totals[2:]:
            raise ValueError(
                f"partners (seats 0 and 2, and seats 1 and 3) must have equal totals, not {totals}"
            )

    def _table_lines(self, table: PublicState) -> list[str]:
        value = [f"a trick is worth {table.trick_value}"] if self.doubling else []
        return trick_lines(table) + value
