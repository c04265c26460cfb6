"""The one kind of player that batches and the arena seat."""

from collections.abc import Callable
from typing import Any, NamedTuple


class ResolvedPlayer(NamedTuple):
    """A callable from a view to a move, and the quicker ways to its moves in one game."""

    call: Callable[..., Any]
    # `choose(views, streams)` returns a move for each view, with other random numbers for each
    # stream, a 64-bit int.
    choose: Callable[..., list[Any]] | None = None
    # Many views at once cost less. Then `choose(views)` returns the moves of `call`.
    is_batched: bool = False
    policy: Any = None  # the `Policy` whose best move it always makes
    uniform_seed: int | None = None  # if it always chooses uniformly at random
    # A model and a temperature above 0, if it draws its moves from that softmax.
    softmax: tuple[Any, float] | None = None
    # `release(seconds)` gives up its processes, unless it is called again within that time.
    release: Callable[[float], None] | None = None

    @property
    def is_native(self) -> bool:
        """Whether the engine makes its moves without calling Python."""
        return self.policy is not None or self.uniform_seed is not None


def resolve(player: Any, game: object) -> ResolvedPlayer:
    """Use `_cardcore_resolve`, unless that would bypass the `__call__` of a subclass."""
    for kind in type(player).__mro__:
        if "_cardcore_resolve" in vars(kind):
            resolved: ResolvedPlayer = player._cardcore_resolve(game)
            return resolved._replace(call=player)
        if "__call__" in vars(kind):
            break
    return ResolvedPlayer(player)


def name_of(player: object) -> str:
    names = (getattr(player, attribute, None) for attribute in ("name", "__name__"))
    return next((name for name in names if isinstance(name, str)), type(player).__name__)
