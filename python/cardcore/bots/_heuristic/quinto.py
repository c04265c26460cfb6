"""Quinto: feed quints to a trick that the team is sure of, and win the others cheaply."""

from typing import cast

from cardcore._bindings.view import View
from cardcore._games import Quinto
from cardcore.bots._heuristic.tricks import HEARTS, Priority, TrickJudge
from cardcore.phase import Phase

_JOKER = 52
_JOKER_VALUE = 25
_TWO, _THREE, _FOUR, _FIVE, _TEN, _ACE = 0, 1, 2, 3, 8, 12
_MATES = {_TWO: _THREE, _THREE: _TWO, _FOUR: _ACE, _ACE: _FOUR}
# Counted in tricks that the hand should take. An average hand takes three.
_TRICKS_TO_CALL = {"pass": 0, "double": 5, "redouble": 6}


def _strength(card: int) -> int:
    """Suits run S < C < D < H, and the joker never wins."""
    return -1 if card == _JOKER else (card + 13) % 52


class QuintoJudge(TrickJudge):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.game = cast(Quinto, view.game)

    def priority(self, move: int) -> Priority:
        if self.view.phase == Phase.DOUBLE:
            return self.calling(move)
        return self.following(move) if self.trick else self.leading(move)

    def calling(self, call: int) -> Priority:
        """Double on aces, kings and hearts."""
        needed = _TRICKS_TO_CALL[self.game.move_name(call)]
        tricks = sum(
            (1 if self.rank(card) >= _TEN else 0.5)
            if self.suit(card) == HEARTS
            else self.rank(card) >= _ACE - 1
            for card in self.hand
        )
        return tricks >= needed, needed

    def leading(self, card: int) -> Priority:
        """Cash a top card while others must follow. Else lead low, and not part of a quint."""
        if card != _JOKER and self.height(card) == 1:
            return 1, len(self.of_suit(self.out, self.suit(card)))
        return 0, -self.added(card), -self.could_pair(card), -_strength(card)

    def following(self, card: int) -> Priority:
        cheap = -_strength(card)
        wins = _strength(card) > _strength(
            _JOKER if self.winning_card is None else self.winning_card
        )
        if self._partner_is_safe() or (wins and self.holds_up(card)):
            return 2, self.added(card), cheap
        if wins:
            # Play high only when there is a quint to fight for.
            at_stake = self.quints([*self.trick, card])
            return 1, -self.added(card), -cheap if at_stake else cheap
        return 0, -self.added(card), -self.could_pair(card), cheap

    def holds_up(self, card: int) -> bool:
        """Whether a card that has the trick now is likely to keep it."""
        return self.is_last or self.suit(card) != self.suit(self.trick[0]) or self.height(card) == 1

    def quints(self, cards: list[int]) -> int:
        return sum(
            self.worth(card)
            for card in cards
            if card == _JOKER
            or (self.rank(card) == _FIVE and self.game.fives)
            or (self.rank(card) in (_TWO, _FOUR) and self.mate(card) in cards)
        )

    def added(self, card: int) -> int:
        return self.quints([*self.trick, card]) - self.quints(self.trick)

    def could_pair(self, card: int) -> int:
        """What a later seat could make of a card by adding its mate."""
        return self.worth(card) if not self.is_last and self.mate(card) in self.out else 0

    def mate(self, card: int) -> int | None:
        rank = self.rank(card)
        return card - rank + _MATES[rank] if card != _JOKER and rank in _MATES else None

    def worth(self, card: int) -> int:
        return _JOKER_VALUE if card == _JOKER else 5 * (_strength(card) // 13 + 1)

    def _partner_is_safe(self) -> bool:
        is_partners = self.view.trick_winner == (self.view.seat + 2) % 4
        return is_partners and self.winning_card is not None and self.holds_up(self.winning_card)
