"""Rules of thumb. Each game's judge gives every legal move a priority, and the highest is made."""

from collections.abc import Callable
from typing import Protocol

from cardcore._bindings.view import View
from cardcore.bots._bot import Bot, mixed
from cardcore.bots._heuristic.four_a_four import FourAFourJudge
from cardcore.bots._heuristic.hearts import HeartsJudge
from cardcore.bots._heuristic.jinx import JinxJudge
from cardcore.bots._heuristic.plain import PlainJudge
from cardcore.bots._heuristic.quinto import QuintoJudge


class _Judge(Protocol):
    def priority(self, move: int, /) -> tuple[float, ...]: ...


_JUDGES: dict[str, Callable[[View], _Judge]] = {
    "hearts": HeartsJudge,
    "jinx": JinxJudge,
    "quinto": QuintoJudge,
    "4a4": FourAFourJudge,
}


class HeuristicBot(Bot):
    """Follows a few rules of thumb for each game, with no search. The seed only breaks ties."""

    name = "heuristic"

    def __call__(self, view: View) -> int:
        """Return a move for the view's seat."""
        moves = self._moves_of(view)
        if len(moves) == 1:
            return moves[0]
        judge = _JUDGES.get(view.game.name, PlainJudge)(view)
        priorities = {move: judge.priority(move) for move in moves}
        best = max(priorities.values())
        tied = [move for move in moves if priorities[move] == best]
        return tied[mixed(self._seed, view.key()) % len(tied)] if len(tied) > 1 else tied[0]
