"""Distributions of final scores: exact ones, and tests that two of them agree."""

from collections import Counter

import numpy as np
from scipy import stats

from probing import probes

# The tests are seeded, but any change to the generator draws thousands of p-values anew.
LEAST_P = 1e-7
SAMPLES = 16_384


def exact_distribution(state):
    """The chance of each final score under uniform moves, by trying every move."""
    known = {}

    def visit():
        if state.is_over:
            return {state.scores(): 1.0}
        key = state.key()
        if key not in known:
            known[key] = chances = Counter()
            moves = state.legal_moves()
            for move in moves:
                state.play(move)
                for scores, chance in visit().items():
                    chances[scores] += chance / len(moves)
                state.undo()
        return known[key]

    return visit()


def assert_has_distribution(rows, chances):
    _, first, counts = np.unique(as_numbers(rows), return_index=True, return_counts=True)
    seen = dict(zip(map(tuple, rows[first].tolist()), counts, strict=True))
    assert seen.keys() <= chances.keys()
    observed = np.array([seen.get(scores, 0) for scores in chances])
    expected = len(rows) * np.array(list(chances.values()))
    assert observed[expected > 20].all()
    rare = expected < 10
    if rare.any():
        assert stats.poisson.sf(observed[rare].sum() - 1, expected[rare].sum()) > LEAST_P
    if (~rare).sum() > 1:
        chi_square = ((observed - expected)[~rare] ** 2 / expected[~rare]).sum()
        assert stats.chi2.sf(chi_square, (~rare).sum()) > LEAST_P


def as_numbers(rows):
    """One number for each different row."""
    return (rows.astype(np.int64) + 512) @ (1024 ** np.arange(rows.shape[1], dtype=np.int64))


def p_of_same_source(ours, theirs):
    """A chi-square test of two samples of one size. Rare values share a cell."""
    assert len(ours) == len(theirs)
    values, cells = np.unique(np.concatenate([ours, theirs]), return_inverse=True)
    table = np.array([np.bincount(half, minlength=len(values)) for half in np.split(cells, 2)])
    rare = table.sum(axis=0) < 20
    table = np.column_stack([table[:, ~rare], table[:, rare].sum(axis=1)])
    table = table[:, table.any(axis=0)]
    chi_square = ((table[0] - table[1]) ** 2 / table.sum(axis=0)).sum()
    return stats.chi2.sf(chi_square, max(table.shape[1] - 1, 1))


def least_p(ours, theirs):
    """Compare whole rows, and each seat's scores, where a small shift shows sooner."""
    pairs = [(as_numbers(ours), as_numbers(theirs)), *zip(ours.T, theirs.T, strict=True)]
    return min(p_of_same_source(*pair) for pair in pairs)


def by_mask_rules(states):
    return probes().play_each(states, 2, by_mask_rules=True)


def assert_follows_mask_rules(state, samples=SAMPLES):
    reference = by_mask_rules([state] * samples)
    assert least_p(state.playouts(samples, seed=1), reference) > LEAST_P, state.to_record()
