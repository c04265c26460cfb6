"""Plays each move out in the same sampled worlds, and drops the worse moves as it goes."""

cimport cardcore.search.playing.generic as playing
from cardcore._view cimport View, draw_world
from cardcore.moveset cimport MAX_MOVES, MoveSet, count_moves, pop_move
from cardcore.rng cimport FOR_PLAYOUTS, Rng, random_word, seed_rng
from cardcore.rules cimport generic as rules
from cardcore.rules.generic cimport AnyPosition, Position
from cardcore.rules.turn cimport KIND_HEARTS, KIND_JINX, KIND_QUINTO
from cardcore.search.budget cimport count_simulation, has_spent
from cardcore.search.inquiry cimport Inquiry, findings, first_moves, open_inquiry
from cardcore.search.values cimport final_value

cdef enum:
    STAGES = 4


cdef int try_in_one_world(
    const Position* game, Inquiry* inquiry, const int* moves, int count
) except -1 nogil:
    """The moves share their random numbers too, so that luck cancels out between them."""
    cdef AnyPosition world
    cdef Position position
    cdef Rng shared, rng
    cdef int index
    draw_world(inquiry.sampler, &inquiry.rng, &world)
    seed_rng(&shared, random_word(&inquiry.rng), FOR_PLAYOUTS, 0)
    for index in range(count):
        position = (<Position*>&world)[0]
        rng = shared
        rules.play(&position, moves[index])
        playing.play_on(&position, &rng)
        inquiry.totals[moves[index]] += final_value(&position, inquiry.seat)
        inquiry.visits[moves[index]] += 1
        count_simulation(&inquiry.budget)
    return 0


cdef void sort_best_first(const Inquiry* inquiry, int* moves, int count) noexcept nogil:
    cdef int index, place, move
    for index in range(1, count):
        move, place = moves[index], index
        while place and inquiry.totals[moves[place - 1]] < inquiry.totals[move]:
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = move


cdef int compare_moves(const Position* game, Inquiry* inquiry) except -1 nogil:
    cdef MoveSet distinct = first_moves(game, inquiry)
    cdef int moves[MAX_MOVES]
    cdef int count = count_moves(&distinct)
    cdef int index, stage
    for index in range(count):
        moves[index] = pop_move(&distinct)
    try_in_one_world(game, inquiry, moves, count)
    for stage in range(1, STAGES + 1):
        while not has_spent(&inquiry.budget, stage, STAGES):
            try_in_one_world(game, inquiry, moves, count)
        sort_best_first(inquiry, moves, count)
        count = min(count, count // 2 + 1)
    return 0


def search(View view not None, seed, simulations, nanoseconds):
    """Return a dict from each move tried to its playouts and their mean return."""
    cdef const AnyPosition* game = &view.course.position
    cdef Inquiry inquiry
    open_inquiry(&inquiry, view, seed, simulations, nanoseconds)
    with nogil:
        if game.turn.kind == KIND_HEARTS:
            compare_moves(&game.hearts, &inquiry)
        elif game.turn.kind == KIND_JINX:
            compare_moves(&game.jinx, &inquiry)
        elif game.turn.kind == KIND_QUINTO:
            compare_moves(&game.quinto, &inquiry)
        else:
            compare_moves(&game.four_a_four, &inquiry)
    return findings(&inquiry, game.turn.players)
