"""The loops over a batch's rows."""

from libc.stdint cimport INT64_MAX, int64_t, int8_t, uint64_t
from libc.string cimport memset

cimport cardcore.games.rules as rules
from cardcore._kernels.batch_table cimport BatchCall, Row, RowJobs, Span
from cardcore.base.bits cimport Mask
from cardcore.base.moveset cimport MOVE_WORDS, MoveSet
from cardcore.base.rng cimport FOR_BATCH, Rng, hash_in, scramble, seed_rng
from cardcore.games.facts cimport play_noting, replay_noting, start_noting
from cardcore.games.history cimport History
from cardcore.games.position cimport Position, TrickGamePosition
from cardcore.games.tensor cimport write_tensor
from cardcore.parts.tensor_fields cimport put_plane

ctypedef RowJobs KernelTable


cdef void deal_row(
    const Position* options, const BatchCall* batch, uint64_t index, uint64_t number
) noexcept nogil:
    """The shuffle depends on the seed, the row and the number alone, so no generator is kept."""
    cdef Row* row = &batch.rows[index]
    cdef Position* position = <Position*>&row.history.position
    cdef Rng rng
    row.history.position = batch.options
    row.history.length = 0
    memset(&row.history.deal, 0, sizeof(row.history.deal))
    row.history.deal.number = number
    seed_rng(&rng, hash_in(scramble(batch.seed), index), FOR_BATCH, number)
    rules.shuffle(position, &row.history.deal, &rng)
    start_noting(position, &row.facts, &row.history.deal)
    row.history.legal = rules.legal_moves(position)


cdef void deal(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        deal_row(options, call, index, index)


cdef void trace(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef Row* rows = call.rows
    cdef History* history
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        history = &rows[index].history
        replay_noting(
            <Position*>&history.position, &rows[index].facts, &history.deal, history.moves,
            history.length,
        )


cdef void step(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef BatchCall batch = call[0]
    cdef int seats = rules.num_players(options)
    cdef double* returns = <double*>batch.out
    cdef Position* position
    cdef Row* row
    cdef uint64_t index
    memset(returns + span.first * seats, 0, span.count * seats * sizeof(double))
    for index in range(span.first, span.first + span.count):
        row = &batch.rows[index]
        position = <Position*>&row.history.position
        if not rules.is_over(position):
            play_noting(position, &row.facts, batch.moves[index])
            row.history.legal = rules.legal_moves(position)
            row.history.moves[row.history.length] = batch.moves[index]
            row.history.length += 1
        batch.done[index] = rules.is_over(position)
        if batch.done[index]:
            rules.returns(position, returns + index * seats)
            if batch.auto_reset:
                deal_row(options, call, index, (row.history.deal.number + 1) & INT64_MAX)


cdef void players(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef BatchCall batch = call[0]
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        (<int64_t*>batch.out)[index] = batch.rows[index].history.position.turn.player


cdef void legal(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef BatchCall batch = call[0]
    cdef int width = rules.shape(options).num_moves
    cdef int8_t* out = <int8_t*>batch.out + span.first * width
    cdef MoveSet moves
    cdef int word
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        moves = batch.rows[index].history.legal
        if Position in TrickGamePosition:
            out = put_plane(out, moves.words[0], width)
        else:
            for word in range(MOVE_WORDS):
                if width > 64 * word:
                    out = put_plane(out, moves.words[word], min(64, width - 64 * word))


cdef void observe(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef BatchCall batch = call[0]
    cdef const Position* position
    cdef const Row* row
    cdef int8_t* out
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        row = &batch.rows[index]
        position = <const Position*>&row.history.position
        out = <int8_t*>batch.out + index * batch.tensor_size
        if rules.is_over(position):
            memset(out, 0, batch.tensor_size)
        else:
            write_tensor(
                position, &row.facts, &row.history.deal, batch.target, position.turn.player, out
            )


cdef void hands(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef BatchCall batch = call[0]
    cdef int piles = rules.num_players(options) + 1
    cdef uint64_t index
    cdef int pile
    for index in range(span.first, span.first + span.count):
        for pile in range(piles):
            (<Mask*>batch.out)[index * piles + pile] = rules.pile(
                <const Position*>&batch.rows[index].history.position, pile
            )


include "instances/batch.pxi"
