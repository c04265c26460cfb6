# cython: language_level=3, cdivision=True
"""The network of forward.pxd in floats, with its gradient and the step that follows it.

Gradients are added up as integers, so their sum does not depend on how threads share the work.
"""

from libc.stdint cimport int32_t, uint16_t

from cardcore.base.bits cimport Mask, pop_lowest_bit
from cardcore.base.units cimport (
    DIRECT_ROW,
    HEAD_ROWS,
    HIDDEN,
    HIDDEN_IN_WORDS,
    LAST_ROW,
    WIDTH,
    WIDTH_IN_WORDS,
    WORDS,
    Floats,
    Sums,
    Words,
    add_floats,
    any_word,
    each_float,
    each_word,
    no_sums,
    positive_bits,
    square_root,
    to_floats,
    to_words,
    total_sums,
    where_positive,
)
from cardcore.parts.features.active cimport MOVE_COLUMNS, MoveFeatures, SeatFeatures, column_of

cdef enum:
    GRADIENT_SCALE = 1 << 16
    # The steps of a row over which its squared gradients are averaged.
    MEMORY = 500

cdef struct Learner:
    const float* table
    float by_input[WIDTH][HIDDEN]  # the second layer, transposed

# One candidate's units, after their ReLUs.
cdef struct Activity:
    float first[WIDTH]
    float second[HIDDEN]


cdef inline void set_table(Learner* learner, const float* table) noexcept nogil:
    """Call again whenever the table has changed."""
    cdef int unit, index
    learner.table = table
    for unit in range(HIDDEN):
        for index in range(WIDTH):
            learner.by_input[index][unit] = table[unit * WIDTH + index]


cdef inline const Floats* row_of(const Learner* learner, size_t row) noexcept nogil:
    return <const Floats*>(learner.table + row * WIDTH)


cdef inline void add_rows(
    Floats* sums, const Learner* learner, const uint16_t* rows, size_t count, size_t stride
) noexcept nogil:
    cdef const uint16_t* end = rows + count * stride
    cdef const Floats* row
    cdef int part
    while rows != end:
        row = row_of(learner, <size_t>HEAD_ROWS + rows[0])
        for part in range(WIDTH_IN_WORDS):
            sums[part] += row[part]
        rows += stride


cdef inline void rectify(const Floats* sums, Activity* activity) noexcept nogil:
    cdef int part
    for part in range(WIDTH_IN_WORDS):
        (<Floats*>activity.first)[part] = where_positive(sums[part], sums[part])


cdef inline void feed(
    Floats* second, const Learner* learner, const Activity* activity, int index
) noexcept nogil:
    cdef int part
    for part in range(HIDDEN_IN_WORDS):
        second[part] += each_float(activity.first[index]) * (<Floats*>learner.by_input[index])[part]


cdef inline float score_of(
    const Learner* learner, const Floats* even, const Floats* odd, Activity* activity
) noexcept nogil:
    cdef Sums score = no_sums()
    cdef Floats units
    cdef int part
    for part in range(WIDTH_IN_WORDS):
        units = (<const Floats*>activity.first)[part]
        score = add_floats(score, units * row_of(learner, DIRECT_ROW)[part])
    for part in range(HIDDEN_IN_WORDS):
        units = where_positive(even[part] + odd[part], even[part] + odd[part])
        (<Floats*>activity.second)[part] = units
        score = add_floats(score, units * row_of(learner, LAST_ROW)[<int>HIDDEN_IN_WORDS + part])
    return total_sums(score)


cdef inline void forward_head(
    const Learner* learner, Activity* activities, int count, float* scores
) noexcept nogil:
    """Two candidates at a time, each in two sums, so that no addition waits for the one before."""
    cdef Floats a_even[HIDDEN_IN_WORDS]
    cdef Floats a_odd[HIDDEN_IN_WORDS]
    cdef Floats b_even[HIDDEN_IN_WORDS]
    cdef Floats b_odd[HIDDEN_IN_WORDS]
    cdef int a, b, part, index
    for a in range(0, count, 2):
        b = min(a + 1, count - 1)
        for part in range(HIDDEN_IN_WORDS):
            a_even[part] = b_even[part] = row_of(learner, LAST_ROW)[part]
            a_odd[part] = b_odd[part] = each_float(0)
        for index in range(0, WIDTH, 2):
            feed(a_even, learner, &activities[a], index)
            feed(b_even, learner, &activities[b], index)
            feed(a_odd, learner, &activities[a], index + 1)
            feed(b_odd, learner, &activities[b], index + 1)
        scores[a] = score_of(learner, a_even, a_odd, &activities[a])
        scores[b] = score_of(learner, b_even, b_odd, &activities[b])


cdef inline void drop_zero_rows(MoveFeatures* active) noexcept nogil:
    """Of its one position. The table of floats has no row of zeros."""
    cdef int kept = 0
    cdef int index
    for index in range(active.num_shared[0]):
        active.shared[0][kept] = active.shared[0][index]
        kept += active.shared[0][kept] != active.zero_row
    active.num_shared[0], kept = kept, 0
    for index in range(active.num_own):
        if active.own[index][0] != active.zero_row:
            if kept != index:
                active.own[kept] = active.own[index]
            kept += 1
    active.num_own = kept


cdef inline void forward_moves(
    const Learner* learner, const MoveFeatures* active, int count, Activity* activities,
    float* scores,
) noexcept nogil:
    cdef Floats shared[WIDTH_IN_WORDS]
    cdef Floats sums[WIDTH_IN_WORDS]
    cdef int index, part
    for part in range(WIDTH_IN_WORDS):
        shared[part] = each_float(0)
    add_rows(shared, learner, active.shared[0], active.num_shared[0], 1)
    for index in range(count):
        for part in range(WIDTH_IN_WORDS):
            sums[part] = shared[part]
        add_rows(
            sums, learner, &active.own[0][column_of(active, 0, index)], active.num_own, MOVE_COLUMNS
        )
        rectify(sums, &activities[index])
    forward_head(learner, activities, count, scores)


cdef inline void forward_seats(
    const Learner* learner, const SeatFeatures* active, int players, Activity* activities,
    float* scores,
) noexcept nogil:
    cdef Floats sums[WIDTH_IN_WORDS]
    cdef int seat, part
    for seat in range(players):
        for part in range(WIDTH_IN_WORDS):
            sums[part] = each_float(0)
        add_rows(sums, learner, active.rows[seat], active.counts[seat], 1)
        rectify(sums, &activities[seat])
    forward_head(learner, activities, players, scores)


cdef inline void add_to_rows(
    int32_t* gradient, const Words* change, const uint16_t* rows, size_t count, size_t stride
) noexcept nogil:
    cdef const uint16_t* end = rows + count * stride
    cdef Words* row
    cdef int part
    while rows != end:
        row = <Words*>(gradient + (<size_t>HEAD_ROWS + rows[0]) * WIDTH)
        for part in range(WIDTH_IN_WORDS):
            row[part] += change[part]
        rows += stride


cdef inline void back_through_head(
    const Learner* learner, const Activity* activity, float slope, int32_t* gradient, Words* change
) noexcept nogil:
    """Add to the head's gradient, and write that of the first layer's sums."""
    cdef Words* last = <Words*>(gradient + LAST_ROW * WIDTH)
    cdef Floats scaled = each_float(slope * <float>GRADIENT_SCALE)
    cdef Floats first[WIDTH_IN_WORDS]
    cdef Floats at_first[WIDTH_IN_WORDS]
    cdef Floats at_second[HIDDEN_IN_WORDS]
    cdef Floats units
    cdef Mask active = 0
    cdef int part, unit
    for part in range(WIDTH_IN_WORDS):
        first[part] = (<const Floats*>activity.first)[part]
        at_first[part] = scaled * row_of(learner, DIRECT_ROW)[part]
        (<Words*>(gradient + DIRECT_ROW * WIDTH))[part] += to_words(scaled * first[part])
    for part in range(HIDDEN_IN_WORDS):
        units = (<const Floats*>activity.second)[part]
        at_second[part] = where_positive(
            units, scaled * row_of(learner, LAST_ROW)[<int>HIDDEN_IN_WORDS + part]
        )
        last[part] += to_words(at_second[part])
        last[<int>HIDDEN_IN_WORDS + part] += to_words(scaled * units)
        active |= positive_bits(units) << part * <int>WORDS
    while active:
        unit = pop_lowest_bit(&active)
        units = each_float((<float*>at_second)[unit])
        for part in range(WIDTH_IN_WORDS):
            at_first[part] += units * row_of(learner, unit)[part]
            (<Words*>(gradient + unit * WIDTH))[part] += to_words(units * first[part])
    for part in range(WIDTH_IN_WORDS):
        change[part] = to_words(where_positive(first[part], at_first[part]))


cdef inline void backward_moves(
    const Learner* learner, const MoveFeatures* active, int count, const Activity* activities,
    const float* slopes, int32_t* gradient,
) noexcept nogil:
    """Add the gradient of the sum of the scores times their slopes."""
    cdef Words shared[WIDTH_IN_WORDS]
    cdef Words change[WIDTH_IN_WORDS]
    cdef bint any_slope = False
    cdef int index, part, column
    for part in range(WIDTH_IN_WORDS):
        shared[part] = each_word(0)
    for index in range(count):
        column = column_of(active, 0, index)
        if slopes[index] != 0:
            any_slope = True
            back_through_head(learner, &activities[index], slopes[index], gradient, change)
            add_to_rows(gradient, change, &active.own[0][column], active.num_own, MOVE_COLUMNS)
            for part in range(WIDTH_IN_WORDS):
                shared[part] += change[part]
    if any_slope:
        add_to_rows(gradient, shared, active.shared[0], active.num_shared[0], 1)


cdef inline void backward_seats(
    const Learner* learner, const SeatFeatures* active, int players, const Activity* activities,
    const float* slopes, int32_t* gradient,
) noexcept nogil:
    cdef Words change[WIDTH_IN_WORDS]
    cdef int seat
    for seat in range(players):
        if slopes[seat] != 0:
            back_through_head(learner, &activities[seat], slopes[seat], gradient, change)
            add_to_rows(gradient, change, active.rows[seat], active.counts[seat], 1)


cdef inline bint is_blank(const Words* row) noexcept nogil:
    cdef Words seen = each_word(0)
    cdef int part
    for part in range(WIDTH_IN_WORDS):
        seen |= row[part]
    return not any_word(seen)


cdef inline void move_gradient(Words* row, Words* total) noexcept nogil:
    cdef int part
    if not is_blank(row):
        for part in range(WIDTH_IN_WORDS):
            total[part] += row[part]
            row[part] = each_word(0)


cdef inline void step_row(
    float* weights, float* squares, uint16_t* steps, const Words* total, float rate
) noexcept nogil:
    """RMSProp, on a row's own clock: one that is seldom seen takes no larger steps for that."""
    cdef Floats gradient, square
    cdef int part
    steps[0] = min(steps[0] + 1, <int>MEMORY)
    for part in range(WIDTH_IN_WORDS):
        gradient = to_floats(total[part])
        square = (<Floats*>squares)[part]
        square += (gradient * gradient - square) * each_float(<float>1 / steps[0])
        (<Floats*>squares)[part] = square
        (<Floats*>weights)[part] += (
            each_float(rate) * gradient / (square_root(square) + each_float(GRADIENT_SCALE >> 8))
        )
