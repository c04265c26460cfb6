"""The loops over a batch's rows. Each takes its `Rows` as a pointer to the options in it."""

from libc.stdint cimport INT64_MAX, int8_t, int64_t, uint64_t
from libc.string cimport memset

from cardcore.cpython._public_state cimport Course
from cardcore.bits cimport Mask
from cardcore.moveset cimport MoveSet
from cardcore.observe.fields cimport put_plane
from cardcore.observe.tensor cimport write_tensor
from cardcore.observe.trail cimport play_with_trail, replay_with_trail, start_trail
from cardcore.rng cimport FOR_BATCH, Rng, hash_in, scramble, seed_rng
from cardcore.rows cimport Row, RowJobs, Rows
from cardcore.rules cimport generic
from cardcore.rules.generic cimport Position, TrickGamePosition
from cardcore.table cimport set_call

ctypedef RowJobs KernelTable


cdef void deal_row(const Position* options, uint64_t index, uint64_t number) noexcept nogil:
    """The shuffle depends on the seed, the row and the number alone, so no generator is kept."""
    cdef const Rows* batch = <const Rows*>options
    cdef Row* row = &batch.rows[index]
    cdef Position* position = <Position*>&row.course.position
    cdef Rng rng
    row.course.position = batch.options
    row.course.length = 0
    memset(&row.course.deal, 0, sizeof(row.course.deal))
    row.course.deal.number = number
    seed_rng(&rng, hash_in(scramble(batch.seed), index), FOR_BATCH, number)
    generic.shuffle(position, &row.course.deal, &rng)
    start_trail(position, &row.trail, &row.course.deal)
    row.course.legal = generic.legal_moves(position)


cdef void deal(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef uint64_t index
    for index in range(first, first + count):
        deal_row(options, index, index)


cdef void trace(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef Row* rows = (<const Rows*>options).rows
    cdef Course* course
    cdef uint64_t index
    for index in range(first, first + count):
        course = &rows[index].course
        replay_with_trail(
            <Position*>&course.position, &rows[index].trail, &course.deal, course.moves,
            course.length,
        )


cdef void step(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef Rows batch = (<const Rows*>options)[0]
    cdef int seats = generic.num_players(options)
    cdef double* returns = <double*>batch.out
    cdef Position* position
    cdef Row* row
    cdef uint64_t index
    memset(returns + first * seats, 0, count * seats * sizeof(double))
    for index in range(first, first + count):
        row = &batch.rows[index]
        position = <Position*>&row.course.position
        if not generic.is_over(position):
            play_with_trail(position, &row.trail, batch.moves[index])
            row.course.legal = generic.legal_moves(position)
            row.course.moves[row.course.length] = batch.moves[index]
            row.course.length += 1
        batch.done[index] = generic.is_over(position)
        if batch.done[index]:
            generic.returns(position, returns + index * seats)
            if batch.auto_reset:
                deal_row(options, index, (row.course.deal.number + 1) & INT64_MAX)


cdef void players(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef Rows batch = (<const Rows*>options)[0]
    cdef uint64_t index
    for index in range(first, first + count):
        (<int64_t*>batch.out)[index] = batch.rows[index].course.position.turn.player


cdef void legal(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef Rows batch = (<const Rows*>options)[0]
    cdef int width = generic.shape(options).num_moves
    cdef int8_t* out = <int8_t*>batch.out + first * width
    cdef MoveSet moves
    cdef uint64_t index
    for index in range(first, first + count):
        moves = batch.rows[index].course.legal
        if Position in TrickGamePosition:
            out = put_plane(out, moves.words[0], width)
        else:
            # The third word has too few moves for a plane, so it shares one with half the second.
            out = put_plane(out, moves.words[0], 64)
            out = put_plane(out, moves.words[1], 32)
            out = put_plane(out, moves.words[1] >> 32 | moves.words[2] << 32, width - 96)


cdef void observe(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef Rows batch = (<const Rows*>options)[0]
    cdef const Position* position
    cdef const Row* row
    cdef int8_t* out
    cdef uint64_t index
    for index in range(first, first + count):
        row = &batch.rows[index]
        position = <const Position*>&row.course.position
        out = <int8_t*>batch.out + index * batch.tensor_size
        if generic.is_over(position):
            memset(out, 0, batch.tensor_size)
        else:
            write_tensor(
                position, &row.trail, &row.course.deal, batch.target, position.turn.player, out
            )


cdef void hands(const Position* options, uint64_t first, uint64_t count) noexcept nogil:
    cdef Rows batch = (<const Rows*>options)[0]
    cdef int piles = generic.num_players(options) + 1
    cdef uint64_t index
    cdef int pile
    for index in range(first, first + count):
        for pile in range(piles):
            (<Mask*>batch.out)[index * piles + pile] = generic.pile(
                <const Position*>&batch.rows[index].course.position, pile
            )


cdef void fill_table(Position* game, RowJobs* table) noexcept:
    set_call(&table.deal, <void*>deal[Position])
    set_call(&table.trace, <void*>trace[Position])
    set_call(&table.step, <void*>step[Position])
    set_call(&table.players, <void*>players[Position])
    set_call(&table.legal, <void*>legal[Position])
    set_call(&table.observe, <void*>observe[Position])
    set_call(&table.hands, <void*>hands[Position])


include "each_game.pxi"
