# cython: language_level=3, cdivision=True
"""Ways in for the tests, to what the public calls do not show by themselves."""

import numpy as np

from libc.stdint cimport int16_t, uint64_t, uint8_t

from cardcore._bindings.arguments cimport Output, open_output
from cardcore._bindings.network cimport learning_kernel, network_of
from cardcore._bindings.state cimport State
from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Rng, seed_rng
from cardcore.base.vector cimport LANES, Lanes, each
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition
from cardcore.network.features_vtable cimport Network, decision_in
from cardcore.network.gradient cimport drop_zero_rows
from cardcore.network.softmax cimport list_sizes
from cardcore.parts.features.active cimport Decision, Groups, MoveFeatures, column_of
from cardcore.parts.lanes.block cimport Block, Layout, deal_cards
from cardcore.parts.lanes.rng cimport LaneRng, roll_several, seed_lanes
from cardcore.policies.priors cimport Priors


def play_each(list states, uint64_t seed, bint by_mask_rules=False):
    """Play out once each of some states that a seat cannot tell apart, in lanes or without."""
    cdef State model = states[0]
    cdef int players = model.engine.shape.players
    cdef Output scores = open_output(None, (len(states), players), np.int16)
    cdef Output room = open_output(None, (len(states), sizeof(AnyPosition) // 8), np.uint64)
    cdef AnyPosition* positions = <AnyPosition*>room.data
    cdef Rng rng
    cdef int row
    for row in range(len(states)):
        positions[row] = (<State?>states[row]).so_far.position
        if by_mask_rules:
            seed_rng(&rng, seed, FOR_PLAYOUTS, row)
            model.engine.rules.play_out(&positions[row], &rng)
            model.engine.rules.scores(&positions[row], <int16_t*>scores.data + row * players)
    if not by_mask_rules:
        model.engine.playouts.from_each(positions, seed, 0, len(states), <int16_t*>scores.data)
    return scores.array


def seen_in_state(State state not None, policy):
    """What a policy makes of a state with every hand in it, as it would inside a playout.

    Return the rows of each group of moves, the groups' sizes, and the moves' chances.
    """
    cdef History* history = &state.so_far
    cdef Priors priors
    cdef Priors* out = &priors
    cdef uint8_t sizes[MAX_MOVES]
    cdef MoveFeatures seen
    cdef Decision decision
    cdef Groups groups
    cdef const Network* network = network_of(state.engine, policy)
    cdef World world
    cdef const World* asked = &world
    world.position = state.engine.blank
    world.deal, world.target = history.deal, state.engine.match_target
    state.engine.rules.replay_with_facts(
        &world.position, &world.facts, &history.deal, history.moves, history.length
    )
    network.features.group_moves(&world.position, &world.facts, &groups)
    decision = decision_in(&world, &groups)
    network.features.describe_moves(&world.position, &decision, 1, &seen)
    drop_zero_rows(&seen)
    learning_kernel().probabilities(network, &asked, 1, &out)
    list_sizes(&groups, sizes)
    shared = [seen.shared[0][index] for index in range(seen.num_shared[0])]
    columns = [column_of(&seen, 0, index) for index in range(groups.count)]
    return {
        "moves": [shared + [seen.own[k][at] for k in range(seen.num_own)] for at in columns],
        "sizes": [sizes[index] for index in range(groups.count)],
        "table_size": network.features.feature_set(&world.position).policy_rows,
        "chances": {priors.moves[index]: priors.chances[index] for index in range(priors.count)},
    }


cdef object by_lane(const Lanes* vectors, int count):
    cdef bytes raw = (<const char*>vectors)[:count * LANES]
    return np.frombuffer(raw, np.uint8).reshape(count, LANES).T


def roll_three(int bound, n):
    """Return n rows of three rolls that share one fraction."""
    cdef Lanes bounds[3]
    cdef Lanes rolls[3]
    cdef LaneRng rng
    bounds[0] = bounds[1] = bounds[2] = each(bound)
    blocks = []
    for row in range(0, n, LANES):
        seed_lanes(&rng, 0, FOR_PLAYOUTS, row)
        roll_several(&rng, bounds, 3, rolls)
        blocks.append(by_lane(rolls, 3))
    return np.concatenate(blocks)[:n]


def deal_seven(n):
    """Deal the cards 0 ... 6 to three seats n times. A row is the hands and the face-down card."""
    cdef Block block
    cdef LaneRng rng
    block.hand_size, block.face_down_size = 2, 1
    blocks = []
    for row in range(0, n, LANES):
        seed_lanes(&rng, 0, FOR_SIMULATE, row)
        deal_cards(&block, Layout(3, 1, 0), 0x7F, &rng)
        hands = [by_lane(block.hands[seat], 2) for seat in range(3)]
        blocks.append(np.hstack([*hands, by_lane(block.face_down, 1)]))
    return np.concatenate(blocks)[:n]
