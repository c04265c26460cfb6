# Ways in for the tests, to what the public calls do not show by themselves.

import numpy as np

from cardcore.cpython._arguments cimport Output, open_output, read_int
from cardcore._state cimport State
from cardcore.lanes.block cimport Block, Layout, deal_cards
from cardcore.lanes.dice cimport Dice, roll_several, seed_dice
from cardcore.lanes.vector cimport LANES, Lanes, each


cdef bint are_alike(State state, State other) except -1:
    return (
        state.engine is other.engine
        and state.course.length == other.course.length
        and state.course.position.turn.phase == other.course.position.turn.phase
        and (
            state.course.position.turn.kind == turn.KIND_FOUR_A_FOUR or state.trick == other.trick
        )
    )


def _play_each(states, uint64_t seed, bint by_mask_rules=False):
    """Play each state out once, by `from_each` or without lanes."""
    cdef tuple listed = tuple(states)
    if not listed:
        raise ValueError("there must be at least one state")
    cdef State model = <State?>listed[0]
    cdef Output scores = open_output(None, (len(listed), model.engine.shape.players), np.int16)
    cdef Output room = open_output(None, (len(listed), sizeof(AnyPosition) // 8), np.uint64)
    cdef AnyPosition* positions = <AnyPosition*>room.data
    cdef Rows rows = Rows(EACH_POSITION, seed, 0, len(listed), <int16_t*>scores.data)
    cdef State state
    for row in range(len(listed)):
        state = <State?>listed[row]
        positions[row] = state.course.position
        if state is not model and not are_alike(state, model):
            raise ValueError("the states must be at the same point of the same game")
    if not by_mask_rules:
        model.engine.playouts.from_each(positions, seed, 0, rows.count, rows.scores)
    elif positions.turn.kind == turn.KIND_HEARTS:
        play_one_by_one(&positions.hearts, rows)
    elif positions.turn.kind == turn.KIND_JINX:
        play_one_by_one(&positions.jinx, rows)
    elif positions.turn.kind == turn.KIND_QUINTO:
        play_one_by_one(&positions.quinto, rows)
    else:
        play_one_by_one(&positions.four_a_four, rows)
    return scores.array


cdef object by_lane(const Lanes* vectors, int count):
    cdef bytes raw = (<const char*>vectors)[:count * LANES]
    return np.frombuffer(raw, np.uint8).reshape(count, LANES).T


def _roll_three(bound, n):
    """Return n rows of three rolls that share one fraction."""
    cdef Lanes bounds[3]
    cdef Lanes rolls[3]
    cdef Dice dice
    bounds[0] = bounds[1] = bounds[2] = each(read_int(bound, "bound", 1, 40))
    blocks = []
    for row in range(0, read_int(n, "n", 1, 1_000_000), LANES):
        seed_dice(&dice, 0, FOR_PLAYOUTS, row)
        roll_several(&dice, bounds, 3, rolls)
        blocks.append(by_lane(rolls, 3))
    return np.concatenate(blocks)[:n]


def _deal_seven(n):
    """Deal the cards 0 ... 6 to three seats n times. A row is the hands and the face-down card."""
    cdef Block block
    cdef Dice dice
    block.hand_size, block.face_down_size = 2, 1
    blocks = []
    for row in range(0, read_int(n, "n", 1, 1_000_000), LANES):
        seed_dice(&dice, 0, FOR_SIMULATE, row)
        deal_cards(&block, Layout(3, 1, 0), 0x7F, &dice)
        hands = [by_lane(block.hands[seat], 2) for seat in range(3)]
        blocks.append(np.hstack([*hands, by_lane(block.face_down, 1)]))
    return np.concatenate(blocks)[:n]
