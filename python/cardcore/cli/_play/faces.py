"""How cards and moves look."""

from collections.abc import Container, Iterable
from itertools import groupby

from rich.text import Text

from cardcore._games import FourAFour, JinxHearts, Quinto
from cardcore._games.base import Game
from cardcore._notation.combinations import RANKS, rank_of

_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠", "*": "★"}
# Four colours, each of which shows on a dark ground and on a light one.
_COLOURS = {"C": "green", "D": "yellow", "H": "red", "S": "bright_blue"}
_SPECIAL = "magenta"


class Faces:
    """Whatever it shows can be typed back."""

    def __init__(self, game: Game, ascii_only: bool) -> None:
        self._game = game
        self._symbols = {} if ascii_only else _SYMBOLS
        self._jinx = game.jinx if isinstance(game, JinxHearts) else None

    def card(self, card: int, is_dim: bool = False) -> Text:
        name = self._game.card_name(card)
        rank, suit = name[:-1].replace("T", "10"), name[-1]
        colour = _SPECIAL if name == self._jinx else _COLOURS.get(suit, _SPECIAL)
        weight = "dim" if is_dim else "bold"
        return Text(rank + self._symbols.get(suit, suit), f"{weight} {colour}")

    def move(self, move: int) -> Text:
        if not isinstance(self._game, FourAFour) and move < self._game.num_cards:
            return self.card(move)
        name = self._game.move_name(move)
        return Text(name, "" if name == "pass" else "bold")

    def moves(self, moves: Iterable[int]) -> Text:
        if isinstance(self._game, Quinto):
            moves = sorted(moves, key=self._place)
        return Text(" ").join(map(self.move, moves))

    def hand(self, cards: Iterable[int], playable: Container[int] | None = None) -> Text:
        """Low to high, with a gap between suits, or in 4A4 between ranks."""
        groups = groupby(sorted(cards, key=self._place), lambda card: self._place(card)[0])
        return Text("  ").join(
            Text(" ").join(
                self.card(card, playable is not None and card not in playable) for card in group
            )
            for _, group in groups
        )

    def _place(self, card: int) -> tuple[int, int]:
        if isinstance(self._game, FourAFour):
            return RANKS.index(rank_of(self._game.card_name(card))), card
        if isinstance(self._game, Quinto) and card < 52:
            return (card // 13 + 1) % 4, card
        return card // (12 if self._jinx else 13), card
