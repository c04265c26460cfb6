"""The private methods by which a player can do more than answer one view.

A class lists those that it offers in `_cardcore_extras`, so that no namesake is taken for one.

- `_moves_for(views)` returns a move for each of many views.
- `_draws_for(views, streams)` does so with other random numbers for each stream, a 64-bit int.
- `_policy_for(game)` returns the policy whose best move the player always makes, or None.
- `_uniform_seed()` returns the seed of a player that always chooses uniformly at random.
- `_rest(seconds)` gives up the player's processes, unless it is called again within that time.
- `_extra(name)` returns one of the above, or None, for a player that stands in for another.
"""

from collections.abc import Callable
from typing import Any


def extra_of(player: object, name: str) -> Callable[..., Any] | None:
    """A wrapper or a subclass with its own `__call__` has none: they would bypass that."""
    for kind in type(player).__mro__:
        offered = vars(kind).get("_cardcore_extras", ())
        if name in offered:
            method: Callable[..., Any] = getattr(player, name)
            return method
        if "_extra" in offered:
            found: Callable[..., Any] | None = player._extra(name)  # type: ignore[attr-defined]
            return found
        if "__call__" in vars(kind):
            break
    return None
