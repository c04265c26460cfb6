"""Information-set Monte Carlo tree search."""

from typing import Any, SupportsIndex

from cardcore._basics.arguments import Seed, read_amount
from cardcore._bindings import tree_bot as _tree_bot
from cardcore._bindings.arguments import read_int
from cardcore._bindings.view import View
from cardcore.bots._policy import PolicyOption
from cardcore.bots._search import Beliefs, Estimate, SearchBot

DEFAULT_MEGABYTES = 32


class IsmctsBot(SearchBot):
    """Grows one tree over many sampled worlds, in which each seat plays for its own return.

    Give `simulations` or `seconds` for each move. With `simulations`, the move depends on the seed
    and the view alone. `policy` gives the priors and makes the playouts' moves, and `beliefs`
    weighs the worlds. `exploration` is the PUCT constant in points, by default half the range of
    the returns seen. The tree stops growing at `megabytes`, and the search goes on within it.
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
    ) -> None:
        constant = None if exploration is None else read_amount(exploration, "exploration", 10**6)
        size = read_int(megabytes, "megabytes", 1, 2**16)
        super().__init__(
            seed, simulations=simulations, seconds=seconds, policy=policy, beliefs=beliefs
        )
        self._exploration, self._megabytes = constant, size

    def _search(self, view: View) -> dict[int, Estimate]:
        found, _ = _tree_bot.search(
            view,
            self._seed,
            *self._limits(),
            self._exploration or 0,
            self._megabytes << 20,
            self._playout_policy(view.game),
            self._beliefs,
        )
        return {move: Estimate(*pair) for move, pair in found.items()}

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self._exploration is not None:
            settings["exploration"] = self._exploration
        if self._megabytes != DEFAULT_MEGABYTES:
            settings["megabytes"] = self._megabytes
        return settings
