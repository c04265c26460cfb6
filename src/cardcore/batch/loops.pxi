"""The loops over a batch's rows."""

from libc.stdint cimport INT64_MAX, int16_t, int32_t, int64_t, int8_t, uint64_t
from libc.string cimport memcpy, memset

cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MOVE_WORDS, MoveSet, count_moves, nth_move
from cardcore.base.rng cimport FOR_BATCH, Rng, hash_in, scramble, seed_rng
from cardcore.batch.choice cimport (
    BLOCK,
    ask_networks,
    chosen_move,
    move_of_player,
    seed_for_choose,
    seed_for_opponent,
)
from cardcore.batch.vtable cimport (
    CALLER,
    DEAL_OVER,
    LEFT_TO_NETWORK,
    POLICY,
    BatchCall,
    MatchProgress,
    Player,
    Row,
    RowJobs,
    Span,
    row_number,
)
from cardcore.games.facts cimport play_with_facts, replay_with_facts, start_with_facts
from cardcore.games.history cimport History, World
from cardcore.games.position cimport Position, TrickGamePosition
from cardcore.games.tensor cimport write_tensor
from cardcore.parts.tensor_fields cimport put_plane
from cardcore.parts.turn cimport NO_MOVE, asks_another

from cardcore._basics import arguments as limits

include "cardcore/base/inlining.pxi"

ctypedef RowJobs KernelVTable

cdef int32_t MAX_TOTAL = limits.MAX_TOTAL


cdef void deal_row(
    const Position* options, const BatchCall* batch, uint64_t index, uint64_t number,
    const int32_t* totals,
) noexcept nogil:
    """The shuffle depends on the seed, the row and the number alone, so no generator is kept."""
    cdef Row* row = &batch.rows[index]
    cdef Position* position = <Position*>&row.history.position
    cdef Rng rng
    row.history.position = batch.options
    row.history.length = 0
    memset(&row.history.deal, 0, sizeof(row.history.deal))
    row.history.deal.number = number
    if totals != NULL:
        memcpy(row.history.deal.totals, totals, rules.num_players(options) * sizeof(int32_t))
    elif batch.matches:
        memset(&row.progress, 0, sizeof(row.progress))
    seed_rng(&rng, hash_in(scramble(batch.seed), index), FOR_BATCH, number)
    rules.shuffle(position, &row.history.deal, &rng)
    start_with_facts(position, &row.facts, &row.history.deal)
    row.history.legal = rules.legal_moves(position)


cdef inline void deal_next(
    const Position* options, const BatchCall* batch, uint64_t index, const int32_t* totals
) noexcept nogil:
    deal_row(options, batch, index, (batch.rows[index].history.deal.number + 1) & INT64_MAX, totals)


cdef uint64_t make_moves(
    const Position* options, Row* rows, const int64_t* moves, uint64_t count
) noexcept nogil:
    """Move in each row up to the first whose deal is then over. Return its place, or `count`.

    All moves are made here: with a second caller the compiler would stop inlining the rules.
    """
    cdef Row* row = rows
    cdef Position* position
    cdef uint64_t place
    for place in range(count):
        position = <Position*>&row.history.position
        if not rules.is_over(position):
            play_with_facts(position, &row.facts, moves[place])
            row.history.legal = rules.legal_moves(position)
            row.history.moves[row.history.length] = moves[place]
            row.history.length += 1
        if rules.is_over(position):
            return place
        row += 1
    return count


cdef inline void update_progress(
    MatchProgress* progress, const int32_t* totals, int seats
) noexcept nogil:
    cdef int seat
    progress.stalled_deals += 1
    for seat in range(seats):
        if totals[seat] > progress.highs[seat]:
            progress.highs[seat] = totals[seat]
            progress.stalled_deals = 0


cdef bint ends_episode(
    const Position* position, const BatchCall* batch, uint64_t index, double* returns
) noexcept nogil:
    """For a deal that is over: write the episode's returns, or else deal on in the match."""
    cdef int seats = rules.num_players(position)
    cdef int16_t points[MAX_SEATS]
    cdef int32_t after[MAX_SEATS]
    cdef Mask winners
    cdef int seat
    if not batch.matches:
        rules.returns(position, returns)
        return True
    rules.scores(position, points)
    for seat in range(seats):
        after[seat] = batch.rows[index].history.deal.totals[seat] + points[seat]
    winners = rules.winners(position, after, batch.target)
    if winners:
        for seat in range(seats):
            returns[seat] = <double>has_bit(winners, seat) / count_bits(winners) - 1.0 / seats
        return True
    for seat in range(seats):
        after[seat] = min(max(after[seat], -MAX_TOTAL), MAX_TOTAL)
    update_progress(&batch.rows[index].progress, after, seats)
    deal_next(position, batch, index, after)
    return False


cdef inline int own_move(const BatchCall* batch, uint64_t index) noexcept nogil:
    """The move that the batch makes in an unfinished deal, or a negative number if it must wait."""
    cdef const Row* row = &batch.rows[index]
    cdef const Player* player = &batch.players[row.history.position.turn.player]
    cdef Rng rng
    if player.kind == CALLER and not batch.skip_forced:
        return NO_MOVE
    if count_moves(&row.history.legal) == 1:
        return nth_move(&row.history.legal, 0)
    if player.kind == POLICY:
        return LEFT_TO_NETWORK
    seed_for_opponent(&rng, batch, index)
    return move_of_player(player, row, &rng)


cdef bint play_on(
    const Position* options, const BatchCall* batch, uint64_t entry, int64_t move
) noexcept nogil:
    """Make the move, unless it is negative, and all that the batch then does by itself.

    Say whether the row has stopped to wait for a network.
    """
    cdef uint64_t index = row_number(batch.chosen, entry)
    cdef Row* row = &batch.rows[index]
    cdef Position* position = <Position*>&row.history.position
    cdef double unreported[MAX_SEATS]
    cdef double* returns
    cdef bint is_reported
    while True:
        if move >= 0:
            make_moves(options, row, &move, 1)
        if not rules.is_over(position):
            move = own_move(batch, index)
            if move < 0:
                return move == LEFT_TO_NETWORK
            continue
        move = NO_MOVE
        is_reported = batch.done != NULL and not batch.done[entry]
        returns = unreported
        if is_reported:
            returns = <double*>batch.out + entry * rules.num_players(options)
        if ends_episode(position, batch, index, returns):
            if is_reported:
                batch.done[entry] = True
            if not (batch.auto_reset and (is_reported or batch.makes_moves)):
                return False
            deal_next(options, batch, index, NULL)


cdef void answer_waiting(
    const Position* options, const BatchCall* call, uint64_t first, Mask waiting, World* worlds
) noexcept nogil:
    """Play on in the entries of one block, until none waits for a network."""
    cdef int64_t moves[BLOCK]
    cdef Mask answered
    cdef int place
    while waiting:
        ask_networks(call, NULL, first, waiting, worlds, moves)
        answered, waiting = waiting, 0
        while answered:
            place = pop_lowest_bit(&answered)
            waiting |= <Mask>play_on(options, call, first + place, moves[place]) << place


cdef void resume(
    const Position* options, const BatchCall* batch, uint64_t entry, int64_t move
) noexcept nogil:
    cdef World world
    answer_waiting(options, batch, entry, play_on(options, batch, entry, move), &world)


cdef void resume_span(
    const Position* options, const BatchCall* call, Span span, const int64_t* moves
) noexcept nogil:
    """`moves` is NULL for none."""
    cdef uint64_t end = span.first + span.count
    cdef World worlds[BLOCK]
    cdef uint64_t first, entry
    cdef Mask waiting
    for first from span.first <= first < end by BLOCK:
        waiting = 0
        for entry in range(first, min(first + BLOCK, end)):
            if play_on(options, call, entry, <int64_t>NO_MOVE if moves == NULL else moves[entry]):
                waiting |= bit(entry - first)
        if waiting:
            answer_waiting(options, call, first, waiting, worlds)


cdef void advance(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    resume_span(options, call, span, NULL)


cdef void reset(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef uint64_t entry
    for entry in range(span.first, span.first + span.count):
        deal_next(options, call, row_number(call.chosen, entry), NULL)
    if call.makes_moves or call.matches:
        resume_span(options, call, span, NULL)


cdef void deal(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        deal_row(options, call, index, index, NULL)


cdef void replay(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef Row* rows = call.rows
    cdef History* history
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        history = &rows[index].history
        replay_with_facts(
            <Position*>&history.position, &rows[index].facts, &history.deal, history.moves,
            history.length,
        )
        history.legal = rules.legal_moves(<Position*>&history.position)
        rows[index].progress.highs = history.deal.totals


cdef void step(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef int seats = rules.num_players(options)
    cdef double* returns = <double*>call.out
    cdef const int64_t* moves = call.moves
    cdef uint64_t end = span.first + span.count
    cdef uint64_t entry
    memset(returns + span.first * seats, 0, span.count * seats * sizeof(double))
    memset(call.done + span.first, 0, span.count)
    if call.chosen != NULL or call.makes_moves:
        resume_span(options, call, span, moves)
        return
    entry = span.first
    while entry < end:
        entry += make_moves(options, &call.rows[entry], &moves[entry], end - entry)
        if entry < end:
            play_on(options, call, entry, NO_MOVE)
            entry += 1


cdef void players(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef int64_t* out = <int64_t*>call.out
    cdef uint64_t index
    for index in range(span.first, span.first + span.count):
        out[index] = call.rows[index].history.position.turn.player


cdef void legal(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef const Row* rows = call.rows
    cdef const int64_t* chosen = call.chosen
    cdef int width = rules.shape(options).num_moves
    cdef int8_t* out = <int8_t*>call.out + span.first * width
    cdef MoveSet moves
    cdef int word
    cdef uint64_t entry
    for entry in range(span.first, span.first + span.count):
        moves = rows[row_number(chosen, entry)].history.legal
        if Position in TrickGamePosition:
            out = put_plane(out, moves.words[0], width)
        else:
            for word in range(MOVE_WORDS):
                if width > 64 * word:
                    out = put_plane(out, moves.words[word], min(64, width - 64 * word))


cdef void observe(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef BatchCall batch = call[0]
    cdef const Position* position
    cdef int64_t declining = rules.declining_move(options)
    cdef Row declined
    cdef const Row* row
    cdef int8_t* out
    cdef uint64_t entry
    cdef int seat
    for entry in range(span.first, span.first + span.count):
        row = &batch.rows[row_number(batch.chosen, entry)]
        position = <const Position*>&row.history.position
        out = <int8_t*>batch.out + entry * batch.tensor_size
        seat = position.turn.player if batch.seats == NULL else batch.seats[entry]
        if Position not in TrickGamePosition:
            # A view does not show that another seat is being asked.
            if asks_another(&position.turn, seat):
                declined = row[0]
                make_moves(options, &declined, &declining, 1)
                row = &declined
                position = <const Position*>&row.history.position
        if seat < 0:
            memset(out, 0, batch.tensor_size)
        else:
            write_tensor(position, &row.facts, &row.history.deal, batch.target, seat, out)


cdef inline const History* history_at(const BatchCall* call, uint64_t entry) noexcept nogil:
    return &call.rows[row_number(call.chosen, entry)].history


cdef void hands(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef int piles = rules.num_players(options) + 1
    cdef const Position* position
    cdef uint64_t entry
    cdef int pile
    for entry in range(span.first, span.first + span.count):
        position = <const Position*>&history_at(call, entry).position
        for pile in range(piles):
            (<Mask*>call.out)[entry * piles + pile] = rules.pile(position, pile)


cdef void keys(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef uint64_t entry
    for entry in range(span.first, span.first + span.count):
        (<uint64_t*>call.out)[entry] = rules.key(<const Position*>&history_at(call, entry).position)


cdef void scores(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef int seats = rules.num_players(options)
    cdef int16_t points[MAX_SEATS]
    cdef uint64_t entry
    cdef int seat
    for entry in range(span.first, span.first + span.count):
        rules.scores(<const Position*>&history_at(call, entry).position, points)
        for seat in range(seats):
            (<int64_t*>call.out)[entry * seats + seat] = points[seat]


cdef void totals(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef int seats = rules.num_players(options)
    cdef uint64_t entry
    cdef int seat
    for entry in range(span.first, span.first + span.count):
        for seat in range(seats):
            (<int64_t*>call.out)[entry * seats + seat] = history_at(call, entry).deal.totals[seat]


cdef void choose(const Position* options, const BatchCall* call, Span span) noexcept nogil:
    cdef int width = rules.shape(options).num_moves
    cdef int64_t* out = <int64_t*>call.out
    cdef uint64_t end = span.first + span.count
    cdef World worlds[BLOCK]
    cdef uint64_t first, entry, index
    cdef Mask waiting
    cdef Rng rng
    for first from span.first <= first < end by BLOCK:
        waiting = 0
        for entry in range(first, min(first + BLOCK, end)):
            index = row_number(call.chosen, entry)
            if rules.is_over(<const Position*>&call.rows[index].history.position):
                out[entry] = DEAL_OVER
            else:
                seed_for_choose(&rng, call, index)
                out[entry] = chosen_move(call, &call.rows[index], entry * width, &rng)
                waiting |= <Mask>(out[entry] == LEFT_TO_NETWORK) << (entry - first)
        ask_networks(call, call.player, first, waiting, worlds, out + first)
