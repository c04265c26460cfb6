"""Turns deals into arrays for supervised learning."""

from collections.abc import Iterable

import numpy as np

from cpython.object cimport PyObject_IsInstance
from libc.stdint cimport int64_t, int8_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cardcore._bindings.arguments cimport Output, open_output
from cardcore._bindings.batch_input cimport is_same_game
from cardcore._bindings.engine cimport Engine
from cardcore._bindings.state cimport State
from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.interrupt cimport check_interrupt
from cardcore.base.moveset cimport MoveSet, pop_move
from cardcore.base.rng cimport hash_in
from cardcore.games.history cimport History, World
from cardcore.games.position cimport passing_in
from cardcore.games.vtable cimport Rules
from cardcore.parts.passing cimport picked_by
from cardcore.parts.turn cimport PHASE_PASS

cdef enum:
    # A chunk ends with the deal that brings it to so many rows, or so many deals.
    CHUNK_ROWS = 8192

# Each points to the next row to write.
cdef struct Columns:
    int8_t* tensors
    uint8_t* legal
    int64_t* moves
    int64_t* seats
    double* returns
    Mask* hands


def dataset(states):
    """Yield dicts of arrays with a row for each move of some states, a chunk of deals at a time.

    `tensors` and `legal` are what the mover knew, `moves` what it did and `seats` who it was.
    `returns` (by seat) and `hands` (piles as in `sample_hands`) were hidden from it: they are
    labels. `deals` is the place among `states`, and `shuffles` a hash of the hands as dealt, by
    which to split training from test data. A chunk holds whole deals of one game.
    """
    if not PyObject_IsInstance(states, Iterable):
        raise TypeError(f"states must be an iterable of states, not {type(states).__name__}")
    return chunks_of(iter(states))


def chunks_of(states):
    cdef dict waiting = {}  # the states that have moves, by their places
    cdef Py_ssize_t rows = 0, start = 0
    cdef State state, first = None
    for index, item in enumerate(states):
        check_interrupt()
        if not isinstance(item, State):
            raise TypeError(f"deal {index}: expected a State, not {type(item).__name__}")
        # The source may go on to play in the state that it gave.
        state = item.clone()
        if waiting and (
            max(rows, index - start) >= CHUNK_ROWS or not is_same_game(state.engine, first.engine)
        ):
            yield chunk_of(list(waiting.values()), list(waiting), rows)
            waiting, rows = {}, 0
        if not waiting:
            first, start = state, index
        if state.so_far.length:
            waiting[index] = state
            rows += state.so_far.length
    if waiting:
        yield chunk_of(list(waiting.values()), list(waiting), rows)


cdef int64_t shuffle_hash(State state) noexcept:
    cdef uint64_t digest = 0
    cdef int seat
    for seat in range(state.engine.shape.players):
        digest = hash_in(digest, state.so_far.deal.hands[seat])
    return digest >> 1


cdef dict chunk_of(list states, list places, Py_ssize_t rows):
    cdef Engine game = (<State>states[0]).engine
    cdef int players = game.shape.players
    cdef Output tensors = open_output(None, (rows, game.rules.tensor_size(&game.blank)), np.int8)
    cdef Output legal = open_output(None, (rows, game.shape.num_moves), np.bool_)
    cdef Output moves = open_output(None, (rows,), np.int64)
    cdef Output seats = open_output(None, (rows,), np.int64)
    cdef Output returns = open_output(None, (rows, players), np.float64)
    cdef Output hands = open_output(None, (rows, players + 1), np.int64)
    cdef Columns columns = Columns(
        <int8_t*>tensors.data, <uint8_t*>legal.data, <int64_t*>moves.data, <int64_t*>seats.data,
        <double*>returns.data, <Mask*>hands.data,
    )
    cdef State state
    memset(legal.data, 0, legal.buffer.len)
    for state in states:
        write_deal(&columns, game.rules, &state.so_far, game.match_target, game.shape.num_moves)
    lengths = [state.so_far.length for state in states]
    return {
        "tensors": tensors.array,
        "legal": legal.array,
        "moves": moves.array,
        "seats": seats.array,
        "returns": returns.array,
        "hands": hands.array,
        "deals": np.array(places, np.int64).repeat(lengths),
        "shuffles": np.array([shuffle_hash(state) for state in states], np.int64).repeat(lengths),
    }


cdef void write_deal(
    Columns* out, const Rules* rules, const History* history, int target, int num_moves
) noexcept nogil:
    cdef int players = history.position.turn.players
    cdef double returns[MAX_SEATS]
    cdef World world
    cdef MoveSet legal
    cdef int index, pile, move
    rules.returns(&history.position, returns)
    world.position = history.position
    world.deal = history.deal
    rules.replay_with_facts(&world.position, &world.facts, &world.deal, history.moves, 0)
    legal = rules.legal_moves(&world.position)
    for index in range(history.length):
        out.moves[index] = history.moves[index]
        out.seats[index] = world.position.turn.player
        out.tensors = rules.write_tensor(
            &world.position, &world.facts, &world.deal, target, out.seats[index], out.tensors
        )
        move = pop_move(&legal)
        while move >= 0:
            out.legal[move] = True
            move = pop_move(&legal)
        memcpy(out.returns, returns, players * sizeof(double))
        for pile in range(players + 1):
            out.hands[pile] = rules.pile(&world.position, pile)
        if world.position.turn.phase == PHASE_PASS:
            for pile in range(players):
                out.hands[pile] |= picked_by(passing_in(&world.position), pile)
        out.legal += num_moves
        out.returns += players
        out.hands += players + 1
        rules.advance(&world, history.moves[index], &legal)
    out.moves += history.length
    out.seats += history.length
