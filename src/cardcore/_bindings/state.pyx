"""One deal with all cards known.

No thread sees a state half-changed. A method reads its arguments first, and then either reads one
`snapshot` or changes the state under its lock, without calling back into Python.
"""

cimport cython
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.ref cimport Py_INCREF, PyObject
from cpython.tuple cimport PyTuple_GET_ITEM
from libc.stdint cimport INT64_MAX, int16_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy

from cardcore._bindings.arguments cimport read_int, read_seed
from cardcore._bindings.cardset cimport CardSet, new_card_set
from cardcore._bindings.engine cimport Engine, checked_engine, read_move, read_seat, start_deal
from cardcore._bindings.playouts cimport play_out_from
from cardcore._bindings.public_state cimport PublicState, passing_of, snapshot
from cardcore._bindings.sealed cimport seal
from cardcore._bindings.sharing cimport Section, lock, unlock
from cardcore._bindings.slot cimport Py_False, Py_True, PyMemberDef, add_slot
from cardcore.base.bits cimport Mask, bits_below, count_bits, lowest_bit, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS, Deal, shuffle_hands
from cardcore.base.moveset cimport MAX_LENGTH, MAX_MOVES, MOVE_WORDS, MoveSet, count_moves, has_move
from cardcore.base.rng cimport FOR_CUT, FOR_DEAL, Rng, seed_rng
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition
from cardcore.parts.passing cimport picked_by
from cardcore.parts.turn cimport PHASE_OVER, Shape

from cardcore._bindings.threads import call_on_large_stack
from cardcore._notation.hands import read_hands
from cardcore.errors import IllegalMove

# Ready-made ints spare `legal_moves` a call for each move.
cdef tuple MOVE_IDS = tuple(range(MAX_MOVES))

# Views make states, so their module imports this one, and can be imported only after it.
cdef object view_of = None


@cython.final
@cython.no_gc
cdef class State(PublicState):
    """One deal, with all cards known. `game.deal()`, `from_hands()` and `from_position()` make one.

    It is a value: it can be cloned, pickled and compared at any point of the deal.
    """

    @property
    def face_down(self):
        """The cards that were dealt to no hand, as a `CardSet`."""
        return pile_of(self, self.engine.shape.players)

    @property
    def dealt_hands(self):
        """The hands as dealt, or as given to `from_position`: a `CardSet` for each seat."""
        return tuple([
            new_card_set(self.engine.deck, self.so_far.deal.hands[seat])
            for seat in range(self.engine.shape.players)
        ])

    @property
    def hand_sizes(self):
        """How many cards each seat holds."""
        cdef AnyPosition position = snapshot(self).position
        return tuple([
            count_bits(self.engine.rules.pile(&position, seat))
            for seat in range(self.engine.shape.players)
        ])

    @property
    def match_winners(self):
        """The seats that have won the match with this deal, or () if the match goes on."""
        cdef const History* history = snapshot(self)
        cdef int16_t scores[MAX_SEATS]
        cdef int seat
        if history.position.turn.phase != PHASE_OVER:
            return ()
        self.engine.rules.scores(&history.position, scores)
        return self.engine._winners([
            history.deal.totals[seat] + scores[seat] for seat in range(self.engine.shape.players)
        ])

    def hand(self, seat):
        """Return the cards that a seat holds now, as a `CardSet`."""
        return pile_of(self, read_seat(self.engine, seat))

    def picked(self, seat):
        """Hearts and Jinx Hearts: return the cards that a seat has picked to pass."""
        cdef int giver = read_seat(self.engine, seat)
        cdef Mask cards = picked_by(passing_of(self.engine, snapshot(self), "picked"), giver)
        return new_card_set(self.engine.deck, cards)

    def legal_moves(self):
        """Return the mover's legal moves as a list of ids, ascending."""
        return list_of_moves(snapshot(self).legal)

    def legal_mask(self):
        """Return the legal moves as an int, with bit `move` set for each."""
        cdef MoveSet legal = snapshot(self).legal
        if legal.words[1] == 0 and legal.words[2] == 0:
            return legal.words[0]
        return (<object>legal.words[2] << 64 | <object>legal.words[1]) << 64 | legal.words[0]

    def distinct_moves(self):
        """Return the legal moves, with only the lowest of touching cards of equal worth."""
        return list_of_moves(self.engine.rules.distinct_moves(&snapshot(self).position))

    def play(self, move):
        """Make a move, given by id or name.

        An illegal one raises `IllegalMove`, which names the rule, and changes nothing.
        """
        make_move(self, move)

    def undo(self):
        """Take back the last move and return it. Raises `IndexError` at the start."""
        cdef Section section
        cdef int move
        lock(&section, self)
        if self.so_far.length == 0:
            unlock(&section)
            raise IndexError("there is no move to undo")
        self.so_far.length -= 1
        catch_up(self)
        move = self.so_far.moves[self.so_far.length]
        unlock(&section)
        return move

    def history(self):
        """Return the moves so far, as a list of (seat, move)."""
        cdef History history = snapshot(self)[0]
        cdef uint8_t seats[MAX_LENGTH]
        self.engine.rules.replay(
            &history.position, &history.deal, history.moves, history.length, seats
        )
        return [(seats[index], history.moves[index]) for index in range(history.length)]

    def returns(self):
        """Return the scores less their mean, signed so that more is better. Zeros until the end."""
        cdef double returns[MAX_SEATS]
        self.engine.rules.returns(&snapshot(self).position, returns)
        return tuple([returns[seat] for seat in range(self.engine.shape.players)])

    def key(self):
        """Return a hash below 2**63 of all that bears on later moves and final scores."""
        return self.engine.rules.key(&snapshot(self).position)

    def view(self, seat):
        """Return what a seat knows, as a `View`."""
        global view_of
        if view_of is None:
            from cardcore._bindings.view import view_of
        return view_of(self, seat)

    def perft(self, depth):
        """Count the sequences of `depth` moves. One that ends the deal sooner counts once."""
        return call_on_large_stack(_count_sequences, self, depth)

    def playouts(self, n, seed=None, threads=1, out=None, *, policy=None):
        """Play the deal out n times, leaving the state as it is.

        Moves are uniformly random, or drawn by the chances of a `policy`.
        Return the final scores as an int16 array of shape (n, players): `out`, if that is given.
        """
        return play_out_from(self.engine, snapshot(self), policy, n, seed, threads, out)

    def to_record(self):
        """Return the deal so far as a dict for JSON, which `cardcore.from_record` reads back."""
        return self.engine._record_of(self.clone())

    def clone(self):
        """Return an independent copy."""
        return state_from_history(self.engine, snapshot(self))

    def _at_start(self):
        """A copy with every move taken back."""
        return new_state(self.engine, &self.so_far.deal, NULL, 0)

    def __copy__(self):
        return state_from_history(self.engine, snapshot(self))

    def __deepcopy__(self, memo):
        return state_from_history(self.engine, snapshot(self))

    def __reduce__(self):
        if self.so_far.deal.setup.is_given:
            return self.engine._reduce_position(self.clone())
        cdef const History* history = snapshot(self)
        moves = (<char*>history.moves)[:history.length]
        hands = tuple([int(hand) for hand in self.dealt_hands])
        return replayed, (self.engine, hands, self.number, self.totals, moves)

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        cdef const History* ours = snapshot(self)
        cdef const History* theirs = ours if other is self else snapshot(<State>other)
        return (
            self.engine == (<State>other).engine
            and memcmp(&ours.deal, &theirs.deal, sizeof(Deal)) == 0
            and ours.length == theirs.length
            and memcmp(ours.moves, theirs.moves, theirs.length) == 0
        )

    def __str__(self):
        return self.engine._describe_state(self.clone())

    def __repr__(self):
        cdef State copy = self.clone()
        turn = "over" if copy.is_over else f"seat {copy.player} to {copy.phase}"
        return f"<State of {copy.engine!r}: deal {copy.number}, move {copy.so_far.length}, {turn}>"


seal(State)

# Every turn of a Python loop reads `is_over`.
cdef PyMemberDef over_member
cdef State blank = State.__new__(State)
add_slot(
    State,
    &over_member,
    "is_over",
    <char*>&blank.over_slot - <char*><PyObject*>blank,
    "Whether the deal is over.",
)
blank = None


cdef inline void update_is_over(State state, const History* history) noexcept:
    state.over_slot = Py_True if history.position.turn.phase == PHASE_OVER else Py_False


cdef inline bint play_if_legal(State state, long move) noexcept:
    cdef Section section
    lock(&section, state)
    if not has_move(&state.so_far.legal, move):
        unlock(&section)
        return False
    state.so_far.moves[state.so_far.length] = move
    state.so_far.length += 1
    state.engine.rules.play(&state.so_far.position, move, &state.so_far.legal)
    update_is_over(state, &state.so_far)
    unlock(&section)
    return True


cdef inline int make_move(State state, object move) except -1:
    cdef long move_id = -1
    cdef int overflow
    if type(move) is int:
        move_id = PyLong_AsLongAndOverflow(move, &overflow)
    if not 0 <= move_id < state.engine.shape.num_moves:
        move_id = read_move(state.engine, move)
    if not play_if_legal(state, move_id):
        play_meant_move(state, move, move_id)
    return 0


cdef int play_meant_move(State state, object given, int move) except -1:
    """Make the legal move that a name stands for here, such as a fork named by its pair."""
    cdef State copy
    cdef int meant
    # It goes round again only if another thread has moved meanwhile.
    while True:
        copy, meant = state.clone(), move
        if isinstance(given, str) and not has_move(&copy.so_far.legal, move):
            meant = state.engine._move_meant(move, copy.player, copy.history())
        if not (0 <= meant < state.engine.shape.num_moves and has_move(&copy.so_far.legal, meant)):
            raise refusal_of(copy, move)
        if play_if_legal(state, meant):
            return 0


def _count_sequences(State state not None, depth):
    cdef int plies = min(read_int(depth, "depth", 0, INT64_MAX), MAX_LENGTH)
    cdef AnyPosition position = snapshot(state).position
    cdef uint64_t leaves
    with nogil:
        state.engine.rules.perft(&position, plies, &leaves)
    return leaves


cdef CardSet pile_of(State state, int index):
    cdef Mask cards = state.engine.rules.pile(&snapshot(state).position, index)
    return new_card_set(state.engine.deck, cards)


cdef object refusal_of(State copy, int move):
    rule = copy.engine.rules.refusal(&copy.so_far.position, move)
    return IllegalMove(copy.engine._explain_refusal(rule, copy, move))


cdef void catch_up(State state) noexcept:
    """Work out the position and the legal moves from the deal and the moves."""
    cdef History* history = &state.so_far
    state.engine.rules.replay(&history.position, &history.deal, history.moves, history.length, NULL)
    history.legal = state.engine.rules.legal_moves(&history.position)
    update_is_over(state, history)


cdef list list_of_moves(MoveSet moves):
    cdef list listed = PyList_New(count_moves(&moves))
    cdef Py_ssize_t index = 0
    cdef int word
    cdef PyObject* move
    for word in range(MOVE_WORDS):
        while moves.words[word]:
            move = PyTuple_GET_ITEM(MOVE_IDS, 64 * word + pop_lowest_bit(&moves.words[word]))
            Py_INCREF(<object>move)
            PyList_SET_ITEM(listed, index, <object>move)
            index += 1
    return listed


cdef State state_from_history(Engine game, const History* history):
    cdef State state = State.__new__(State)
    state.engine = game
    update_is_over(state, history)
    state.so_far = history[0]
    return state


cdef State new_state(Engine game, const Deal* deal, const uint8_t* moves, int length):
    """Make a state from a deal and moves that are known to be right."""
    cdef State state = State.__new__(State)
    state.engine = game
    state.so_far.position = game.blank
    state.so_far.deal = deal[0]
    state.so_far.length = length
    if length:
        memcpy(state.so_far.moves, moves, length)
    catch_up(state)
    return state


def shuffled(game, seed, number, totals):
    """Deal the shuffle of (seed, number)."""
    cdef Engine engine = checked_engine(game)
    cdef Deal deal
    cdef Rng rng
    start_deal(engine, &deal, number, totals)
    seed_rng(&rng, read_seed(seed), FOR_DEAL, deal.number)
    engine.rules.shuffle(&engine.blank, &deal, &rng)
    return new_state(engine, &deal, NULL, 0)


def cut_cards(seed):
    """Draw four of the 52 cards, in order."""
    cdef Deal draws
    cdef Rng rng
    seed_rng(&rng, read_seed(seed), FOR_CUT, 0)
    shuffle_hands(&draws, &rng, deck=bits_below(52), players=4, hand_size=1)
    return [lowest_bit(draws.hands[person]) for person in range(4)]


def set_up(game, hands, number, totals, setup):
    """Start from a position. The caller has checked it: only `from_position` may call this."""
    cdef Engine engine = checked_engine(game)
    cdef Deal deal
    cdef int index
    start_deal(engine, &deal, number, totals)
    deal.setup.is_given = True
    deal.setup.gone, deal.setup.leader, trick, won, points, details = setup
    for index in range(engine.shape.players):
        deal.hands[index] = hands[index]
        deal.setup.won[index] = won[index]
        deal.setup.points[index] = points[index]
    deal.setup.trick_size = min(len(trick), engine.shape.players - 1)
    for index in range(deal.setup.trick_size):
        deal.setup.trick[index] = trick[index]
    for index in range(min(len(details), <Py_ssize_t>sizeof(deal.setup.details))):
        deal.setup.details[index] = <int>details[index]
    return new_state(engine, &deal, NULL, 0)


def replayed(game, hands, number, totals, moves):
    """Deal these hands and make these moves, checking everything. Pickles name this function."""
    cdef Engine engine = checked_engine(game)
    cdef Shape shape = engine.shape
    cdef Deal deal
    cdef State state
    cdef int seat
    start_deal(engine, &deal, number, totals)
    masks = read_hands(
        hands, engine.deck, shape.deck, shape.players, shape.hand_size, shape.long_hands
    )
    for seat in range(shape.players):
        deal.hands[seat] = masks[seat]
    state = new_state(engine, &deal, NULL, 0)
    for move in moves:
        make_move(state, move)
    return state
