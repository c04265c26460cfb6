# cython: language_level=3, cdivision=True
"""The network as it plays: in integers, so that every CPU makes the same moves.

A candidate's rows and the shared ones are added up. That goes through a ReLU, a second layer with
a ReLU, and a weighted sum of both layers. A move is as likely as e to the score of its group.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport nth_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, pop_move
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
    total_words,
)
from cardcore.games.history cimport World
from cardcore.network.features_vtable cimport Network, sheet_of
from cardcore.parts.features.rows cimport Groups

cdef enum:
    ODDS_BITS = 24  # the best move's odds are 2**ODDS_BITS, and the worst one's at least 1
    OCTAVE_BITS = 16


cdef inline void set_weights(Network* network, const int16_t* table) noexcept nogil:
    """The table must outlive the network."""
    cdef int unit, index
    network.rows = table + HEAD_ROWS * WIDTH
    for unit in range(HIDDEN):
        network.biases[unit] = table[LAST_ROW * WIDTH + unit] * (1 << FRACTION_BITS)
        network.outputs[unit][0] = table[LAST_ROW * WIDTH + HIDDEN + unit]
        network.outputs[unit][1] = 0
        for index in range(WIDTH):
            network.by_input_pair[index // 2][unit][index % 2] = table[unit * WIDTH + index]
    for index in range(WIDTH):
        network.direct[index] = table[DIRECT_ROW * WIDTH + index]


cdef inline int32_t score_of(const Network* network, const int16_t* first) noexcept nogil:
    """With twice FRACTION_BITS bits after the point."""
    cdef Words second[HIDDEN_IN_WORDS]
    cdef Words score = each_word(0)
    cdef Shorts inputs
    cdef int part, pair
    for part in range(HIDDEN_IN_WORDS):
        second[part] = (<const Words*>network.biases)[part]
    for pair in range(WIDTH // 2):
        inputs = <Shorts>each_word((<const uint32_t*>first)[pair])
        for part in range(HIDDEN_IN_WORDS):
            second[part] = add_dot_pairs(
                second[part], inputs, (<const Shorts*>network.by_input_pair[pair])[part]
            )
    for part in range(WIDTH_IN_SHORTS):
        score = add_dot_pairs(
            score, (<const Shorts*>first)[part], (<const Shorts*>network.direct)[part]
        )
    for part in range(HIDDEN_IN_WORDS):
        inputs = positive_narrowed(second[part], FRACTION_BITS)
        score = add_dot_pairs(score, inputs, (<const Shorts*>network.outputs)[part])
    return total_words(score)


cdef inline int score_groups(
    const Network* network, const World* world, const Groups* groups, int32_t* scores
) noexcept nogil:
    """Return the first of the best."""
    cdef Shorts first_layers[MAX_MOVES][WIDTH_IN_SHORTS]
    cdef int64_t best = -(<int64_t>1 << 62)
    cdef int index
    network.features.add_up_moves(
        &world.position, &world.facts, sheet_of(world), groups, network.rows, <int16_t*>first_layers
    )
    for index in range(groups.count):
        scores[index] = score_of(network, <int16_t*>first_layers[index])
        best = max(best, <int64_t>scores[index] * 256 + 255 - index)
    return 255 - <uint8_t>best


cdef inline void score_seats(
    const Network* critic, const World* world, float* scores
) noexcept nogil:
    cdef Shorts first_layers[MAX_SEATS][WIDTH_IN_SHORTS]
    cdef int seat
    critic.features.add_up_seats(&world.position, critic.rows, <int16_t*>first_layers)
    for seat in range(world.position.turn.players):
        scores[seat] = score_of(critic, <int16_t*>first_layers[seat])
        scores[seat] /= 1 << 2 * FRACTION_BITS


cdef inline uint32_t odds_below_best(uint64_t octaves) noexcept nogil:
    """2**(ODDS_BITS - octaves), within 0.02%, by a cubic over the fraction."""
    cdef uint64_t fraction = octaves & ((1 << OCTAVE_BITS) - 1)
    cdef uint64_t term = 3873000 - (fraction * 663000 >> OCTAVE_BITS)
    term = 11598608 - (fraction * term >> OCTAVE_BITS)
    term = (1 << ODDS_BITS) - (fraction * term >> OCTAVE_BITS)
    return max(term >> min(octaves >> OCTAVE_BITS, <uint64_t>ODDS_BITS), <uint64_t>1)


cdef inline uint64_t sharpness_at(float temperature) noexcept nogil:
    """The octaves of odds in a unit of score, times 2**36; or 0 for the best move alone."""
    if not temperature > 0:
        return 0
    # log2(e) * 2**(OCTAVE_BITS - 2 * FRACTION_BITS + 20)
    return <uint64_t>min(max(378193.85 / <double>temperature, 1.0), 4294967295.0)


cdef inline uint32_t find_odds(
    const Network* network, const World* world, const Groups* groups, uint64_t sharpness,
    uint32_t* odds,
) noexcept nogil:
    """Write the odds of one move of each group, and return the total over all moves."""
    cdef int32_t scores[MAX_MOVES]
    cdef uint32_t total = 0
    cdef int index, best
    if groups.count == 1:
        odds[0] = 1
        return groups.sizes[0]
    best = score_groups(network, world, groups, scores)
    for index in range(groups.count):
        odds[index] = odds_below_best((<int64_t>scores[best] - scores[index]) * sharpness >> 20)
        total += odds[index] * groups.sizes[index]
    return total


cdef inline int best_move(
    const Network* network, const World* world, const Groups* groups
) noexcept nogil:
    cdef int32_t scores[MAX_MOVES]
    return groups.lowest[score_groups(network, world, groups, scores) if groups.count > 1 else 0]


cdef inline int move_in_group(const Groups* groups, int group, uint32_t luck) noexcept nogil:
    cdef int member = <uint64_t>luck * groups.sizes[group] >> 32
    cdef int lowest = groups.lowest[group]
    return lowest + nth_bit(groups.legal.words[lowest >> 6] >> (lowest & 63), member)


cdef inline int move_by_odds(
    const Groups* groups, const uint32_t* odds, uint32_t total, uint64_t luck
) noexcept nogil:
    cdef int64_t left = (luck >> 32) * total >> 32
    cdef int group = 0
    cdef int index
    for index in range(groups.count - 1):
        left -= odds[index] * groups.sizes[index]
        group += left >= 0
    return move_in_group(groups, group, <uint32_t>luck)


cdef inline int list_chances(
    const Network* network, const World* world, const Groups* groups, uint64_t sharpness,
    uint8_t* moves, float* chances,
) noexcept nogil:
    cdef uint32_t odds[MAX_MOVES]
    cdef MoveSet legal = groups.legal
    cdef int best = -1 if sharpness else best_move(network, world, groups)
    cdef double total = find_odds(network, world, groups, sharpness, odds) if sharpness else 0
    cdef int count = 0
    cdef int index
    for index in range(groups.count):
        for _ in range(groups.sizes[index]):
            moves[count] = pop_move(&legal)
            chances[count] = odds[index] / total if sharpness else <double>(moves[count] == best)
            count += 1
    return count
