"""For a trick game without a judge of its own."""

from cardcore.bots._heuristic.tricks import Priority, TrickJudge


class PlainJudge(TrickJudge):
    """Plays high where points are good, and low where they are bad."""

    def priority(self, card: int) -> Priority:
        return (self.view.game.score_sign * self.height(card),)
