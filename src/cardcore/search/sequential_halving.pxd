# cython: language_level=3, cdivision=True
"""How a root spends few simulations: Gumbel's top moves, and sequential halving among them.

After Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel". A
move's score is its logit, its noise and its *lift*, which is what the simulations say for it.
Values are noisy here, so a lift is in their standard deviations, and compares only moves that were
tried in the same worlds.
"""

from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int64_t, uint8_t

from cardcore.base.bits cimport highest_bit
from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport FOR_PLAYOUTS, Rng, random_word, seed_rng
from cardcore.search.tree cimport Edge, Tree, deviation_of, edges_of, mean_of

cdef extern from *:
    # In logits, for each standard deviation of value and each visit.
    const double LIFT_PER_VISIT "0.1"

cdef enum:
    FREE_VISITS = 20  # a lift is weighed as if there were so many more
    SIMULATIONS_PER_CANDIDATE = 4

cdef struct Halving:
    Tree* tree
    int64_t budget
    int64_t turn, turns  # in this round
    int num_left
    uint8_t order[MAX_MOVES]  # the root's edges; those that are left come first, from the best
    double noisy_logits[MAX_MOVES]
    double lifts[MAX_MOVES]


cdef inline double gumbel(Rng* rng) noexcept nogil:
    return -log(-log(((random_word(rng) >> 12) + 0.5) / 2.0 ** 52))


cdef inline double score_of(const Halving* halving, int edge) noexcept nogil:
    return halving.noisy_logits[edge] + halving.lifts[edge]


cdef inline void sort_by_score(Halving* halving) noexcept nogil:
    cdef int index, place, edge
    for index in range(1, halving.num_left):
        edge = halving.order[index]
        place = index
        while place and score_of(halving, halving.order[place - 1]) < score_of(halving, edge):
            halving.order[place] = halving.order[place - 1]
            place -= 1
        halving.order[place] = edge


cdef inline void begin_round(Halving* halving) noexcept nogil:
    """Share what is left evenly among the rounds to come."""
    cdef int64_t left = halving.budget - halving.tree.simulations
    cdef int rounds = 1 + highest_bit((halving.num_left - 1) | 1)
    cdef int64_t each = max(1, left // (rounds * halving.num_left))
    halving.turn = 0
    halving.turns = left if rounds == 1 else min(left, each * halving.num_left)


cdef inline void begin_halving(
    Halving* halving, Tree* tree, int64_t budget, double temperature
) noexcept nogil:
    """With no budget the choice is a draw from the softmax at that temperature."""
    cdef const Edge* edges = edges_of(tree.root)
    cdef int possible = 0
    cdef Rng rng
    cdef int index
    # If not all of some equal moves can be tried, the lowest have no better claim than the rest.
    cdef double noise = min(max(temperature, 1e-9 if budget else 0), 1e9)
    seed_rng(&rng, tree.seed, FOR_PLAYOUTS, 0)
    for index in range(tree.root.count):
        halving.order[index] = index
        halving.lifts[index] = 0
        halving.noisy_logits[index] = -INFINITY
        if edges[index].prior > 0:
            halving.noisy_logits[index] = log(edges[index].prior) + noise * gumbel(&rng)
            possible += 1
    halving.tree, halving.budget, halving.num_left = tree, budget, tree.root.count
    sort_by_score(halving)
    halving.num_left = min(possible, max(1 + (budget > 1), budget // SIMULATIONS_PER_CANDIDATE))
    begin_round(halving)


cdef inline void end_round(Halving* halving) noexcept nogil:
    """Judge the moves that are left against each other. Together they keep the lift they had."""
    cdef const Edge* edges = edges_of(halving.tree.root)
    cdef double weights = 0
    cdef double value = 0
    cdef double lift = 0
    cdef double scale = LIFT_PER_VISIT * (FREE_VISITS + edges[halving.order[0]].visits)
    cdef int index, edge
    scale /= deviation_of(halving.tree) + 1e-6
    for index in range(halving.num_left):
        edge = halving.order[index]
        weights += edges[edge].prior
        value += edges[edge].prior * mean_of(&edges[edge])
        lift += edges[edge].prior * halving.lifts[edge]
    for index in range(halving.num_left):
        edge = halving.order[index]
        halving.lifts[edge] = lift / weights + scale * (mean_of(&edges[edge]) - value / weights)
    sort_by_score(halving)
    halving.num_left = (halving.num_left + 1) // 2


cdef inline Edge* next_edge(Halving* halving) noexcept nogil:
    """For the next simulation, once the last is backed up. NULL, once, when the budget is spent."""
    if halving.turns and halving.turn == halving.turns:
        end_round(halving)
        begin_round(halving)
    if halving.turns == 0:
        return NULL
    halving.turn += 1
    return edges_of(halving.tree.root) + halving.order[(halving.turn - 1) % halving.num_left]


cdef inline int chosen_move(const Halving* halving) noexcept nogil:
    return edges_of(halving.tree.root)[halving.order[0]].move


cdef inline void write_targets(const Halving* halving, double* by_move) noexcept nogil:
    """The softmax of logits and lifts. The entries of illegal moves are left alone."""
    cdef const Edge* edges = edges_of(halving.tree.root)
    cdef double top = -INFINITY
    cdef double total = 0
    cdef int index
    for index in range(halving.tree.root.count):
        by_move[edges[index].move] = log(edges[index].prior) + halving.lifts[index]
        top = max(top, by_move[edges[index].move])
    for index in range(halving.tree.root.count):
        by_move[edges[index].move] = exp(by_move[edges[index].move] - top)
        total += by_move[edges[index].move]
    for index in range(halving.tree.root.count):
        by_move[edges[index].move] /= total
