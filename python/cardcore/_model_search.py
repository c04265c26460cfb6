"""Tree search with the user's own model."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._basics.arguments import Model, Seed, is_list
from cardcore._bindings import tree_search as _tree_search
from cardcore._bindings.arguments import read_int
from cardcore._bindings.batch import Batch
from cardcore._bindings.view import View
from cardcore._learning.policy import Policy
from cardcore.errors import quote


class SearchResult(NamedTuple):
    """What `search` found, with a row for each root and, after `moves`, a column for each move.

    `moves` are the moves to make. `visits` counts the simulations that began with a move, and
    `move_values` is the root seat's mean return in them, or NaN if there were none. `targets` is
    the improved policy, to train on: each row adds up to 1.
    """

    moves: NDArray[np.int64]
    visits: NDArray[np.int64]
    move_values: NDArray[np.float64]
    targets: NDArray[np.float64]


def search(
    roots: Iterable[View] | Batch,
    model: Model,
    simulations: SupportsIndex,
    seed: Seed | None = None,
    beliefs: Callable[[View], ArrayLike] | None = None,
    threads: SupportsIndex = 1,
    *,
    policy: Policy | Model | None = None,
    temperature: float = 0,
) -> SearchResult:
    """Search from each root over sampled worlds, and call the model on whole batches of positions.

    `roots` are views whose seats are to move, or a `Batch`, for its movers' views.
    `model(tensors, legal)` returns logits, or logits and each seat's value. If it gives no values,
    leaves are played out by `policy`. `beliefs(view)` gives weights for a root's worlds.
    `temperature` scales the Gumbel noise at the roots: 0 is for play, and 1 for self-play.
    """
    views = roots._views() if isinstance(roots, Batch) else roots
    if not is_list(views):
        raise TypeError(f"roots must be a list of views or a Batch, not {quote(roots)}")
    budget = read_int(simulations, "simulations", 1, _tree_search.MOST_SIMULATIONS)
    return SearchResult(
        *_tree_search.search(views, model, budget, seed, beliefs, threads, policy, temperature)
    )
