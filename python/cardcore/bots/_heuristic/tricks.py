"""What a careful player keeps in mind in any trick game."""

from cardcore._bindings.view import View
from cardcore._games.positions.reader import Setup

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)

# Priorities are compared item by item, so the first item that differs decides.
Priority = tuple[float, ...]


class TrickJudge:
    """The hand, the trick, and the cards that are still out."""

    suit_size = 13

    def __init__(self, view: View) -> None:
        self.view = view
        self.hand = list(view.hand)
        self.trick = [card for _, card in view.trick]
        self.is_last = len(self.trick) == view.game.players - 1
        self.winning_card = next(
            (card for seat, card in view.trick if seat == view.trick_winner), None
        )
        seen = {move for _, move in view.history()}.union(self.hand)
        if view._setup:
            seen.update(view.game.cards(Setup(*view._setup).gone))
        self.out = [card for card in view.game.cards(view.game._deck_mask) if card not in seen]

    def suit(self, card: int) -> int:
        return card // self.suit_size

    def rank(self, card: int) -> int:
        return card % self.suit_size

    def of_suit(self, cards: list[int], suit: int) -> list[int]:
        return [card for card in cards if card // self.suit_size == suit]

    def height(self, card: int) -> float:
        """The share of its suit's cards still out that a card beats: 1 if none beats it."""
        rivals = self.of_suit(self.out, self.suit(card))
        return sum(rival < card for rival in rivals) / len(rivals) if rivals else 1.0
