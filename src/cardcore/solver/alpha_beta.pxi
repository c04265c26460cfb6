"""Paranoid alpha-beta search with a null window, over positions with all cards known.

The hero's side maximises the hero's value, and every other seat minimises it. A search asks only
whether value >= goal, and returns a fail-soft bound.
"""

from libc.stdint cimport INT16_MAX, INT16_MIN, uint64_t

cimport cardcore.games.bounds as solving
cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask, bit, has_bit, pop_lowest_bit
from cardcore.base.compiler cimport unlikely
from cardcore.base.deck cimport ANY_CARD
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, moves_from_mask, pop_move
from cardcore.games.position cimport AnyPosition, Position, TrickGamePosition
from cardcore.parts.bounds cimport Bounds, Key
from cardcore.parts.turn cimport NO_MOVE
from cardcore.search.values cimport final_value
from cardcore.solver.partition_search cimport (
    cards_as_good,
    find_owners,
    move_at,
    packed_win_ranks,
    place_of,
    play_for_win_ranks,
    unpacked_win_ranks,
    with_whole_runs,
)
from cardcore.solver.relaxation cimport (
    cards_to_try,
    find_heights,
    give_trick,
    is_worth_relaxing,
    relaxed_win_ranks,
    possible_takers,
)
from cardcore.solver.transposition_table cimport (
    NO_BEST_MOVE,
    Bucket,
    Entry,
    Range,
    HashTable,
    bucket_for,
    probe,
    probe_by_heights,
    settles,
    store,
    store_values,
)
from cardcore.solver.vtable cimport CANCELLED, OUT_OF_NODES, Query

include "cardcore/base/inlining.pxi"

cdef enum:
    NODES_BETWEEN_POLLS = 1 << 14
    UNBOUNDED = 10000
    TRY_FIRST = 2000

# What one level of the search keeps. These are not on the stack, which a thread may have little of.
cdef struct Ply:
    AnyPosition child
    int ranked[MAX_MOVES]

# What a search found beside the value.
cdef struct Proof:
    Mask win_ranks
    int best_move  # a move that settled the goal (a card by its `place_of`), or NO_BEST_MOVE

cdef struct Solver:
    HashTable table
    Ply* plies
    uint64_t nodes
    uint64_t next_poll  # a count of nodes
    Query* query
    int hero


cdef inline bint count_node(Solver* solver) noexcept nogil:
    """Say whether to stop. From then on every search returns at once, and means nothing."""
    solver.nodes += 1
    return unlikely(solver.nodes > solver.next_poll) and must_stop(solver)


cdef bint must_stop(Solver* solver) noexcept nogil:
    cdef Query* query = solver.query
    if query.failure:
        return True
    if solver.nodes > query.max_nodes:
        query.failure = OUT_OF_NODES
    elif query.is_cancelled != NULL and query.is_cancelled(query.context):
        query.failure = CANCELLED
    else:
        solver.next_poll = min(solver.nodes + NODES_BETWEEN_POLLS, query.max_nodes)
    return query.failure


cdef inline int take_best(int* ranked, int count) noexcept nogil:
    """Remove and return the greatest of the first `count`."""
    cdef int best = ranked[count - 1]
    cdef int index, other
    for index in range(count - 1):
        other = ranked[index]
        ranked[index] = min(best, other)
        best = max(best, other)
    return best


cdef inline int rank_moves(
    int* ranked, const Position* position, int hero, MoveSet moves, int first
) noexcept nogil:
    """List the moves, each in the lowest byte of a guess at its worth. Return how many."""
    cdef int count = count_moves(&moves)
    cdef int index, move, order
    if count == 1:
        ranked[0] = pop_move(&moves)
        return 1
    for index in range(count):
        move = pop_move(&moves)
        order = solving.move_order(position, hero, move) + TRY_FIRST * (move == first)
        ranked[index] = order * 256 + move
    return count


cdef inline Mask make_move(Position* position, int move) noexcept nogil:
    """Return the move's winning ranks."""
    if Position in TrickGamePosition:
        return play_for_win_ranks(position, move)
    else:
        rules.play(position, move)
        return 0


cdef inline Range range_of(int value, int goal, int banked) noexcept nogil:
    """What a search's result says of the value."""
    return Range(value - banked, INT16_MAX) if value >= goal else Range(INT16_MIN, value - banked)


cdef inline int value_in(Range values, int goal, int banked) noexcept nogil:
    return banked + (values.least if values.least >= goal - banked else values.most)


cdef inline int try_relaxed_moves(
    Solver* solver, Ply* ply, const TrickGamePosition* position, int goal
) noexcept nogil:
    cdef TrickGamePosition* child = <TrickGamePosition*>&ply.child
    cdef int hero = solver.hero
    cdef MoveSet cards = moves_from_mask(cards_to_try(position, hero))
    cdef int count = rank_moves(ply.ranked, position, hero, cards, NO_MOVE)
    cdef bint is_for_hero = position.turn.player == hero
    cdef bint is_last = position.tricks.size == rules.num_players(position) - 1
    cdef int best = -UNBOUNDED if is_for_hero else UNBOUNDED
    cdef Mask takers
    cdef int card, value, outcome, taker
    while count and (best >= goal) != is_for_hero:
        card = take_best(ply.ranked, count) & 255
        count -= 1
        takers = possible_takers(position, hero, card) if is_last else bit(hero)
        value = UNBOUNDED
        while takers and value >= goal:
            child[0] = position[0]
            taker = hero if has_bit(takers, hero) else pop_lowest_bit(&takers)
            takers &= ~bit(hero)
            if is_last:
                give_trick(child, taker)
            rules.play(child, card)
            outcome = search_relaxed(solver, ply + 1, child, goal)
            value = min(value, outcome)
        best = max(best, value) if is_for_hero else min(best, value)
    return best


cdef int search_relaxed(
    Solver* solver, Ply* ply, const TrickGamePosition* position, int goal
) noexcept nogil:
    """Like `search`, under the rules of relaxation.pxd."""
    cdef const Entry* hit
    cdef Bounds bounds
    cdef Entry found
    cdef Key key
    cdef int value
    if count_node(solver):
        return goal
    if rules.is_over(position):
        return final_value(position, solver.hero)
    bounds = solving.bounds(position, solver.hero, goal)
    if bounds.least >= goal or bounds.most < goal:
        return bounds.least if bounds.least >= goal else bounds.most
    if solving.has_key(position):
        key = solving.relaxed_key(position)
        find_heights(position, solver.hero, &found.layout)
        hit = probe_by_heights(
            &solver.table, bucket_for(&solver.table, &key), &found.layout, goal - bounds.banked
        )
        if hit != NULL:
            return value_in(hit.values, goal, bounds.banked)
    value = try_relaxed_moves(solver, ply, position, goal)
    if solving.has_key(position):
        found.win_ranks, found.values = ANY_CARD, range_of(value, goal, bounds.banked)
        store(&solver.table, &key, &found, NO_BEST_MOVE)
    return value


cdef inline int try_moves(
    Solver* solver, Ply* ply, const Position* position, MoveSet legal, int goal, Proof* proof
) noexcept nogil:
    """Search the moves, the proof's best move first, until one settles the goal."""
    cdef MoveSet distinct = legal
    cdef Position* child = <Position*>&ply.child
    cdef bint is_for_hero = solving.is_for_hero(position, solver.hero)
    cdef int best = -UNBOUNDED if is_for_hero else UNBOUNDED
    cdef int move = proof.best_move
    cdef Mask untried = 0  # in a trick game
    cdef bint is_ranked = True
    cdef Mask win_ranks
    cdef int count = 0  # of ranked moves left
    cdef int value
    if Position in TrickGamePosition:
        distinct = rules.distinct_moves(position)
        untried = distinct.words[0]
        if proof.best_move < count_moves(&legal):
            move = move_at(legal.words[0], untried, proof.best_move)
        is_ranked = not (position.tricks.size and solving.follows_by_rule(position))
    if is_ranked:
        count = rank_moves(ply.ranked, position, solver.hero, distinct, move)
    proof[0] = Proof(0, NO_BEST_MOVE)
    while untried or count:
        if is_ranked:
            move = take_best(ply.ranked, count) & 255
            count -= 1
        if Position in TrickGamePosition:
            if not is_ranked:
                move = solving.next_follower(position, untried)
            elif not has_bit(untried, move):
                continue
            untried ^= bit(move)
        child[0] = position[0]
        win_ranks = make_move(child, move)
        value = search(solver, ply + 1, child, goal, &win_ranks)
        if (value >= goal) == is_for_hero:
            proof[0] = Proof(win_ranks, move)
            if Position in TrickGamePosition:
                proof.best_move = place_of(legal.words[0], move)
            return value
        best = max(best, value) if is_for_hero else min(best, value)
        proof.win_ranks |= win_ranks
        if Position in TrickGamePosition:
            if untried:
                untried &= ~cards_as_good(position, move, win_ranks)
    if Position in TrickGamePosition:
        proof.win_ranks = with_whole_runs(
            position, legal.words[0], distinct.words[0], proof.win_ranks
        )
    return best


cdef inline int probe_or_search(
    Solver* solver, Ply* ply, const Position* position, MoveSet legal, int goal, int banked,
    Mask* win_ranks,
) noexcept nogil:
    cdef Key key = solving.key(position)
    cdef const Bucket* bucket = bucket_for(&solver.table, &key)
    cdef Proof proof = Proof(0, bucket.best_move if bucket.count else <int>NO_BEST_MOVE)
    cdef const Entry* hit
    cdef Mask in_play
    cdef Entry found
    cdef int value
    if Position in TrickGamePosition:
        in_play = find_owners(position, &found.layout)
        hit = probe(&solver.table, bucket, &found.layout, goal - banked)
        if hit != NULL:
            win_ranks[0] |= unpacked_win_ranks(hit.win_ranks, in_play, solving.suit_size(position))
            return value_in(hit.values, goal, banked)
    elif bucket.count and settles(bucket.contents.values, goal - banked):
        return value_in(bucket.contents.values, goal, banked)
    value = try_moves(solver, ply, position, legal, goal, &proof)
    found.values = range_of(value, goal, banked)
    if Position in TrickGamePosition:
        found.win_ranks = packed_win_ranks(proof.win_ranks, in_play, solving.suit_size(position))
        store(&solver.table, &key, &found, proof.best_move)
        win_ranks[0] |= proof.win_ranks
    else:
        store_values(&solver.table, &key, found.values, proof.best_move)
    return value


cdef int search(
    Solver* solver, Ply* ply, Position* position, int goal, Mask* win_ranks
) noexcept nogil:
    """Null-window search: find whether the hero can force `goal`, and add the winning ranks.

    A result of `goal` or more is a lower bound on the value, and any other an upper bound. Forced
    moves are made in `position` itself.
    """
    cdef Proof proof = Proof(0, NO_BEST_MOVE)
    cdef MoveSet legal
    cdef Bounds bounds
    cdef int value
    while True:
        if count_node(solver):
            return goal
        if rules.is_over(position):
            return final_value(position, solver.hero)
        if solving.has_key(position) or solving.is_ducking(position):
            bounds = solving.bounds(position, solver.hero, goal)
            if bounds.least >= goal or bounds.most < goal:
                win_ranks[0] |= bounds.win_ranks
                return bounds.least if bounds.least >= goal else bounds.most
        legal = rules.legal_moves(position)
        if count_moves(&legal) > 1:
            break
        win_ranks[0] |= make_move(position, pop_move(&legal))
    if not solving.has_key(position):
        value = try_moves(solver, ply, position, legal, goal, &proof)
        win_ranks[0] |= proof.win_ranks
        return value
    if Position in TrickGamePosition:
        if is_worth_relaxing(position, solver.hero):
            value = search_relaxed(solver, ply, position, goal)
            if value >= goal:
                win_ranks[0] |= relaxed_win_ranks(position, solver.hero)
                return value
    return probe_or_search(solver, ply, position, legal, goal, bounds.banked, win_ranks)
