"""Hearts: its options, bounds and end of match."""

from typing import ClassVar

from cardcore._basics.arguments import MAX_TOTAL
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.public_state import PublicState
from cardcore._games.base import FOLLOW_SUIT, Game
from cardcore._games.options import choice, flag, number
from cardcore._games.positions.hearts import HeartsReader
from cardcore._wording.describe import trick_lines

_ALL_POINTS = 26


class Hearts(Game):
    """Hearts for four. Each heart counts 1 and the queen of spades 13, and points are bad.

    `Hearts.preset` knows "openspiel" and "omnibus".
    """

    __slots__ = ()

    name = "hearts"
    title = "Hearts"
    _folder = "hearts"
    _position_reader = HeartsReader
    _presets: ClassVar = {
        "openspiel": {"queen_breaks_hearts": True},
        "omnibus": {"jack_of_diamonds": -10},
    }

    passing: bool = flag(True, "Whether seats pass three cards, in three deals out of four.")
    pass_order: str = choice(
        ("left-across-right", "left-right-across"), "Where the first three deals' passes go."
    )
    clean_first_trick: bool = flag(True, "Whether point cards are kept off the first trick.")
    open_any_club: bool = flag(False, "Whether the holder of 2C may open with any club.")
    must_break_hearts: bool = flag(True, "Whether hearts must be broken before one is led.")
    queen_breaks_hearts: bool = flag(False, "Whether playing QS breaks hearts too.")
    hearts_before_queen: bool = flag(False, "Whether a seat with only hearts and QS may lead any.")
    jack_of_diamonds: int = number(0, -_ALL_POINTS, 0, "The points for taking JD.")
    no_trick_bonus: int = number(0, -_ALL_POINTS, 0, "The points for taking no trick.")
    moon: str = choice(("others", "shooter", "off"), "Whose score a shot moon changes.")
    target: int = number(100, 1, MAX_TOTAL, "The total that ends the match.")

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        return self.num_cards + (12 if self.passing else 0)

    def _return_bounds(self) -> tuple[float, float]:
        # A return is the mean less one's score, so one's own points weigh 3/4 and others' 1/4.
        jack, bonus = -self.jack_of_diamonds, -self.no_trick_bonus
        best = _ALL_POINTS if self.moon == "off" else 3 * _ALL_POINTS
        return -(3 * _ALL_POINTS + jack + 3 * bonus) / 4, (best + 3 * jack + 3 * bonus) / 4

    def _briefing(self) -> list[str]:
        moon = {"others": "give each other seat 26", "shooter": "score -26"}.get(self.moon)
        lines = [FOLLOW_SUIT, "Points are bad: each heart is 1, and the queen of spades 13."]
        if moon:
            lines.append(f"Take all of them to shoot the moon, and {moon}.")
        if self.jack_of_diamonds:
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
