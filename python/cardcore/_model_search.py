"""Tree search with the user's own model."""

from collections.abc import Callable, Iterable, Sized
from typing import Literal, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._basics.arguments import Model, Seed, is_list
from cardcore._bindings import tree_search as _tree_search
from cardcore._bindings.arguments import read_int
from cardcore._bindings.batch import Batch
from cardcore._bindings.threads import call_on_large_stack
from cardcore._bindings.view import View
from cardcore._learning.policy import Policy
from cardcore.errors import quote

Beliefs = Callable[[View], ArrayLike]
Sampler = Callable[[View, int, int], Batch | ArrayLike]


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
    model: Model | Policy,
    simulations: SupportsIndex,
    seed: Seed | None = None,
    beliefs: Beliefs | None = None,
    threads: SupportsIndex = 1,
    *,
    policy: Policy | Model | Literal["uniform"] | None = None,
    temperature: float = 0,
    sampler: Sampler | None = None,
) -> SearchResult:
    """Search from each root over sampled worlds, and call the model on whole batches of positions.

    `roots` are views whose seats are to move, or a `Batch`, for its movers' views.
    `model(tensors, legal)` returns logits, or logits and each seat's value. If it gives no values,
    leaves are played out by `policy`. `model` may also be a `Policy`, with its critic for values.
    `beliefs(view)` gives weights for a root's worlds, or `sampler(view, n, seed)` the worlds.
    `temperature` scales the Gumbel noise at the roots: 0 is for play, and 1 for self-play.
    """
    budget = read_int(simulations, "simulations", 1, _tree_search.MOST_SIMULATIONS)
    check_model(model)
    check_worlds(beliefs, sampler)
    needs = budget, beliefs is not None, sampler is not None
    if isinstance(roots, Batch):
        _tree_search.check_room(roots.game, len(roots), *needs)
        views = roots._views()
    elif is_list(roots):
        views = _listed(roots, needs)
    else:
        raise TypeError(f"roots must be a list of views or a Batch, not {quote(roots)}")
    settings = budget, seed, beliefs, sampler, threads, policy, temperature
    return SearchResult(*call_on_large_stack(_tree_search.search, views, model, *settings))


def check_model(model: object) -> None:
    """A `Policy` is callable too."""
    if not callable(model):
        raise TypeError(
            "model must be a callable model(tensors, legal) or a cardcore.Policy, "
            f"not {quote(model)}"
        )


def check_worlds(beliefs: object, sampler: object) -> None:
    """Check the two arguments that say where a search's worlds come from."""
    if beliefs is not None and not callable(beliefs):
        raise TypeError(f"beliefs must be a callable from a View to weights, not {quote(beliefs)}")
    if sampler is not None and not callable(sampler):
        raise TypeError(
            f"sampler must be a callable (view, n, seed) that gives worlds, not {quote(sampler)}"
        )
    if sampler is not None and beliefs is not None:
        raise ValueError("give either beliefs or a sampler for the worlds, not both")


def _listed(roots: Iterable[View], needs: tuple[int, bool, bool]) -> list[View]:
    """Stop at the first root that is no view, or that the search has no room for."""
    views: list[View] = []
    for view in roots:
        views.append(view)
        if not isinstance(view, View):
            break
        if len(views) == 1:
            room = _tree_search.most_roots(view.game, *needs)
        if len(views) > room:
            count = len(roots) if isinstance(roots, Sized) else len(views)
            _tree_search.check_room(views[0].game, count, *needs)
    return views
