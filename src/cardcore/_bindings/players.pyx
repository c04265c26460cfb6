"""Gets the moves of resolved players, for a batch and for the arena."""

from collections.abc import Sequence
from itertools import islice

from cpython.object cimport PyObject_IsInstance
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memset

from cardcore._bindings.arguments cimport read_seed
from cardcore._bindings.batch_input cimport illegal_move_error, in_row
from cardcore._bindings.engine cimport Engine, read_move
from cardcore._bindings.network cimport CompiledPolicy, learning_kernel, network_of
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.state cimport State, state_from_history
from cardcore._bindings.view cimport View, new_view, sampling_of
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.interrupt cimport check_interrupt
from cardcore.base.moveset cimport MoveSet, count_moves, has_move, nth_move
from cardcore.base.rng cimport Rng, hash_in, random_word
from cardcore.batch.choice cimport seed_for_choose, seed_for_opponent
from cardcore.batch.vtable cimport (
    CALLER,
    DEAL_OVER,
    IN_PYTHON,
    LEFT_TO_PYTHON,
    LOGIT_IS_INFINITE,
    LOGIT_IS_NAN,
    NO_FINITE_LOGIT,
    POLICY,
    UNIFORM,
    BatchCall,
    Player,
    RowJobs,
    row_number,
)
from cardcore.belief.info_set cimport InfoSet, hash_info_set
from cardcore.belief.vtable cimport Sampling
from cardcore.games.history cimport History, World
from cardcore.parts.turn cimport NOBODY, PHASE_OVER

from cardcore._basics.players import resolve
from cardcore.errors import IllegalMove, NotationError, quote

cdef enum:
    VIEWS_AT_ONCE = 1024

cdef dict LOGIT_ERRORS = {
    LOGIT_IS_NAN: "the logit of a legal move is NaN",
    LOGIT_IS_INFINITE: "the logit of a legal move is +inf",
    NO_FINITE_LOGIT: "no legal move has a finite logit",
}


cdef object read_player(Engine game, object player):
    if isinstance(player, CompiledPolicy):
        network_of(game, player)  # refuses a policy for another game
    return None if player is None else resolve(player, game)


cdef list read_opponents(Engine game, object opponents):
    cdef int seats = game.shape.players
    if opponents is None:
        opponents = [None] * seats
    if isinstance(opponents, (str, bytes)) or not PyObject_IsInstance(opponents, Sequence):
        raise TypeError(
            f"opponents must be a list with a player or None for each seat, not {quote(opponents)}"
        )
    cdef list listed = list(islice(opponents, seats + 1))
    if len(listed) != seats:
        raise ValueError(f"opponents must have {seats} entries, not {len(opponents)}")
    for seat, player in enumerate(listed):
        if player is not None and not callable(player):
            raise TypeError(
                f"the opponent in seat {seat} must be a policy, a bot such as "
                f'cardcore.bots.make("heuristic"), or None, not {quote(player)}'
            )
    if all([player is not None for player in listed]):
        raise ValueError("at least one of the opponents must be None: that seat is the caller's")
    return [read_player(game, player) for player in listed]


cdef int make_native(Engine game, object player, double temperature, Player* native) except -1:
    native[0] = Player(CALLER if player is None else IN_PYTHON, learning_kernel(), NULL, 0, 0)
    if player is not None and player.policy is not None:
        native.kind, native.network = POLICY, network_of(game, player.policy)
        native.temperature = temperature if player.call is player.policy else 0
    elif player is not None and player.uniform_seed is not None:
        native.kind, native.seed = UNIFORM, read_seed(player.uniform_seed)
    return 0


cdef inline int uniform_move(
    Engine game, const InfoSet* info, const MoveSet* legal, uint64_t seed
) noexcept nogil:
    cdef uint64_t word = hash_info_set(hash_in(game.options_hash, seed), info, game.shape.players)
    return nth_move(legal, (word >> 32) * count_moves(legal) >> 32)


def uniform_move_in(View view not None, seed):
    """Return a legal move that is drawn from the seed and the view alone."""
    if count_moves(&view.so_far.legal) == 0:
        raise ValueError("the view's seat is not to move")
    return uniform_move(view.engine, &view.info, &view.so_far.legal, read_seed(seed))


cdef int native_move(
    Engine game, const Sampling* sampling, const Player* player, const World* world,
    History* history,
) noexcept nogil:
    """The move that the player makes when it is called with the mover's view."""
    cdef uint8_t move = 0
    cdef InfoSet info
    cdef History seen
    if player.kind == POLICY:
        player.learning.choose(player.network, &world, 1, 0, NULL, &move)
        return move
    if count_moves(&history.legal) == 1:
        return nth_move(&history.legal, 0)
    memset(&info, 0, sizeof(info))
    history.position = world.position
    sampling.observe(&history.position, history, world.position.turn.player, &info, &seen, NULL)
    return uniform_move(game, &info, &history.legal, player.seed)


def play_natively(State state not None, tuple players not None):
    """Return the state at the deal's end, or at the turn of a player that needs Python."""
    cdef Engine game = state.engine
    cdef const Sampling* sampling = sampling_of(game)
    cdef Player natives[MAX_SEATS]
    cdef const Player* mover
    cdef int seat
    if len(players) != game.shape.players:
        raise ValueError("there must be a resolved player or None for each seat")
    for seat in range(game.shape.players):
        make_native(game, players[seat], 0, &natives[seat])
    cdef History history = snapshot(state)[0]
    cdef World world
    world.position, world.deal, world.target = game.blank, history.deal, game.match_target
    with nogil:
        game.rules.replay_with_facts(
            &world.position, &world.facts, &history.deal, history.moves, history.length
        )
        while world.position.turn.phase != PHASE_OVER:
            mover = &natives[world.position.turn.player]
            if mover.kind != POLICY and mover.kind != UNIFORM:
                break
            history.moves[history.length] = native_move(game, sampling, mover, &world, &history)
            game.rules.advance(&world, history.moves[history.length], &history.legal)
            history.length += 1
    history.position = world.position
    return state_from_history(game, &history)


cdef int ask_opponents(
    Engine game, list players, const RowJobs* jobs, const BatchCall* batch, int size
) except -1:
    cdef list waiting = list(range(size))
    cdef int entry, seat, move
    while waiting:
        by_seat = {}
        for entry in waiting:
            seat = batch.rows[row_number(batch.chosen, entry)].history.position.turn.player
            if seat != NOBODY and batch.players[seat].kind == IN_PYTHON:
                by_seat.setdefault(seat, []).append(entry)
        waiting = []
        for seat, entries in by_seat.items():
            for entry, move in zip(entries, ask(game, players[seat], batch, entries, False)):
                jobs.resume(&batch.options, batch, entry, move)
            waiting += entries
    return 0


cdef int complete_choice(
    Engine game, object player, const BatchCall* batch, int64_t* moves, int size
) except -1:
    cdef list entries = []
    cdef int entry
    for entry in range(size):
        if moves[entry] == LEFT_TO_PYTHON:
            entries.append(entry)
        elif moves[entry] < DEAL_OVER:
            raise ValueError(f"row {row_number(batch.chosen, entry)}: {LOGIT_ERRORS[moves[entry]]}")
    if entries:
        for entry, move in zip(entries, ask(game, player, batch, entries, True)):
            moves[entry] = move
    return 0


cdef list ask(Engine game, object player, const BatchCall* batch, list entries, bint for_choose):
    """The legal moves that a player makes in some of the chosen rows."""
    cdef list moves = []
    cdef const History* history
    cdef int first, row
    cdef Rng rng
    for first in range(0, len(entries), VIEWS_AT_ONCE):
        check_interrupt()
        rows = [row_number(batch.chosen, entry) for entry in entries[first:first + VIEWS_AT_ONCE]]
        views, streams = [], []
        for row in rows:
            history = &batch.rows[row].history
            views.append(new_view(game, history, history.position.turn.player))
            # A row's stream is the random number that a native player would draw first.
            if for_choose:
                seed_for_choose(&rng, batch, row)
            else:
                seed_for_opponent(&rng, batch, row)
            streams.append(random_word(&rng))
        for row, answer in zip(rows, answers_of(player, views, rows, streams), strict=True):
            moves.append(checked_move(game, &batch.rows[row].history, row, answer))
    return moves


cdef list answers_of(object player, list views, list rows, list streams):
    if player.choose is not None:
        try:
            return list(player.choose(views, streams))
        except Exception as error:
            error.add_note(f"raised by a player of a batch, in one of the rows {quote(rows)}")
            raise
    cdef list answers = []
    call = player.call
    for view, row in zip(views, rows):
        try:
            answers.append(call(view))
        except Exception as error:
            error.add_note(f"raised by the player of seat {view.seat} in row {row} of a batch")
            raise
    return answers


cdef int checked_move(Engine game, const History* history, int row, object answer) except -1:
    cdef int move
    try:
        move = read_move(game, answer)
        if has_move(&history.legal, move):
            return move
        raise illegal_move_error(state_from_history(game, history), move)
    except (IllegalMove, NotationError, TypeError) as error:
        raise in_row(row, error, f"the player of seat {history.position.turn.player}: ") from None
