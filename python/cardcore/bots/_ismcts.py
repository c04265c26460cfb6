"""Information-set Monte Carlo tree search."""

from typing import Any, SupportsIndex

from cardcore._basics.seeds import Seed
from cardcore._cpu import load_kernel
from cardcore._view import View
from cardcore.bots._search import Estimate, SearchBot
from cardcore.cpython._arguments import read_int
from cardcore.cpython.amounts import read_amount

_kernel = load_kernel("ismcts")

DEFAULT_MEGABYTES = 32


class IsmctsBot(SearchBot):
    """Grows one tree over many sampled worlds, in which each seat plays for its own return.

    Give `simulations` or `seconds` for each move. With `simulations`, the move depends on the seed
    and the view alone. `exploration` is the UCB constant in points, by default one that suits the
    game. The tree stops growing at `megabytes`, and the search goes on within it.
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
    ) -> None:
        constant = None if exploration is None else read_amount(exploration, "exploration", 10**6)
        size = read_int(megabytes, "megabytes", 1, 2**16)
        super().__init__(seed, simulations=simulations, seconds=seconds)
        self._exploration, self._megabytes = constant, size

    def _search(self, view: View) -> dict[int, Estimate]:
        exploration = self._exploration or view.game._exploration
        found, _ = _kernel.search(
            view, self._seed, *self._limits(), exploration, self._megabytes << 20
        )
        return {move: Estimate(*pair) for move, pair in found.items()}

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self._exploration is not None:
            settings["exploration"] = self._exploration
        if self._megabytes != DEFAULT_MEGABYTES:
            settings["megabytes"] = self._megabytes
        return settings
