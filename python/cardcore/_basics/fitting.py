"""Finds the weights whose marginals come nearest to some chances.

Nearest is by relative entropy, the sum of `m * log(m / chance)` over the marginals `m`. Multiplying
each weight by `chance / m` is a step of mirror descent on that sum, and Anderson's mixing of the
last few steps speeds it up.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# What a chance of 0 counts as, so that there is an answer even if no world avoids them all.
LEAST_CHANCE = 1e-12
# The fit ends once a step moves no marginal by more.
TOLERANCE = 1e-8
MAX_STEPS = 300
MEMORY = 8
# Keeps each weight a normal float.
MAX_LOG = 340.0


class Marginals(Protocol):
    def __call__(self, *, weights: Floats | None = None) -> Floats: ...


class Trial(NamedTuple):
    """One value for each pile and card that is in doubt."""

    log_weights: Floats
    marginals: Floats
    shortfall: Floats  # log(chance / marginal)

    @property
    def distance(self) -> float:
        return -float(self.marginals @ self.shortfall)


class Fit:
    """`groups` numbers the sets of cards of which every world has as many in the piles."""

    def __init__(self, marginals: Marginals, chances: Floats, groups: NDArray[np.intp]) -> None:
        self.marginals = marginals
        self.even = marginals()
        self.in_doubt = (self.even > 0) & (self.even < 1)
        self.log_chances = np.log(np.maximum(chances[self.in_doubt], LEAST_CHANCE))
        piles, cards = np.nonzero(self.in_doubt)
        self.labels = [(label, np.bincount(label)[label]) for label in (groups[cards], piles)]

    def weights_from(self, log_weights: Floats) -> Floats:
        weights = np.ones(self.even.shape)
        weights[self.in_doubt] = np.exp(log_weights)
        return weights

    def trial_with(self, log_weights: Floats, marginals: Floats) -> Trial:
        in_doubt = marginals[self.in_doubt]
        return Trial(log_weights, in_doubt, self.log_chances - np.log(in_doubt + 1e-300))

    def try_out(self, log_weights: Floats) -> Trial:
        # Scaling a whole pile or group changes no marginal, and would drift without end.
        for label, size in self.labels:
            log_weights = log_weights - np.bincount(label, log_weights)[label] / size
        log_weights = log_weights.clip(-MAX_LOG, MAX_LOG)
        return self.trial_with(log_weights, self.marginals(weights=self.weights_from(log_weights)))

    def descend(self) -> Trial:
        best = self.trial_with(np.zeros_like(self.log_chances), self.even)
        earlier: list[Trial] = []
        rate = 1.0
        for _ in range(MAX_STEPS if self.in_doubt.any() else 0):
            trial = self.try_out(best.log_weights + rate * next_step(best, earlier))
            if np.abs(trial.marginals - best.marginals).max() < TOLERANCE:
                # A blend can stall short of the answer, so a plain step has the last word.
                if not earlier:
                    return trial
                earlier, rate = [], 1.0
            elif trial.distance < best.distance + 1e-13:
                best, earlier, rate = trial, [best, *earlier[: MEMORY - 1]], min(2 * rate, 1.0)
            elif earlier and rate < 0.2:
                earlier, rate = [], 0.5
            else:
                rate /= 4
        return best


def next_step(best: Trial, earlier: list[Trial]) -> Floats:
    """Go by way of the blend of the trials that would come nearest if all were linear."""
    if not earlier:
        return best.shortfall
    log_weights, marginals, shortfall = (np.array(earlier) - best).transpose(1, 0, 2)
    products = marginals @ shortfall.T
    scale = (np.abs(products.diagonal()) + 1e-100) ** -0.5
    wanted = -scale * (marginals @ best.shortfall)
    blend = scale * np.linalg.lstsq(products * np.outer(scale, scale), wanted, rcond=1e-10)[0]
    step: Floats = best.shortfall + blend @ (log_weights + shortfall)
    return step


def fit_weights(marginals: Marginals, chances: Floats, groups: NDArray[np.intp]) -> Floats:
    """Return the weights. One that bears on nothing is 1."""
    fit = Fit(marginals, chances, groups)
    best = fit.descend()
    # The worlds that these rule out are so rare that others are sure to be left.
    is_ruled_out = (chances[fit.in_doubt] == 0) & (best.marginals < 1e-6)
    return fit.weights_from(np.where(is_ruled_out, -np.inf, best.log_weights))
