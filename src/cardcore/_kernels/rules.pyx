"""The rules of each game behind function pointers, for the classes that Python sees."""

from libc.stdint cimport uint8_t, uint64_t

from cardcore.deck cimport Deal
from cardcore.interrupt cimport count_step
from cardcore.moveset cimport MoveSet, count_moves, pop_move
from cardcore.rules cimport generic
from cardcore.rules.generic cimport Position
from cardcore.table cimport Rules, set_call

ctypedef Rules KernelTable


cdef void play_and_list(Position* position, int move, MoveSet* legal) noexcept nogil:
    generic.play(position, move)
    legal[0] = generic.legal_moves(position)


cdef void replay(
    Position* position, const Deal* deal, const uint8_t* moves, int count, uint8_t* seats
) noexcept nogil:
    # A local copy cannot overlap the byte arrays, so its fields can stay in registers.
    cdef Position current = position[0]
    cdef int index
    generic.start(&current, deal)
    for index in range(count):
        if seats != NULL:
            seats[index] = current.turn.player
        generic.play(&current, moves[index])
    position[0] = current


cdef int count_leaves(
    const Position* position, int depth, uint64_t* leaves, int* steps
) except -1 nogil:
    cdef MoveSet moves = generic.legal_moves(position)
    cdef Position child
    cdef int move
    count_step(steps)
    if depth == 0 or generic.is_over(position):
        leaves[0] += 1
    elif depth == 1:
        leaves[0] += count_moves(&moves)
    else:
        move = pop_move(&moves)
        while move >= 0:
            child = position[0]
            generic.play(&child, move)
            count_leaves(&child, depth - 1, leaves, steps)
            move = pop_move(&moves)
    return 0


cdef int perft(const Position* position, int depth, uint64_t* leaves) except -1 nogil:
    cdef int steps = 0
    leaves[0] = 0
    return count_leaves(position, depth, leaves, &steps)


cdef void fill_table(Position* game, Rules* table) noexcept:
    set_call(&table.configure, <void*>generic.configure[Position])
    set_call(&table.shape, <void*>generic.shape[Position])
    set_call(&table.shuffle, <void*>generic.shuffle[Position])
    set_call(&table.pile, <void*>generic.pile[Position])
    set_call(&table.legal_moves, <void*>generic.legal_moves[Position])
    set_call(&table.distinct_moves, <void*>generic.distinct_moves[Position])
    set_call(&table.refusal, <void*>generic.refusal[Position])
    set_call(&table.scores, <void*>generic.scores[Position])
    set_call(&table.returns, <void*>generic.returns[Position])
    set_call(&table.key, <void*>generic.key[Position])
    set_call(&table.play, <void*>play_and_list[Position])
    set_call(&table.replay, <void*>replay[Position])
    set_call(&table.perft, <void*>perft[Position])


include "each_game.pxi"
