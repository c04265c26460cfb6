"""Hearts: pass high spades, make voids, keep low hearts, duck, and stop a moon."""

from typing import cast

from cardcore._bindings.view import View
from cardcore._games import Hearts
from cardcore._games.positions.reader import Setup
from cardcore.bots._heuristic.ducking import DuckingJudge
from cardcore.bots._heuristic.tricks import DIAMONDS, HEARTS, SPADES, Priority

_QUEEN_OF_SPADES = 13 * SPADES + 10
_JACK_OF_DIAMONDS = 13 * DIAMONDS + 9
# Such a share of the point cards in one pile, and none in another, looks like a moon.
_MOON_ALARM = 0.4


class HeartsJudge(DuckingJudge):
    picks = 3
    menace = _QUEEN_OF_SPADES
    menace_points = 13

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.game = cast(Hearts, view.game)
        self.shooter = self._find_shooter()

    def points(self, card: int) -> int:
        return self.game.jack_of_diamonds if card == _JACK_OF_DIAMONDS else super().points(card)

    def passing(self, card: int) -> Priority:
        """Pass the queen, king and ace of spades, and keep the low spades that guard them."""
        if self.suit(card) == SPADES:
            return (2, card == self.menace) if card >= self.menace else (0, card)
        return (0, 0) if self.points(card) < 0 else (1, *super().passing(card))

    def leading(self, card: int) -> Priority:
        """Cash a jack of diamonds that cannot lose. With no spade to fear, smoke out the queen."""
        if self.points(card) < 0:
            return (2,) if self.height(card) == 1 else (-1,)
        smokes = self.suit(card) == SPADES and self.menace in self.out
        return smokes and max(self.hand) < self.menace, *super().leading(card)

    def following(self, card: int) -> Priority:
        """Take a few points from a seat that is shooting the moon."""
        if self._shooter_has_trick():
            cards = [*self.trick, card]
            if self.wins(card) and self.menace not in cards and self.of_suit(cards, HEARTS):
                return 3, card
            if card == self.menace and not self.wins(card):
                return 1, self.menace_points, card  # a free trick is better than feeding it
        return super().following(card)

    def discarding(self, card: int) -> Priority:
        """Give a shooter no points, and keep the high cards that may stop it."""
        if self._shooter_has_trick():
            return self.points(card) == 0, -self.height(card)
        return self.points(card) >= 0, *super().discarding(card)

    def is_free(self, card: int) -> bool:
        is_clean = self.game.clean_first_trick and not any(self.view.tricks_won)
        return is_clean or super().is_free(card)

    def _shooter_has_trick(self) -> bool:
        return self.shooter is not None and self.shooter == self.view.trick_winner

    def _find_shooter(self) -> int | None:
        if self.game.moon == "off":
            return None
        history, players = self.game._moves_seen(self.view), self.game.players
        # Whoever moves after a full trick has won it.
        movers = [*(seat for seat, _ in history), self.view.seat]
        takers = {
            movers[(index // players + 1) * players]
            for index, (_, card) in enumerate(history[: len(history) - len(self.trick)])
            if self.points(card) > 0
        }
        if self.view._setup:
            takers |= {seat for seat, had in enumerate(Setup(*self.view._setup).points) if had}
        scoring = {card for card in self.game.cards(self.game._deck_mask) if self.points(card) > 0}
        taken = scoring.difference(self.out, self.hand, self.trick)
        is_alarming = len(taken) >= _MOON_ALARM * len(scoring)
        return takers.pop() if is_alarming and len(takers) == 1 else None
