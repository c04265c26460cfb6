"""Quinto: its options, calls, end of match and cut for partners."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from cardcore._basics.arguments import MAX_TOTAL, Seed
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.public_state import PublicState
from cardcore._bindings.state import State, cut_cards
from cardcore._games.base import Game
from cardcore._games.options import flag, number
from cardcore._games.positions.quinto import QuintoReader
from cardcore._notation.decks import deck_named, plain
from cardcore._wording.describe import trick_lines
from cardcore.errors import NotationError

_CALLS = {"PASS": 53, "DOUBLE": 54, "REDOUBLE": 55}
# The joker keeps its id in a game without it, so that the calls keep theirs.
_MOVE_NAMES = (*deck_named("standard53").names, *map(str.lower, _CALLS))
_QUINT_VALUES = {"S": 5, "C": 10, "D": 15, "H": 20}
_JOKER_VALUE = 25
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
    _position_reader = QuintoReader
    _target_cuts_play_short = True
    _tricks_score = True
    _presets: ClassVar = {"hoyle": {"free_joker": True, "fives": True, "doubling": True}}

    joker: bool = flag(True, "Whether the deck has a joker.")
    free_joker: bool = flag(False, "Whether a seat that could follow suit may play the joker.")
    fives: bool = flag(False, "Whether each five is a quint by itself.")
    doubling: bool = flag(False, "Whether seats may double and redouble before the lead.")
    target: int = number(250, 1, MAX_TOTAL, "The total that wins the match.")

    @staticmethod
    def cut(seed: Seed | None = None) -> tuple[Cut, ...]:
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

    def _most_quint_points(self) -> int:
        return (2 + self.fives) * sum(_QUINT_VALUES.values()) + _JOKER_VALUE * self.joker

    def _least_total_to_stop(self) -> int:
        return self.target - self._most_quint_points()

    def _return_bounds(self) -> tuple[float, float]:
        most = self._most_quint_points() + 13 * (20 if self.doubling else 5)
        return -most / 2, most / 2

    def _check_totals(self, totals: Sequence[int]) -> None:
        if totals[:2] != totals[2:]:
            raise ValueError(
                f"partners (seats 0 and 2, and seats 1 and 3) must have equal totals, not {totals}"
            )

    def _place_in_hand(self, card: int) -> tuple[int, int]:
        return _QUINT_VALUES.get(self.card_name(card)[-1], _JOKER_VALUE), card

    def _cut_for_seats(self, seed: int) -> Sequence[tuple[int, int]]:
        return self.cut(seed)

    def _rules_summary(self) -> list[str]:
        lines = [
            "Follow suit if you can. The highest card of the highest suit played takes the trick: "
            "spades < clubs < diamonds < hearts.",
            "A trick is worth 5, plus its quints: 2 and 3, or ace and 4, of one suit"
            + (", or a five" if self.fives else "")
            + ". They score 5 in spades, 10 in clubs, 15 in diamonds and 20 in hearts.",
        ]
        if self.joker:
            lines.append("The joker, BJ, never takes a trick, and is a quint of 25.")
        if self.doubling:
            lines.append("A double makes a trick worth 10, and a redouble 20.")
        return [*lines, "The last trick also takes the cards left face down, the cachette."]

    def _points_in(self, cards: CardSet) -> int:
        names = set(cards.names())
        return _JOKER_VALUE * ("BJ" in names) + sum(
            value
            for suit, value in _QUINT_VALUES.items()
            for ranks in ("23", "A4", "5")[: 2 + self.fives]
            if names.issuperset(rank + suit for rank in ranks)
        )

    def _taker_of_face_down(self, end: State, trick_winners: Sequence[int]) -> int | None:
        # A quint that reaches the target stops the deal before the cachette.
        return trick_winners[-1] if sum(end.tricks_won) > len(trick_winners) else None

    def _table_lines(self, table: PublicState) -> list[str]:
        value = [f"a trick is worth {table.trick_value}"] if self.doubling else []
        return trick_lines(table) + value
