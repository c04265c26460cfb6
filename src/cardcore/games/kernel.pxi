"""The rules and tensors of each game behind function pointers."""

from libc.stdint cimport int8_t, uint64_t, uint8_t
from libc.string cimport memset

cimport cardcore.games.facts as public_facts
cimport cardcore.games.rules as rules
cimport cardcore.games.tensor as tensor
from cardcore.base.bits cimport Mask, has_bit
from cardcore.base.deck cimport Deal
from cardcore.base.interrupt cimport count_step
from cardcore.base.moveset cimport MoveSet, count_moves, pop_move
from cardcore.games.history cimport World
from cardcore.games.limits cimport check_limits
from cardcore.games.position cimport Position
from cardcore.games.vtable cimport Rules
from cardcore.parts.facts cimport PublicFacts

include "cardcore/base/inlining.pxi"

ctypedef Rules KernelVTable

cdef enum:
    ROOM_FOR_ANY_TENSOR = 2048


cdef void play(Position* position, int move, MoveSet* legal) noexcept nogil:
    rules.play(position, move)
    legal[0] = rules.legal_moves(position)


cdef void advance(Position* position, World* world, int move, MoveSet* legal) noexcept nogil:
    public_facts.play_with_facts(position, &world.facts, move)
    legal[0] = rules.legal_moves(position)


cdef void replay(
    Position* position, const Deal* deal, const uint8_t* moves, int count, uint8_t* seats
) noexcept nogil:
    # A local copy cannot overlap the byte arrays, so its fields can stay in registers.
    cdef Position current = position[0]
    cdef int index
    rules.start(&current, deal)
    for index in range(count):
        if seats != NULL:
            seats[index] = current.turn.player
        rules.play(&current, moves[index])
    position[0] = current


cdef void replay_with_facts(
    Position* position, PublicFacts* facts, const Deal* deal, const uint8_t* moves, int count
) noexcept nogil:
    cdef Position current = position[0]
    cdef PublicFacts gathered
    public_facts.replay_with_facts(&current, &gathered, deal, moves, count)
    position[0], facts[0] = current, gathered


cdef int replay_to_choice(
    Position* position, World* world, const uint8_t* moves, int least, int count, Mask seats,
    MoveSet* legal,
) noexcept nogil:
    cdef int index
    for index in range(count):
        if index >= least and has_bit(seats, position.turn.player):
            legal[0] = rules.legal_moves(position)
            if count_moves(legal) > 1:
                return index
        public_facts.play_with_facts(position, &world.facts, moves[index])
    return count


cdef int count_leaves(
    const Position* position, int depth, uint64_t* leaves, int* steps
) except -1 nogil:
    cdef MoveSet moves = rules.legal_moves(position)
    cdef Position child
    cdef int move
    count_step(steps)
    if depth == 0 or rules.is_over(position):
        leaves[0] += 1
    elif depth == 1:
        leaves[0] += count_moves(&moves)
    else:
        move = pop_move(&moves)
        while move >= 0:
            child = position[0]
            rules.play(&child, move)
            count_leaves(&child, depth - 1, leaves, steps)
            move = pop_move(&moves)
    return 0


cdef int perft(const Position* position, int depth, uint64_t* leaves) except -1 nogil:
    cdef int steps = 0
    leaves[0] = 0
    return count_leaves(position, depth, leaves, &steps)


cdef int tensor_size(const Position* options) noexcept nogil:
    """Measure a tensor, so that the layout is written down only once."""
    cdef int8_t scratch[ROOM_FOR_ANY_TENSOR]
    cdef Position position = options[0]
    cdef Deal deal
    cdef PublicFacts facts
    memset(&deal, 0, sizeof(deal))
    public_facts.start_with_facts(&position, &facts, &deal)
    return tensor.write_tensor(&position, &facts, &deal, 0, 0, scratch) - scratch


check_limits()
