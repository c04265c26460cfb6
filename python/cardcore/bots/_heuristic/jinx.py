"""Jinx Hearts: duck as in Hearts, with the Jinx for the queen of spades and no moon to watch."""

from typing import cast

from cardcore._bindings.view import View
from cardcore._games import JinxHearts
from cardcore.bots._heuristic.ducking import DuckingJudge
from cardcore.bots._heuristic.tricks import Priority


class JinxJudge(DuckingJudge):
    suit_size = 12
    picks = 2
    menace_points = 6

    def __init__(self, view: View) -> None:
        super().__init__(view)
        game = cast(JinxHearts, view.game)
        self.menace = game.parse_card("6*" if game.jinx == "extra" else game.jinx)

    def passing(self, card: int) -> Priority:
        """Keep the Jinx, which is low enough to drop on another seat."""
        return card != self.menace, *super().passing(card)

    def is_free(self, card: int) -> bool:
        """The first trick brings the face-down cards, which may hold points."""
        has_face_down = self.view.game._face_down_size > 0
        return super().is_free(card) and (any(self.view.tricks_won) or not has_face_down)
