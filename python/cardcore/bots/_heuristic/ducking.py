"""The rules that Hearts and Jinx Hearts share, since points are bad in both."""

from cardcore.bots._heuristic.tricks import HEARTS, Priority, TrickJudge
from cardcore.phase import Phase


class DuckingJudge(TrickJudge):
    """Sheds danger, and takes a trick only when it is free."""

    picks: int  # how many cards a seat passes
    menace: int  # the one card that costs many points
    menace_points: int

    def points(self, card: int) -> int:
        return self.menace_points if card == self.menace else self.suit(card) == HEARTS

    def priority(self, card: int) -> Priority:
        if self.view.phase == Phase.PASS:
            return self.passing(card)
        if not self.trick:
            return self.leading(card)
        if self.suit(card) == self.suit(self.trick[0]):
            return self.following(card)
        return self.discarding(card)

    def passing(self, card: int) -> Priority:
        """Make a void, else pass high cards. Low hearts stay, to duck with."""
        length = len(self.of_suit(self.hand, self.suit(card)))
        makes_void = self.suit(card) != HEARTS and length <= self.picks - len(self.view.passed)
        return makes_void, self.rank(card), -length

    def leading(self, card: int) -> Priority:
        """Lead the card least likely to win, from a short suit."""
        length = len(self.of_suit(self.hand, self.suit(card)))
        return not self.courts_menace(card), -self.height(card), -length

    def following(self, card: int) -> Priority:
        """Drop the menace under a higher card, or shed a high card on a free trick.

        Else duck as high as can be, or overtake as low.
        """
        if not self.wins(card):
            return 3 if card == self.menace else 1, self.points(card), card
        if self.is_free(card):
            return 2, -self.points(card), card
        safe = card != self.menace and (self.is_last or not self.courts_menace(card))
        return 0, safe, card if self.is_last else -card

    def discarding(self, card: int) -> Priority:
        """Throw the menace, then the cards that could catch it, then high cards, hearts first."""
        danger = self.height(card) + self.points(card) / 3
        return card == self.menace, self.courts_menace(card), danger

    def wins(self, card: int) -> bool:
        best = self.winning_card
        return best is None or (self.suit(card) == self.suit(best) and card > best)

    def is_free(self, card: int) -> bool:
        """Whether taking the trick with this card is sure to cost nothing."""
        return self.is_last and sum(map(self.points, [*self.trick, card])) <= 0

    def courts_menace(self, card: int) -> bool:
        """Whether a card is the menace, or could have it dropped underneath."""
        is_above = self.suit(card) == self.suit(self.menace) and card > self.menace
        return card == self.menace or (is_above and self.menace in self.out)
