"""Renders cards and moves as coloured text for the terminal."""

from collections.abc import Container, Iterable
from itertools import groupby

from rich.text import Text

from cardcore._games.base import Game

_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠", "*": "★"}
# Four colours, each of which shows on a dark ground and on a light one.
_COLOURS = {"C": "green", "D": "yellow", "H": "red", "S": "bright_blue"}
_SPECIAL = "magenta"


class CardRenderer:
    """Whatever it shows can be typed back."""

    def __init__(self, game: Game, ascii_only: bool) -> None:
        self._game = game
        self._symbols = {} if ascii_only else _SYMBOLS

    def card(self, card: int, is_dim: bool = False) -> Text:
        name = self._game.card_name(card)
        rank, suit = name[:-1].replace("T", "10"), name[-1]
        colour = _SPECIAL if self._game._is_special(card) else _COLOURS.get(suit, _SPECIAL)
        weight = "dim" if is_dim else "bold"
        return Text(rank + self._symbols.get(suit, suit), f"{weight} {colour}")

    def move(self, move: int) -> Text:
        if self._is_card(move):
            return self.card(move)
        name = self._game.move_name(move)
        return Text(name, "" if name == "pass" else "bold")

    def moves(self, moves: Iterable[int]) -> Text:
        return Text(" ").join(map(self.move, moves))

    def hand(self, cards: Iterable[int], playable: Container[int] | None = None) -> Text:
        """Low to high, with a gap between suits, or in 4A4 between ranks."""
        place = self._game._place_in_hand
        groups = groupby(sorted(cards, key=place), lambda card: place(card)[0])
        return Text("  ").join(
            Text(" ").join(
                self.card(card, playable is not None and card not in playable) for card in group
            )
            for _, group in groups
        )

    def choices(self, moves: list[int]) -> Text:
        """Moves in the order of the hand, if they are cards."""
        are_cards = all(map(self._is_card, moves))
        return self.moves(sorted(moves, key=self._game._place_in_hand) if are_cards else moves)

    def _is_card(self, move: int) -> bool:
        return self._game._has_tricks and move < self._game.num_cards
