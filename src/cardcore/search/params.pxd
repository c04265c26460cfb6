# cython: language_level=3, cdivision=True
"""Every parameter of the tree search, with the values of `cardcore.search` and of `ismcts`."""

from libc.stdint cimport int64_t

cdef enum RootRule:
    GUMBEL
    PUCT

cdef struct SearchParams:
    RootRule root_rule
    # The search limits. With a deadline of 0 the clock plays no part, so a search repeats exactly.
    int64_t simulations
    int64_t deadline
    # A root that hides nothing is searched exhaustively if its game tree has no more leaves.
    int64_t exhaustive_leaves
    # A tree runs a wave of simulations together: as many as it has finished, within these bounds.
    int least_wave, most_wave
    bint uses_values  # of the model or critic. Otherwise all leaves are played out
    bint merges_touching  # moves that are the same in every world share an edge

    double exploration  # the PUCT constant in points, or 0 for this share of the values' range:
    double exploration_by_range
    double prior_noise  # the share of each prior that is spread evenly

    # For GUMBEL. sigma(q) = c_scale * (c_visit + visits) * q, with q in standard deviations.
    double temperature  # scales the Gumbel noise
    double c_scale, c_visit
    double c_visit_of_policy  # a `Policy` is seldom wrong, so a few visits must not overrule it
    int simulations_per_candidate

    # For PUCT.
    double forced_visits  # of n simulations, each move of the root gets this times sqrt(n)
    double pseudo_count  # the prior weighs as much as so many visits
    double prior_penalty  # in standard deviations of value, for each nat of prior


cdef inline SearchParams default_params(RootRule root_rule, int64_t simulations) noexcept nogil:
    # Halving is quick to end a round, so a wave is a small part of the budget.
    cdef int wave = min(max(simulations // 8, 2), 128)
    return SearchParams(
        root_rule=root_rule,
        simulations=simulations,
        deadline=0,
        exhaustive_leaves=min(4 * simulations, 1 << 23),
        least_wave=wave if root_rule == GUMBEL else 8,
        most_wave=max(1, min(simulations, wave if root_rule == GUMBEL else 128)),
        uses_values=root_rule == GUMBEL,
        merges_touching=root_rule == PUCT,
        exploration=0,
        exploration_by_range=0.5,
        prior_noise=0.1,
        temperature=0,
        c_scale=0.1,
        c_visit=20,
        c_visit_of_policy=0,
        simulations_per_candidate=4,
        forced_visits=1.0 / 3,
        pseudo_count=100,
        prior_penalty=0.1,
    )
