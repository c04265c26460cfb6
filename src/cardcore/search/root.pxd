# cython: language_level=3, cdivision=True
"""One search for a view's move: what the bots' kernels start from, and what they find."""

from libc.stdint cimport int64_t

cimport cardcore.games.rules as rules
from cardcore._view cimport View, draw_world, sampler_of
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves
from cardcore.base.rng cimport FOR_SEARCH, Rng, seed_rng
from cardcore.belief.sampler cimport Sampler
from cardcore.cpython._arguments cimport read_int, read_seed
from cardcore.games.position cimport AnyPosition, Position, TrickGamePosition
from cardcore.search.budget cimport Budget, start_budget

cdef extern from *:
    # Sums of values, and budgets times small factors, fit 64 bits with room to spare.
    const int64_t MOST_SIMULATIONS "1000000000000LL"
    const int64_t MOST_NANOSECONDS "1000000000000000LL"

cdef struct Root:
    const Sampler* sampler
    Rng rng
    Budget budget
    int seat
    # By move: the simulations that began with it, and the sum of the seat's values in them.
    int64_t visits[MAX_MOVES]
    int64_t totals[MAX_MOVES]


cdef inline int open_root(
    Root* root, View view, object seed, object simulations, object nanoseconds
) except -1:
    cdef int move
    root.budget = start_budget(
        read_int(simulations, "simulations", 1, MOST_SIMULATIONS),
        read_int(nanoseconds, "nanoseconds", 0, MOST_NANOSECONDS),
    )
    if count_moves(&view.so_far.legal) == 0:
        raise ValueError("the view has no move to search for")
    seed_rng(&root.rng, read_seed(seed), FOR_SEARCH, view.key())
    root.sampler = sampler_of(view)
    root.seat = view.info.seat
    for move in range(MAX_MOVES):
        root.visits[move] = 0
        root.totals[move] = 0
    return 0


cdef inline dict findings(const Root* root, int players):
    """For each move that was tried, its simulations and the seat's mean return in them."""
    cdef dict found = {}
    cdef int64_t visits
    cdef int move
    for move in range(MAX_MOVES):
        visits = root.visits[move]
        if visits:
            found[move] = visits, <double>root.totals[move] / (players * visits)
    return found


cdef inline MoveSet first_moves(const Position* game, Root* root) noexcept nogil:
    """The seat's legal moves, less those that are the same as another in every world."""
    cdef AnyPosition world
    cdef Position* position = <Position*>&world
    cdef int other = root.seat == 0
    draw_world(root.sampler, &root.rng, &world)
    if Position in TrickGamePosition:
        # In another world a face-down card may be in play, and part two cards that touch here.
        position.tricks.hands[other] |= position.tricks.face_down
    return rules.distinct_moves(position)
