# cython: language_level=3, cdivision=True
"""The network's forward pass, in integers, so that every CPU makes the same moves.

    first = relu(the sum of a candidate's active rows and the shared ones)
    second = relu(W first + biases)
    score = direct . first + outputs . second

The first layers of several positions are gathered, and the head takes four candidates at a time.
"""

from libc.stdint cimport INT32_MIN, int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from cardcore.base.deck cimport MAX_SEATS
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
    add_in_order,
    each_word,
    positive_narrowed,
    positive_shorts,
    total_four,
)
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.network.features_vtable cimport Network, decision_in
from cardcore.network.softmax cimport exponentiate, find_exponents
from cardcore.parts.features.active cimport (
    MOVE_COLUMNS,
    Decision,
    Groups,
    MoveFeatures,
    SeatFeatures,
    column_of,
)

cdef enum:
    ABREAST = 4  # candidates in the head
    MOST_SCORES = MOVE_COLUMNS  # that are written at once, in whole vectors
    UNROLLED = 4  # rows of a list, and as many as a network has of padding
    FEWEST_OWN = 9  # rows of a candidate in any game, which are unrolled too
    LAYER_BYTES = 2 * WIDTH


cdef inline void set_weights(Network* network, const int16_t* table, int rows) noexcept nogil:
    """The table must outlive the network, and have a row of zeros after so many rows."""
    cdef int unit, index
    network.rows = table + HEAD_ROWS * WIDTH
    for index in range(UNROLLED):
        network.padding[index] = rows - HEAD_ROWS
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
    cdef const Shorts* row
    cdef size_t index
    cdef int part
    for index in range(count):
        row = <const Shorts*>(table + <size_t>rows[index * stride] * WIDTH)
        for part in range(WIDTH_IN_SHORTS):
            sums[part] = add_in_order(sums[part], row[part])


cdef inline void add_up_list(
    Shorts* sums, const Network* network, uint16_t* rows, size_t count
) noexcept nogil:
    """Padded with rows of zeros, the list seldom changes its length, so the loop is predicted."""
    cdef const int16_t* table = network.rows
    cdef const uint16_t* end = rows + count
    cdef int part
    memcpy(rows + count, network.padding, sizeof(network.padding))
    for part in range(WIDTH_IN_SHORTS):
        sums[part] = <Shorts>each_word(0)
    while rows < end:
        add_rows(sums, table, rows, UNROLLED, 1)
        rows += <int>UNROLLED


cdef inline int16_t* write_first_layers(
    const Network* policy, MoveFeatures* active, size_t position, size_t groups, int16_t* layers
) noexcept nogil:
    """One for each group of one position. Return the place after the last."""
    cdef const int16_t* table = policy.rows
    cdef const uint16_t* end = &active.own[0][0] + active.num_own * MOVE_COLUMNS
    cdef Shorts shared[WIDTH_IN_SHORTS]
    cdef Shorts sums[WIDTH_IN_SHORTS]
    cdef const uint16_t* rows
    cdef size_t group
    cdef int part
    add_up_list(shared, policy, active.shared[position], active.num_shared[position])
    for group in range(groups):
        rows = &active.own[0][column_of(active, position, group)]
        for part in range(WIDTH_IN_SHORTS):
            sums[part] = <Shorts>each_word(0)
        add_rows(sums, table, rows, FEWEST_OWN, MOVE_COLUMNS)
        rows += FEWEST_OWN * MOVE_COLUMNS
        while rows < end:
            add_rows(sums, table, rows, 1, 0)
            rows += <int>MOVE_COLUMNS
        for part in range(WIDTH_IN_SHORTS):
            (<Shorts*>layers)[part] = positive_shorts(sums[part] + shared[part])
        layers += <int>WIDTH
    return layers


cdef inline void feed_pair(
    Words* second, const int16_t* first, int pair, const Shorts* weights
) noexcept nogil:
    cdef Shorts inputs = <Shorts>each_word((<const uint32_t*>first)[pair])
    cdef int part
    for part in range(HIDDEN_IN_WORDS):
        second[part] = add_dot_pairs(second[part], inputs, weights[part])


cdef inline Words terms_of_score(
    const Network* network, const int16_t* first, const Words* second
) noexcept nogil:
    cdef Words terms = each_word(0)
    cdef Shorts inputs
    cdef int part
    for part in range(WIDTH_IN_SHORTS):
        inputs = (<const Shorts*>first)[part]
        terms = add_dot_pairs(terms, inputs, (<const Shorts*>network.direct)[part])
    for part in range(HIDDEN_IN_WORDS):
        inputs = positive_narrowed(second[part], FRACTION_BITS)
        terms = add_dot_pairs(terms, inputs, (<const Shorts*>network.outputs)[part])
    return terms


cdef inline void score_four(
    const Network* network, const int16_t* layers, int32_t* scores
) noexcept nogil:
    """Scores have twice FRACTION_BITS bits after the point."""
    # The second layers. As one array they would not stay in registers.
    cdef Words a[HIDDEN_IN_WORDS]
    cdef Words b[HIDDEN_IN_WORDS]
    cdef Words c[HIDDEN_IN_WORDS]
    cdef Words d[HIDDEN_IN_WORDS]
    cdef Shorts weights[HIDDEN_IN_WORDS]
    cdef int part, pair
    for part in range(HIDDEN_IN_WORDS):
        a[part] = b[part] = c[part] = d[part] = (<const Words*>network.biases)[part]
    for pair in range(WIDTH // 2):
        for part in range(HIDDEN_IN_WORDS):
            weights[part] = (<const Shorts*>network.by_input_pair[pair])[part]
        feed_pair(a, layers, pair, weights)
        feed_pair(b, layers + WIDTH, pair, weights)
        feed_pair(c, layers + 2 * WIDTH, pair, weights)
        feed_pair(d, layers + 3 * WIDTH, pair, weights)
    total_four(
        terms_of_score(network, layers, a),
        terms_of_score(network, layers + WIDTH, b),
        terms_of_score(network, layers + 2 * WIDTH, c),
        terms_of_score(network, layers + 3 * WIDTH, d),
        scores,
    )


cdef inline void run_head(
    const Network* network, const int16_t* layers, const int16_t* end, int32_t* scores
) noexcept nogil:
    while layers < end:
        score_four(network, layers, scores)
        layers += ABREAST * WIDTH
        scores += <int>ABREAST


cdef inline int score_moves(
    const Network* policy, const Decision* decisions, int count, int32_t* scores
) noexcept nogil:
    """Score the groups of the first few decisions, and return how many decisions those are."""
    cdef int16_t room[(MOST_SCORES + 1) * WIDTH]
    cdef int16_t* layers = aligned_layers(room)
    cdef int16_t* end = layers
    cdef MoveFeatures active
    cdef int position
    cdef int done = policy.features.describe_moves(
        <const AnyPosition*>decisions.position, decisions, count, &active
    )
    for position in range(done):
        end = write_first_layers(policy, &active, position, decisions[position].groups.count, end)
    run_head(policy, layers, end, scores)
    return done


cdef inline int weigh_moves(
    const Network* policy, const Decision* decisions, int count, uint64_t inverse_temperature,
    uint64_t* weights,
) noexcept nogil:
    """As `score_moves`, but write the weights of the softmax. At temperature 0 they only keep the
    order of the scores.
    """
    cdef int32_t scores[MOST_SCORES]
    cdef int done = score_moves(policy, decisions, count, scores)
    cdef int total = 0
    cdef int index, size
    for index in range(done):
        size = decisions[index].groups.count
        if inverse_temperature:
            find_exponents(scores + total, size, inverse_temperature, weights + total)
        total += size
    if inverse_temperature:
        exponentiate(weights, total)
    else:
        for index in range(total):
            weights[index] = <int64_t>scores[index] - INT32_MIN
    return done


cdef inline void weigh_one(
    const Network* policy, const World* world, const Groups* groups, uint64_t inverse_temperature,
    uint64_t* weights,
) noexcept nogil:
    """A forced move needs no network."""
    cdef Decision decision = decision_in(world, groups)
    weights[0] = 1
    if groups.count > 1:
        weigh_moves(policy, &decision, 1, inverse_temperature, weights)


cdef inline void score_seats(const Network* critic, const World* world, float* out) noexcept nogil:
    cdef int16_t room[(MAX_SEATS + ABREAST) * WIDTH]
    cdef int16_t* layers = aligned_layers(room)
    cdef int32_t scores[MAX_SEATS + ABREAST]
    cdef int players = world.position.turn.players
    cdef Shorts sums[WIDTH_IN_SHORTS]
    cdef SeatFeatures active
    cdef int seat, part
    critic.features.describe_seats(&world.position, &active)
    for seat in range(players):
        add_up_list(sums, critic, active.rows[seat], active.counts[seat])
        for part in range(WIDTH_IN_SHORTS):
            (<Shorts*>(layers + seat * WIDTH))[part] = positive_shorts(sums[part])
    run_head(critic, layers, layers + players * WIDTH, scores)
    for seat in range(players):
        out[seat] = <float>scores[seat] / (1 << 2 * FRACTION_BITS)
