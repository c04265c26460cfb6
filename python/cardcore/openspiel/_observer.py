"""What OpenSpiel shows a seat. Until the deal is over, all of it comes from that seat's view."""

import math
from collections.abc import Iterable

import numpy as np

from cardcore._bindings.arguments import read_int
from cardcore._games.base import Game
from cardcore.openspiel._state import SpielState

_MAX_PICKS = 3


class Observer:
    """An observation, or with `perfect_recall` an information state, in OpenSpiel's form."""

    def __init__(self, rules: Game, perfect_recall: bool) -> None:
        self._rules = rules
        self._perfect_recall = perfect_recall
        shapes: dict[str, tuple[int, ...]] = {"observation": rules.observation_shape}
        if perfect_recall:
            shapes |= {
                "seat": (rules.players,),
                "dealt": (rules.num_cards,),
                "passed": (_MAX_PICKS, rules.num_cards),
                "movers": (rules.max_length, rules.players),
                "moves": (rules.max_length, rules.num_moves),
            }
        ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        parts = np.split(self.tensor, ends[:-1])
        self.dict = {
            name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)
        }

    def set_from(self, state: SpielState, player: int) -> None:
        """Fill `tensor`, of which the arrays in `dict` are parts."""
        seat = self._seat(player)
        view = None if state._deal is None else state._deal.view(seat)
        parts = self.dict
        self.tensor.fill(0)
        if view is not None:
            parts["observation"][:] = view.tensor()
        if not self._perfect_recall:
            return
        parts["seat"][seat] = 1
        parts["dealt"][state._dealt_to(seat)] = 1
        if view is not None:
            for index, card in enumerate(view.passed):
                parts["passed"][index, card] = 1
            for index, (mover, move) in enumerate(view.history()):
                parts["movers"][index, mover] = parts["moves"][index, move] = 1

    def string_from(self, state: SpielState, player: int) -> str:
        """Return the same in words. Information states are equal just when the views are."""
        seat = self._seat(player)
        deal = state._deal
        if deal is None:
            return state._describe_dealing([seat])
        view = deal.view(seat)
        if not self._perfect_recall:
            return str(view)
        if deal.is_over:
            dealt, history = " / ".join(map(str, deal.dealt_hands)), deal.history()
        else:
            dealt, history = str(view.dealt), view.history()
        return f"{view}\ndealt: {dealt}\n{self._spell(history)}"

    def _seat(self, player: int) -> int:
        return read_int(player, "player", 0, self._rules.players - 1)

    def _spell(self, history: Iterable[tuple[int, int]]) -> str:
        names = self._rules._move_names
        return " ".join(["moves:", *(f"{seat}:{names[move]}" for seat, move in history)])
