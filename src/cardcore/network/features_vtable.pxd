# cython: language_level=3
"""One game's features, for the network and the trainer, which are compiled once for all games."""

from libc.stdint cimport int16_t, int32_t, uint16_t

from cardcore.base.units cimport HIDDEN, WIDTH
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport Rules
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport (
    Decision,
    FeatureSet,
    Groups,
    MoveFeatures,
    ScoreSheet,
    SeatFeatures,
)

# See games/features.pxd.in. All but the first need an unfinished deal.
cdef struct Features:
    FeatureSet (*feature_set)(const AnyPosition* options) noexcept nogil
    void (*group_moves)(
        const AnyPosition* position, const PublicFacts* facts, Groups* groups
    ) noexcept nogil
    int (*describe_moves)(
        const AnyPosition* options, const Decision* decisions, int count, MoveFeatures* active
    ) noexcept nogil
    void (*describe_seats)(const AnyPosition* position, SeatFeatures* active) noexcept nogil
    # Makes a legal move, and groups the moves after it. False if the deal is then over.
    bint (*play_and_group)(
        AnyPosition* position, PublicFacts* facts, int move, Groups* groups
    ) noexcept nogil

# A policy's or a critic's weights. The head is laid out again for multiplying two inputs at once.
# It comes first, so that no vector of an aligned network straddles two cache lines.
cdef struct Network:
    int32_t biases[HIDDEN]
    int16_t outputs[HIDDEN][2]
    int16_t direct[WIDTH]
    int16_t by_input_pair[WIDTH >> 1][HIDDEN][2]
    const Rules* rules
    const Features* features
    const int16_t* rows  # those of the features
    uint16_t padding[4]  # each names a row of zeros
    const Network* critic  # of a policy


cdef inline ScoreSheet sheet_of(const World* world) noexcept nogil:
    return ScoreSheet(&world.deal.totals[0], world.target)


cdef inline Decision decision_in(const World* world, const Groups* groups) noexcept nogil:
    return Decision(&world.position, &world.facts, groups, sheet_of(world))
