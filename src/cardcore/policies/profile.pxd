# cython: language_level=3, cdivision=True
"""A policy for each seat, evaluated on many worlds at once.

A seat's policy is a network, the user's model or uniform play. Playouts, likelihoods and the tree
are written once over this interface. A model that fails marks the profile as failed and is then
replaced by uniform play, so callers need no error path: their owner raises the error afterwards.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport malloc

from cardcore.base.bits cimport Mask, bit, has_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet, count_moves, pop_move
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.network.features_vtable cimport Network
from cardcore.network.vtable cimport Learning
from cardcore.policies.priors cimport Priors

cdef enum:
    # A network is given so many worlds at a time.
    NETWORK_BLOCK = 64

# An evaluation request: one unfinished world, which a policy sees only as its mover does.
cdef struct Request:
    const World* world
    MoveSet legal
    int64_t owner  # the caller's own number for it, which an error names
    # The answer.
    Priors priors
    bint has_values  # only a model gives them here
    float values[MAX_SEATS]  # by absolute seat

# Answers the requests whose movers are among `seats`. False if the model failed.
ctypedef bint (*ModelCall)(void* model, Request* requests, int count, Mask seats) noexcept nogil

# A seat with neither a network nor a model plays uniformly.
cdef struct Profile:
    const Rules* rules
    const Learning* learning
    const Network* networks[MAX_SEATS]
    void* models[MAX_SEATS]
    ModelCall call_model  # NULL if no seat has a model
    int players
    bint has_failed  # by a model, or for want of memory


cdef inline void* scratch(Profile* profile, size_t count, size_t size) noexcept nogil:
    """Memory for the caller to free, or NULL once the profile has failed."""
    cdef void* memory = NULL if profile.has_failed else malloc(max(count * size, <size_t>1))
    if memory == NULL:
        profile.has_failed = True
    return memory


cdef inline int mover_of(const Request* request) noexcept nogil:
    return request.world.position.turn.player


cdef inline Mask seats_like(const Profile* profile, int seat) noexcept nogil:
    """The seats that share this one's policy."""
    cdef Mask seats = 0
    cdef int other
    for other in range(profile.players):
        if profile.networks[other] == profile.networks[seat]:
            if profile.models[other] == profile.models[seat]:
                seats |= bit(other)
    return seats


cdef inline void answer_uniformly(Request* requests, int count, Mask seats) noexcept nogil:
    cdef Request* request
    cdef MoveSet legal
    cdef int row, index
    for row in range(count):
        request = &requests[row]
        if has_bit(seats, mover_of(request)):
            legal = request.legal
            request.has_values = False
            request.priors.count = count_moves(&legal)
            for index in range(request.priors.count):
                request.priors.moves[index] = pop_move(&legal)
                request.priors.chances[index] = <float>1 / request.priors.count


cdef inline void answer_by_network(
    const Learning* learning, const Network* network, Request* requests, int count, Mask seats
) noexcept nogil:
    cdef const World* worlds[NETWORK_BLOCK]
    cdef Priors* priors[NETWORK_BLOCK]
    cdef int size = 0
    cdef int row
    for row in range(count):
        if has_bit(seats, mover_of(&requests[row])):
            requests[row].has_values = False
            worlds[size], priors[size] = requests[row].world, &requests[row].priors
            size += 1
        if size == NETWORK_BLOCK or (size and row + 1 == count):
            learning.probabilities(network, worlds, size, priors)
            size = 0


cdef inline void evaluate(Profile* profile, Request* requests, int count) noexcept nogil:
    """Answer each request by its mover's policy, with one call of each model."""
    cdef Mask answered = 0
    cdef Mask seats
    cdef int seat
    for seat in range(profile.players):
        if has_bit(answered, seat):
            continue
        seats = seats_like(profile, seat)
        answered |= seats
        if profile.networks[seat] != NULL:
            answer_by_network(profile.learning, profile.networks[seat], requests, count, seats)
        elif profile.models[seat] == NULL or profile.has_failed:
            answer_uniformly(requests, count, seats)
        elif not profile.call_model(profile.models[seat], requests, count, seats):
            profile.has_failed = True
            answer_uniformly(requests, count, seats)
