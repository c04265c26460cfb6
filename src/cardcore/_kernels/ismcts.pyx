"""Single-observer information-set Monte Carlo tree search (Cowling, Powley and Whitehouse)."""

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

cimport cardcore.search.playing.generic as playing
cimport cardcore.games.rules as rules
from cardcore._view cimport View, draw_world
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MoveSet, pop_move
from cardcore.cpython._arguments cimport read_int
from cardcore.games.four_a_four.position cimport FourAFourPosition
from cardcore.games.position cimport KIND_HEARTS, KIND_JINX, KIND_QUINTO, AnyPosition, Position
from cardcore.parts.turn cimport NOBODY, PHASE_FORK, PHASE_HOOK, PHASE_PASS, pack
from cardcore.search.budget cimport count_simulation, has_spent
from cardcore.search.root cimport Root, findings, first_moves, open_root
from cardcore.search.old_tree cimport (
    NO_NODE,
    Edge,
    Tree,
    close_tree,
    edges_of,
    node_after,
    open_tree,
    upper_bound,
)
from cardcore.search.values cimport final_values

cdef enum:
    ROOT = 0
    # A young node plays worse than a playout does, so an edge gets one only when it is well used.
    VISITS_BEFORE_GROWING = 64

cdef struct Search:
    Root root
    Tree tree
    MoveSet first_moves
    float spread  # the exploration constant, as a value

# The edges that one simulation took, and who chose each.
cdef struct Path:
    Edge* edges[MAX_LENGTH]
    int movers[MAX_LENGTH]
    int length


cdef inline bint is_secret(const Position* position, int seat) noexcept nogil:
    """Whether another seat has a choice that this seat may never see: a pick, fork or hook."""
    cdef int phase = position.turn.phase
    return position.turn.player != seat and phase in (PHASE_PASS, PHASE_FORK, PHASE_HOOK)


cdef inline int situation_of(const Position* position) noexcept nogil:
    cdef int situation = pack(position.turn.player, position.turn.phase)
    if Position is FourAFourPosition:
        return pack(situation, position.to_beat)
    else:
        return situation


cdef inline int select_move(
    Search* search, const Position* position, int node, MoveSet moves
) noexcept nogil:
    """Choose by UCB, and below the root lean to the move that a playout would make.

    The tree does not know another seat's hand, but the playout's player does. So such a seat tries
    no move until that player has liked it in some world.
    """
    cdef Edge* edges = edges_of(&search.tree, node)
    cdef bint tries_all = position.turn.player == search.root.seat
    cdef int favourite = playing.sensible_move(position, moves, NOBODY, &search.root.rng)
    cdef float favour = 0 if node == ROOT else search.spread
    cdef float best = -INFINITY
    cdef int chosen = favourite
    cdef int move = pop_move(&moves)
    cdef float bound
    while move >= 0:
        edges[move].offers += 1
        if edges[move].visits:
            bound = upper_bound(&edges[move], search.spread) + (favour if move == favourite else 0)
        elif move == favourite:
            bound = INFINITY
        else:
            bound = FLT_MAX if tries_all else -INFINITY
        if bound > best:
            best, chosen = bound, move
        move = pop_move(&moves)
    return chosen


cdef inline void descend(Search* search, Position* position, Path* path) noexcept nogil:
    """Make moves until the tree or the deal ends."""
    cdef MoveSet moves = search.first_moves
    cdef int node = ROOT
    cdef int move
    cdef Edge* edge
    path.length = 0
    while True:
        move = select_move(search, position, node, moves)
        edge = edges_of(&search.tree, node) + move
        path.edges[path.length] = edge
        path.movers[path.length] = position.turn.player
        path.length += 1
        rules.play(position, move)
        while not rules.is_over(position) and is_secret(position, search.root.seat):
            moves = rules.legal_moves(position)
            move = playing.sensible_move(position, moves, NOBODY, &search.root.rng)
            rules.play(position, move)
        if rules.is_over(position):
            return
        node = node_after(
            &search.tree, edge, situation_of(position), edge.visits >= VISITS_BEFORE_GROWING
        )
        if node == NO_NODE:
            return
        moves = rules.legal_moves(position)


cdef int simulate(const Position* game, Search* search) except -1 nogil:
    cdef AnyPosition world
    cdef Position position
    cdef Path path
    cdef int values[MAX_SEATS]
    cdef int step
    search.first_moves = first_moves(game, &search.root)
    while True:
        draw_world(search.root.sampler, &search.root.rng, &world)
        position = (<Position*>&world)[0]
        descend(search, &position, &path)
        playing.play_on(&position, NOBODY, &search.root.rng)
        final_values(&position, values)
        for step in range(path.length):
            path.edges[step].visits += 1
            path.edges[step].total += values[path.movers[step]]
        count_simulation(&search.root.budget)
        if has_spent(&search.root.budget, 1, 1):
            return 0


def search(View view not None, seed, simulations, nanoseconds, float exploration, max_bytes):
    """Return a dict from each move tried to its visits and mean return, and the tree's nodes."""
    cdef const AnyPosition* game = &view.so_far.position
    cdef int64_t most_bytes = read_int(max_bytes, "max_bytes", 0, 2**40)
    cdef Search search
    cdef int move
    open_root(&search.root, view, seed, simulations, nanoseconds)
    search.spread = exploration * game.turn.players
    try:
        if not open_tree(
            &search.tree, view.engine.shape.num_moves, search.root.budget.simulations, most_bytes
        ):
            raise MemoryError(f"there is no memory for a tree of {most_bytes:,} bytes")
        with nogil:
            if game.turn.kind == KIND_HEARTS:
                simulate(&game.hearts, &search)
            elif game.turn.kind == KIND_JINX:
                simulate(&game.jinx, &search)
            elif game.turn.kind == KIND_QUINTO:
                simulate(&game.quinto, &search)
            else:
                simulate(&game.four_a_four, &search)
        for move in range(search.tree.num_moves):
            search.root.visits[move] = search.tree.edges[move].visits
            search.root.totals[move] = search.tree.edges[move].total
    finally:
        close_tree(&search.tree)
    return findings(&search.root, game.turn.players), search.tree.size
