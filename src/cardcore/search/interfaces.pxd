# cython: language_level=3, cdivision=True
"""The three things that plug into a search, and the plainest of each.

A `WorldSource` says where worlds come from, a `Chooser` how a playout chooses, and an `Evaluator`
how a leaf is valued. They do not change while they are used, so threads can share them, each with
its own `Rng`. The one exception is the source of swapping.pxd. A view's sampler is a source, which
is why that struct is in belief/source.pxd.
"""

from libc.stdint cimport uint8_t

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet, count_moves, nth_move, pop_move
from cardcore.base.rng cimport Rng, random_below
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.network.features_vtable cimport Network

cdef struct Chooser:
    # Lists every legal move of an unfinished deal, ascending, with its chance. Returns how many.
    int (*move_probabilities)(
        const World* world, const Chooser* chooser, uint8_t* moves, float* chances
    ) noexcept nogil
    int (*choose)(const World* world, const Chooser* chooser, Rng* rng) noexcept nogil
    # Finishes the deal. After it only the position's scores and returns may be read.
    void (*play_out)(World* world, const Chooser* chooser, Rng* rng) noexcept nogil
    const Rules* rules
    const Network* network  # NULL for uniform play
    float temperature  # 1 for the chances as they are, and 0 for the best move alone

cdef struct Evaluator:
    # Writes each seat's expected return, and may play on in the world.
    void (*value)(World* world, const Evaluator* evaluator, Rng* rng, float* values) noexcept nogil
    const Chooser* chooser
    int horizon  # for one that stops short: how many moves it plays first


cdef inline int weigh_evenly(
    const World* world, const Chooser* chooser, uint8_t* moves, float* chances
) noexcept nogil:
    cdef MoveSet legal = chooser.rules.legal_moves(&world.position)
    cdef int count = count_moves(&legal)
    cdef int index
    for index in range(count):
        moves[index] = pop_move(&legal)
        chances[index] = <float>1 / count
    return count


cdef inline int choose_evenly(const World* world, const Chooser* chooser, Rng* rng) noexcept nogil:
    cdef MoveSet legal = chooser.rules.legal_moves(&world.position)
    return nth_move(&legal, random_below(rng, count_moves(&legal)))


cdef inline void play_out_evenly(World* world, const Chooser* chooser, Rng* rng) noexcept nogil:
    chooser.rules.play_out(&world.position, rng)


cdef inline Chooser uniform_chooser(const Rules* rules) noexcept nogil:
    cdef Chooser chooser
    chooser.move_probabilities = weigh_evenly
    chooser.choose = choose_evenly
    chooser.play_out = play_out_evenly
    chooser.rules = rules
    chooser.network = NULL
    chooser.temperature = 1
    return chooser


cdef inline void value_by_playout(
    World* world, const Evaluator* evaluator, Rng* rng, float* values
) noexcept nogil:
    cdef double returns[MAX_SEATS]
    cdef int seat
    evaluator.chooser.play_out(world, evaluator.chooser, rng)
    evaluator.chooser.rules.returns(&world.position, returns)
    for seat in range(world.position.turn.players):
        values[seat] = returns[seat]


cdef inline Evaluator playout_evaluator(const Chooser* chooser) noexcept nogil:
    return Evaluator(value_by_playout, chooser, 0)
