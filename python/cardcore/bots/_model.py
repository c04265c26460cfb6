"""A player made of the user's own model."""

from typing import Any, SupportsIndex

from cardcore._basics.arguments import Model, Seed
from cardcore._basics.players import ResolvedPlayer
from cardcore._bindings import tree_search as _tree_search
from cardcore._bindings.arguments import read_int
from cardcore._bindings.threads import call_on_large_stack
from cardcore._bindings.view import View
from cardcore._learning.policy import Policy
from cardcore._model_search import Beliefs, Sampler, check_model, check_worlds
from cardcore.bots._bot import Bot


class ModelBot(Bot):
    """Plays by a model, with or without a search. `from_model` makes one."""

    name = "model"

    def __init__(
        self,
        model: Model | Policy,
        temperature: float,
        simulations: SupportsIndex,
        seed: Seed | None,
        beliefs: Beliefs | None = None,
        sampler: Sampler | None = None,
    ) -> None:
        check_model(model)
        check_worlds(beliefs, sampler)
        self._model, self._beliefs, self._sampler = model, beliefs, sampler
        self._temperature = _tree_search.checked_temperature(temperature)
        self._simulations = read_int(simulations, "simulations", 0, _tree_search.MOST_SIMULATIONS)
        super().__init__(seed)

    def __call__(self, view: View) -> int:
        """Return the model's move. A forced move takes no call of the model."""
        return self._moves_for([view])[0]

    def _cardcore_resolve(self, game: object) -> ResolvedPlayer:
        draws = self._temperature and not self._simulations
        softmax = (self._model, self._temperature) if draws else None
        return ResolvedPlayer(self, self._moves_for, is_batched=True, softmax=softmax)

    def _moves_for(self, views: list[View], streams: list[int] | None = None) -> list[int]:
        if streams is None or not (self._temperature or self._simulations):
            streams = [1] * len(views)  # so equal views get the same move, and share a row
        legal = [self._moves_of(view) for view in views]
        roots = list(zip(views, streams, strict=True))
        waiting = [*{root: None for root, moves in zip(roots, legal, strict=True) if moves[1:]}]
        chosen: dict[tuple[View, int], int] = {}
        while waiting:
            game = waiting[0][0].game
            room = _tree_search.most_roots(
                game, self._simulations, self._beliefs is not None, self._sampler is not None
            )
            plays_out = self._simulations and not isinstance(self._model, Policy)
            some, waiting = waiting[:room], waiting[room:]
            found, *_ = call_on_large_stack(
                _tree_search.search,
                [view for view, _ in some],
                self._model,
                self._simulations,
                self._seed,
                self._beliefs,
                self._sampler,
                1,
                Policy.default(game) if plays_out else None,
                self._temperature,
                [stream for _, stream in some],
            )
            chosen.update(zip(some, found.tolist(), strict=True))
        return [chosen.get(root, moves[0]) for root, moves in zip(roots, legal, strict=True)]

    def _settings(self) -> dict[str, Any]:
        given = {
            "model": self._model,
            "temperature": self._temperature,
            "simulations": self._simulations,
            "beliefs": self._beliefs,
            "sampler": self._sampler,
        }
        return {name: it for name, it in given.items() if it is not None} | super()._settings()


def from_model(
    model: Model | Policy,
    temperature: float = 0,
    simulations: SupportsIndex = 0,
    seed: Seed | None = None,
    *,
    beliefs: Beliefs | None = None,
    sampler: Sampler | None = None,
) -> ModelBot:
    """Return a player that moves by `model(tensors, legal)`. The arena asks it many deals at once.

    It draws from the softmax of the logits at `temperature`, and at 0 takes the best. With
    `simulations` it makes the move of `cardcore.search`, with the shipped policy for the playouts
    of a model that gives no values. `beliefs` and `sampler` are as there, and `model` may be a
    `Policy`. A move depends on the seed and the view alone, except that a `Batch` draws anew for
    each row. The player pickles if the model does.
    """
    return ModelBot(model, temperature, simulations, seed, beliefs, sampler)
