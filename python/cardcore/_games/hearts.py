"""Hearts: its options, bounds and end of match."""

from collections.abc import Mapping
from typing import Any, ClassVar

from cardcore._basics.arguments import MAX_TOTAL
from cardcore._bindings.cardset import CardSet, card_set
from cardcore._bindings.public_state import PublicState
from cardcore._games.base import FOLLOW_SUIT, Game, check_hands
from cardcore._games.options import choice, flag, number, some_cards
from cardcore._games.positions.hearts import HeartsReader
from cardcore._wording.describe import trick_lines
from cardcore.errors import OptionError

_LARGEST_BONUS = 26
_PICKS = 3
_DECK = "standard52"
_FULL_DECK = card_set(_DECK, 2**52 - 1)
_CLUBS = card_set(_DECK, "...AKQJT98765432")
_POINT_CARDS = card_set(_DECK, "Q.AKQJT98765432..")
# By the number of seats.
_LEFT_OUT = {3: "2D", 4: "", 5: "2C 2D"}


class Hearts(Game):
    """Hearts for three to five. Each heart counts 1 and the queen of spades 13, and points are bad.

    `Hearts.preset` knows "openspiel", "omnibus" and "tiny".
    """

    __slots__ = ()

    name = "hearts"
    title = "Hearts"
    _folder = "hearts"
    _position_reader = HeartsReader
    _presets: ClassVar = {
        "openspiel": {"queen_breaks_hearts": True},
        "omnibus": {"jack_of_diamonds": -10},
        "tiny": {"players": 3, "deck": "2C KC AC 2H KH AH QS KS AS", "passing": False},
    }
    _newer_options = ("players", "deck")

    passing: bool = flag(True, "Whether seats pass three cards, in all deals of a round but one.")
    pass_order: str = choice(
        ("left-across-right", "left-right-across"), "Where the passes of a round go, in turn."
    )
    clean_first_trick: bool = flag(True, "Whether point cards are kept off the first trick.")
    open_any_club: bool = flag(False, "Whether the lowest club's holder may open with any club.")
    must_break_hearts: bool = flag(True, "Whether hearts must be broken before one is led.")
    queen_breaks_hearts: bool = flag(False, "Whether playing QS breaks hearts too.")
    hearts_before_queen: bool = flag(False, "Whether a seat with only hearts and QS may lead any.")
    jack_of_diamonds: int = number(0, -_LARGEST_BONUS, 0, "The points for taking JD.")
    no_trick_bonus: int = number(0, -_LARGEST_BONUS, 0, "The points for taking no trick.")
    moon: str = choice(("others", "shooter", "off"), "Whose score a shot moon changes.")
    target: int = number(100, 1, MAX_TOTAL, "The total that ends the match.")
    players: int = number(4, 3, 5, "The number of seats.")
    deck: str | None = some_cards(
        _DECK, "The cards to play with. By default three play without 2D, and five without 2C too."
    )

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        return self.players * (self._hand_size + self._picks)

    @classmethod
    def _table_codes(cls, options: Mapping[str, Any]) -> dict[str, int]:
        players, given = options["players"], options["deck"]
        usual = _FULL_DECK - card_set(_DECK, _LEFT_OUT[players])
        deck = usual if given is None else card_set(_DECK, given)
        if len(deck) > players and len(deck) % players:
            raise OptionError(
                f"deck must go round evenly, but {len(deck)} cards among {players} seats "
                f"leave {len(deck) % players} over"
            )
        check_hands(len(deck), players, len(deck) // players, _PICKS * options["passing"])
        if not deck & _CLUBS:
            raise OptionError("deck must have a club, to lead to the first trick")
        if not deck & _POINT_CARDS:
            raise OptionError("deck must have a point card: a heart, or QS")
        return {"deck": int(deck)}

    @property
    def _all_points(self) -> int:
        """What a moon is worth."""
        return self._points_in(self.cards(self._deck_mask) & _POINT_CARDS)

    @property
    def _jack_points(self) -> int:
        return self.jack_of_diamonds if "JD" in self.cards(self._deck_mask) else 0

    def _return_bounds(self) -> tuple[float, float]:
        # A return is the mean less one's score: own points weigh (n - 1) / n, and others' 1 / n.
        points, jack, bonus = self._all_points, -self._jack_points, -self.no_trick_bonus
        others = self.players - 1
        best = points if self.moon == "off" else others * points
        return (
            -(others * (points + bonus) + jack) / self.players,
            (best + others * (jack + bonus)) / self.players,
        )

    def _rules_summary(self) -> list[str]:
        points, deck = self._all_points, self.cards(self._deck_mask)
        moon = {"others": f"give each other seat {points}", "shooter": f"score -{points}"}
        queen = ", and the queen of spades 13" if "QS" in deck else ""
        lines = [FOLLOW_SUIT, *self._deck_lines(), f"Points are bad: each heart is 1{queen}."]
        if self.moon in moon:
            lines.append(f"Take all of them to shoot the moon, and {moon[self.moon]}.")
        if self._jack_points:
            lines.append(f"The jack of diamonds is {self.jack_of_diamonds}.")
        if self.no_trick_bonus:
            lines.append(f"Taking no trick is {self.no_trick_bonus}.")
        return lines

    def _points_in(self, cards: CardSet) -> int:
        points = {"QS": 13, "JD": self.jack_of_diamonds}
        return sum(points.get(name, name.endswith("H")) for name in cards.names())

    def _table_lines(self, table: PublicState) -> list[str]:
        is_news = table.hearts_broken and self.must_break_hearts and not table.is_over
        return trick_lines(table) + (["hearts are broken"] if is_news else [])
