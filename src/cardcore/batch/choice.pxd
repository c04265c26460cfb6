# cython: language_level=3, cdivision=True
"""How a move is chosen in a batch's row, whose deal is not over."""

from libc.math cimport INFINITY, exp
from libc.stdint cimport int64_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, lowest_bit, pop_lowest_bit
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, nth_move, pop_move
from cardcore.base.rng cimport (
    FOR_BATCH,
    Rng,
    hash_in,
    random_below,
    random_fraction,
    random_word,
    scramble,
    seed_rng,
)
from cardcore.batch.vtable cimport (
    LEFT_TO_NETWORK,
    LEFT_TO_PYTHON,
    LOGIT_IS_INFINITE,
    LOGIT_IS_NAN,
    NO_FINITE_LOGIT,
    POLICY,
    UNIFORM,
    BatchCall,
    Player,
    Row,
    row_number,
)
from cardcore.games.history cimport History, World

cdef enum:
    BLOCK = 64  # rows that go to a network together, with one bit of a mask for each

# A row's random streams, apart from its shuffles. An opponent's is the move's number, below these.
cdef enum Draw:
    FOR_CHOOSE = 1000
    FOR_TAKE
    FOR_VIEWS
    FOR_PLAY_OUT
    FOR_VALUES  # and up, by the number of moves made


cdef inline void seed_row(
    Rng* rng, uint64_t seed, uint64_t index, int draw, uint64_t stream
) noexcept nogil:
    """No row keeps a generator, so neither threads nor the other rows bear on what it draws."""
    seed_rng(rng, hash_in(hash_in(scramble(seed), index), draw), FOR_BATCH, stream)


cdef inline void seed_for_choose(Rng* rng, const BatchCall* batch, uint64_t index) noexcept nogil:
    seed_row(rng, batch.seed, index, FOR_CHOOSE, batch.choices)


cdef inline void seed_for_opponent(Rng* rng, const BatchCall* batch, uint64_t index) noexcept nogil:
    cdef const History* history = &batch.rows[index].history
    seed_row(rng, batch.seed, index, history.length, history.deal.number)


cdef inline int move_of_player(const Player* player, const Row* row, Rng* rng) noexcept nogil:
    cdef const MoveSet* legal = &row.history.legal
    if player.kind == POLICY:
        return LEFT_TO_NETWORK
    if player.kind == UNIFORM:
        return nth_move(legal, hash_in(player.seed, random_word(rng)) % count_moves(legal))
    return LEFT_TO_PYTHON


cdef inline const Player* player_in(const BatchCall* batch, uint64_t entry) noexcept nogil:
    return &batch.players[batch.rows[row_number(batch.chosen, entry)].history.position.turn.player]


cdef inline void ask_networks(
    const BatchCall* batch, const Player* adviser, uint64_t first, Mask waiting, World* worlds,
    int64_t* moves,
) noexcept nogil:
    """Write `moves[i]` for each waiting entry `first + i`, with one call for each policy.

    The `adviser` is that of `choose`, and NULL stands for the movers' own policies. `worlds` has
    room for all that wait.
    """
    cdef const World* asked[BLOCK]
    cdef Rng rngs[BLOCK]
    cdef uint8_t answers[BLOCK]
    cdef const Player* player
    cdef const Player* other
    cdef const Row* row
    cdef Mask left, served
    cdef uint64_t index
    cdef int count, place
    while waiting:
        player = adviser if adviser != NULL else player_in(batch, first + lowest_bit(waiting))
        left, served, count = waiting, 0, 0
        while left:
            place = pop_lowest_bit(&left)
            other = adviser if adviser != NULL else player_in(batch, first + place)
            if other.network != player.network or other.temperature != player.temperature:
                continue
            index = row_number(batch.chosen, first + place)
            row = &batch.rows[index]
            worlds[count].position = row.history.position
            worlds[count].facts = row.facts
            worlds[count].deal.totals = row.history.deal.totals
            worlds[count].target = batch.target
            asked[count] = &worlds[count]
            if adviser != NULL:
                seed_for_choose(&rngs[count], batch, index)
            else:
                seed_for_opponent(&rngs[count], batch, index)
            served |= bit(place)
            count += 1
        player.learning.choose(player.network, asked, count, player.temperature, rngs, answers)
        waiting ^= served
        for place in range(count):
            moves[pop_lowest_bit(&served)] = answers[place]


cdef inline int draw_from_softmax(
    const uint8_t* moves, double* logits, int count, double temperature, Rng* rng
) noexcept nogil:
    """One of the moves, or what is wrong with their logits, which it overwrites."""
    cdef double best = -INFINITY
    cdef double total = 0
    cdef int best_index = 0
    cdef int index
    for index in range(count):
        if logits[index] != logits[index]:
            return LOGIT_IS_NAN
        if logits[index] > best:
            best, best_index = logits[index], index
    if best == INFINITY:
        return LOGIT_IS_INFINITE
    if best == -INFINITY:
        return NO_FINITE_LOGIT
    if temperature == 0 or count == 1:
        return moves[best_index]
    for index in range(count):
        total += exp((logits[index] - best) / temperature)
        logits[index] = total
    total *= random_fraction(rng)
    for index in range(count):
        if logits[index] > total:
            return moves[index]
    return moves[best_index]


cdef inline int chosen_move(
    const BatchCall* batch, const Row* row, uint64_t first_logit, Rng* rng
) noexcept nogil:
    """One entry of `Batch.choose`."""
    cdef MoveSet legal = row.history.legal
    cdef int count = count_moves(&legal)
    cdef uint8_t moves[MAX_MOVES]
    cdef double logits[MAX_MOVES]
    cdef int index
    if batch.logits == NULL:
        if batch.player == NULL or count == 1:
            return nth_move(&legal, random_below(rng, count))
        return move_of_player(batch.player, row, rng)
    for index in range(count):
        moves[index] = pop_move(&legal)
        if batch.has_doubles:
            logits[index] = (<const double*>batch.logits)[first_logit + moves[index]]
        else:
            logits[index] = (<const float*>batch.logits)[first_logit + moves[index]]
    return draw_from_softmax(moves, logits, count, batch.temperature, rng)
