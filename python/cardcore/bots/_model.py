"""A player made of the user's own model."""

from typing import Any, SupportsIndex

from cardcore._basics.arguments import Model, Seed
from cardcore._bindings import tree_search as _tree_search
from cardcore._bindings.arguments import read_int
from cardcore._bindings.view import View
from cardcore._learning.policy import Policy
from cardcore.bots._bot import Bot
from cardcore.errors import quote


class ModelBot(Bot):
    """Plays by a model, with or without a search. `from_model` makes one."""

    name = "model"
    _cardcore_extras = ("_moves_for",)

    def __init__(
        self, model: Model, temperature: float, simulations: SupportsIndex, seed: Seed | None
    ) -> None:
        if not callable(model):
            raise TypeError(f"model must be a callable model(tensors, legal), not {quote(model)}")
        self._model = model
        self._temperature = _tree_search.checked_temperature(temperature)
        self._simulations = read_int(simulations, "simulations", 0, _tree_search.MOST_SIMULATIONS)
        super().__init__(seed)

    def __call__(self, view: View) -> int:
        """Return the model's move. A forced move takes no call of the model."""
        return self._moves_for([view])[0]

    def _moves_for(self, views: list[View]) -> list[int]:
        legal = [self._moves_of(view) for view in views]
        # A view is searched once however often it comes, so that its move is always the same.
        choices = [*{view: None for view, moves in zip(views, legal, strict=True) if moves[1:]}]
        chosen: dict[View, int] = {}
        while choices:
            room = _tree_search.most_roots(choices[0].game, self._simulations, False)
            roots, choices = choices[:room], choices[room:]
            policy = Policy.default(roots[0].game) if self._simulations else None
            found, *_ = _tree_search.search(
                roots,
                self._model,
                self._simulations,
                self._seed,
                None,
                1,
                policy,
                self._temperature,
            )
            chosen.update(zip(roots, found.tolist(), strict=True))
        return [chosen.get(view, moves[0]) for view, moves in zip(views, legal, strict=True)]

    def _settings(self) -> dict[str, Any]:
        return {
            "model": self._model,
            "temperature": self._temperature,
            "simulations": self._simulations,
        } | super()._settings()


def from_model(
    model: Model, temperature: float = 0, simulations: SupportsIndex = 0, seed: Seed | None = None
) -> ModelBot:
    """Return a player that moves by `model(tensors, legal)`. The arena asks it many deals at once.

    It draws from the softmax of the logits at `temperature`, and at 0 takes the best. With
    `simulations` it makes the move of `cardcore.search`, with the shipped policy for the playouts
    of a model that gives no values. A move depends on the seed and the view alone.
    The player pickles if the model does.
    """
    return ModelBot(model, temperature, simulations, seed)
