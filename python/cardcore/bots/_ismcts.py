"""Information-set Monte Carlo tree search."""

import math
from typing import Any, SupportsIndex

from cardcore._basics.arguments import MAX_COUNT, Seed, read_amount
from cardcore._bindings import tree_search as _tree_search
from cardcore._bindings.arguments import read_int
from cardcore._bindings.view import View
from cardcore._learning.policy import Policy
from cardcore._model_search import Beliefs, Sampler
from cardcore.bots._policy import PolicyOption
from cardcore.bots._search import Estimate, SearchBot

DEFAULT_MEGABYTES = 32


class IsmctsBot(SearchBot):
    """Grows one tree over many sampled worlds, in which each seat plays for its own return.

    Give `simulations` or `seconds` for each move. With `simulations`, the move depends on the seed
    and the view alone. `policy` gives the priors and makes the playouts' moves. `beliefs` weighs
    the worlds, or `sampler` gives them. `exploration` is the PUCT constant in points, by default
    half the range of the returns seen. The tree stops growing at `megabytes`, and the search goes
    on within it.
    """

    name = "ismcts"

    def __init__(
        self,
        seed: Seed | None = None,
        *,
        simulations: SupportsIndex | None = None,
        seconds: float | None = None,
        exploration: float | None = None,
        megabytes: SupportsIndex = DEFAULT_MEGABYTES,
        policy: PolicyOption = None,
        beliefs: Beliefs | None = None,
        sampler: Sampler | None = None,
    ) -> None:
        constant = None if exploration is None else read_amount(exploration, "exploration", 10**6)
        size = read_int(megabytes, "megabytes", 1, 2**16)
        super().__init__(
            seed,
            simulations=simulations,
            seconds=seconds,
            policy=policy,
            beliefs=beliefs,
            sampler=sampler,
        )
        self._exploration, self._megabytes = constant, size

    def _search(self, view: View) -> dict[int, Estimate]:
        found, _ = _tree_search.ismcts(
            view,
            self._seed,
            self._simulations or MAX_COUNT,
            math.ceil((self._seconds or 0) * 1e9),
            self._exploration or 0,
            self._megabytes << 20,
            Policy.default(view.game) if self._policy is None else self._policy,
            self._beliefs,
            self._sampler,
        )
        return {move: Estimate(*pair) for move, pair in found.items()}

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self._exploration is not None:
            settings["exploration"] = self._exploration
        if self._megabytes != DEFAULT_MEGABYTES:
            settings["megabytes"] = self._megabytes
        return settings
