# cython: language_level=3, cdivision=True
"""The network's forward pass, in integers, so that every CPU makes the same moves.

    first = relu(the sum of a candidate's active rows and the shared ones)
    second = relu(W first + biases)
    score = direct . first + outputs . second

The first layers of many positions are gathered, and the head then takes four candidates at a time.
"""

from libc.stdint cimport int16_t, int32_t, uint16_t, uint32_t, uint8_t

from cardcore.base.bits cimport Mask, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MOVE_WORDS
from cardcore.base.units cimport (
    DIRECT_ROW,
    FRACTION_BITS,
    HEAD_ROWS,
    HIDDEN,
    HIDDEN_IN_WORDS,
    LAST_ROW,
    WIDTH,
    WIDTH_IN_SHORTS,
    Shorts,
    Words,
    add_dot_pairs,
    each_word,
    positive_narrowed,
    positive_shorts,
    total_four,
)
from cardcore.games.history cimport World
from cardcore.network.features_vtable cimport Network, sheet_of
from cardcore.parts.features.active cimport ActiveFeatures, Groups, column_of

cdef enum:
    ABREAST = 4  # candidates in the head
    ENOUGH_LAYERS = 40  # to run the head on, while they are still in the fastest cache
    MOST_SCORES = ENOUGH_LAYERS + MAX_MOVES + ABREAST  # that `score_moves` writes
    UNROLLED = 8  # shared rows
    FEWEST_OWN = 9  # rows of a candidate in any game, which are unrolled too
    LAYER_BYTES = 2 * WIDTH


cdef inline void set_weights(Network* network, const int16_t* table, int rows) noexcept nogil:
    """The table must outlive the network, and have a row of zeros after so many rows."""
    cdef int unit, index
    network.rows = table + HEAD_ROWS * WIDTH
    network.zero_row = rows - HEAD_ROWS
    for unit in range(HIDDEN):
        network.biases[unit] = table[LAST_ROW * WIDTH + unit] * (1 << FRACTION_BITS)
        network.outputs[unit][0] = table[LAST_ROW * WIDTH + HIDDEN + unit]
        network.outputs[unit][1] = 0
        for index in range(WIDTH):
            network.by_input_pair[index // 2][unit][index % 2] = table[unit * WIDTH + index]
    for index in range(WIDTH):
        network.direct[index] = table[DIRECT_ROW * WIDTH + index]


cdef inline int16_t* aligned_layers(int16_t* room) noexcept nogil:
    """Skips less than one layer, so that none straddles two cache lines."""
    return <int16_t*>((<size_t>room + LAYER_BYTES - 1) & -<size_t>LAYER_BYTES)


cdef inline void add_rows(
    Shorts* sums, const int16_t* table, const uint16_t* rows, size_t count, size_t stride
) noexcept nogil:
    """For a constant count."""
    cdef size_t index
    cdef int part
    for index in range(count):
        for part in range(WIDTH_IN_SHORTS):
            sums[part] += (<const Shorts*>(table + <size_t>rows[index * stride] * WIDTH))[part]


cdef inline int16_t* write_first_layers(
    const Network* network, ActiveFeatures* active, int16_t* layers
) noexcept nogil:
    """One for each candidate. Return the place after the last."""
    cdef const int16_t* table = network.rows
    cdef Shorts shared[WIDTH_IN_SHORTS]
    cdef Shorts sums[WIDTH_IN_SHORTS]
    cdef size_t stride = active.row_stride
    cdef const uint16_t* rows
    cdef size_t column, left
    cdef Mask columns
    cdef int index, word, part
    # With a row of zeros as padding, the loop's length seldom changes, and so is predicted.
    for index in range(UNROLLED):
        active.shared[active.num_shared + index] = network.zero_row
    for part in range(WIDTH_IN_SHORTS):
        shared[part] = <Shorts>each_word(0)
    for index from 0 <= index < active.num_shared by UNROLLED:
        add_rows(shared, table, &active.shared[index], UNROLLED, 1)
    for word in range(MOVE_WORDS):
        columns = active.columns.words[word]
        while columns:
            column = 64 * word + pop_lowest_bit(&columns)
            rows, left = column_of(active, column), active.lengths[column]
            for part in range(WIDTH_IN_SHORTS):
                sums[part] = <Shorts>each_word(0)
            while left >= FEWEST_OWN:
                add_rows(sums, table, rows, FEWEST_OWN, stride)
                rows, left = rows + FEWEST_OWN * stride, left - FEWEST_OWN
            while left:
                add_rows(sums, table, rows, 1, stride)
                rows, left = rows + stride, left - 1
            for part in range(WIDTH_IN_SHORTS):
                (<Shorts*>layers)[part] = positive_shorts(sums[part] + shared[part])
            layers += <int>WIDTH
    return layers


cdef inline void score_four(
    const Network* network, const int16_t* layers, int32_t* scores
) noexcept nogil:
    """Scores have twice FRACTION_BITS bits after the point."""
    cdef Words second[ABREAST][HIDDEN_IN_WORDS]
    cdef Shorts weights[HIDDEN_IN_WORDS]
    cdef Words terms[ABREAST]
    cdef Shorts inputs
    cdef int candidate, part, pair
    for candidate in range(ABREAST):
        for part in range(HIDDEN_IN_WORDS):
            second[candidate][part] = (<const Words*>network.biases)[part]
    for pair in range(WIDTH // 2):
        for part in range(HIDDEN_IN_WORDS):
            weights[part] = (<const Shorts*>network.by_input_pair[pair])[part]
        for candidate in range(ABREAST):
            inputs = <Shorts>each_word((<const uint32_t*>(layers + candidate * WIDTH))[pair])
            for part in range(HIDDEN_IN_WORDS):
                second[candidate][part] = add_dot_pairs(
                    second[candidate][part], inputs, weights[part]
                )
    for candidate in range(ABREAST):
        terms[candidate] = each_word(0)
        for part in range(WIDTH_IN_SHORTS):
            inputs = (<const Shorts*>(layers + candidate * WIDTH))[part]
            terms[candidate] = add_dot_pairs(
                terms[candidate], inputs, (<const Shorts*>network.direct)[part]
            )
        for part in range(HIDDEN_IN_WORDS):
            inputs = positive_narrowed(second[candidate][part], FRACTION_BITS)
            terms[candidate] = add_dot_pairs(
                terms[candidate], inputs, (<const Shorts*>network.outputs)[part]
            )
    total_four(terms, scores)


cdef inline void run_head(
    const Network* network, const int16_t* layers, const int16_t* end, int32_t* scores
) noexcept nogil:
    while layers < end:
        score_four(network, layers, scores)
        layers += ABREAST * WIDTH
        scores += <int>ABREAST


cdef inline int score_moves(
    const Network* policy, const World* const* worlds, const Groups* groups, const uint8_t* rows,
    int count, int32_t* scores,
) noexcept nogil:
    """Score the groups of the first few of the listed rows, and return how many rows those are."""
    cdef int16_t room[(MOST_SCORES + 1) * WIDTH]
    cdef int16_t* layers = aligned_layers(room)
    cdef int16_t* end = layers
    cdef ActiveFeatures active[2]
    cdef const World* world
    cdef int candidates = 0
    cdef int done = 0
    while done < count and candidates < ENOUGH_LAYERS:
        world = worlds[rows[done]]
        policy.features.describe_moves(
            &world.position, &world.facts, sheet_of(world), &groups[rows[done]], &active[done & 1]
        )
        candidates += groups[rows[done]].count
        done += 1
        # One world behind, so that the additions need not wait for the features.
        if done > 1:
            end = write_first_layers(policy, &active[done & 1], end)
    if done:
        end = write_first_layers(policy, &active[~done & 1], end)
    run_head(policy, layers, end, scores)
    return done


cdef inline void score_seats(const Network* critic, const World* world, float* out) noexcept nogil:
    cdef int16_t room[(MAX_SEATS + ABREAST) * WIDTH]
    cdef int16_t* layers = aligned_layers(room)
    cdef int32_t scores[MAX_SEATS + ABREAST]
    cdef ActiveFeatures active
    cdef int seat
    critic.features.describe_seats(&world.position, &active)
    run_head(critic, layers, write_first_layers(critic, &active, layers), scores)
    for seat in range(world.position.turn.players):
        out[seat] = <float>scores[seat] / (1 << 2 * FRACTION_BITS)
