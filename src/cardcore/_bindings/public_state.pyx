"""What every seat can see of a deal: the members that State and View share."""

cimport cython
from cpython.object cimport Py_TPFLAGS_HEAPTYPE, Py_TYPE, PyTypeObject
from libc.stdint cimport int16_t

from cardcore.base.deck cimport MAX_SEATS, Setup
from cardcore.games.history cimport History
from cardcore.games.position cimport has_tricks, passing_in
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport (
    DETAIL_HEARTS_BROKEN,
    DETAIL_LAST_PLAYER,
    DETAIL_TO_BEAT,
    DETAIL_TRICK_VALUE,
    NO_SUCH_DETAIL,
    PHASE_OVER,
    PHASE_PASS,
    Detail,
    Turn,
)

from cardcore.phase import Phase

cdef tuple PHASES = tuple(Phase)


@cython.no_gc
@cython.freelist(64)
cdef class PublicState:
    """The base of `State` and `View`. A member that a game lacks raises `AttributeError`."""

    def __cinit__(self):
        cdef PyTypeObject* cls = Py_TYPE(self)
        if cls == <PyTypeObject*>PublicState or cls.tp_flags & Py_TPFLAGS_HEAPTYPE:
            raise TypeError("PublicState is only the base of State and View")

    @property
    def game(self):
        """The game, with its options."""
        return self.engine

    @property
    def number(self):
        """Which deal of its match this is, from 0."""
        return self.so_far.deal.number

    @property
    def totals(self):
        """The seats' match scores before this deal."""
        return tuple([self.so_far.deal.totals[seat] for seat in range(self.engine.shape.players)])

    @property
    def dealer(self):
        """The seat that dealt."""
        return self.so_far.deal.number % self.engine.shape.players

    @property
    def _setup(self):
        """What `_state.set_up` was given, or None for an ordinary deal."""
        cdef Setup setup = self.so_far.deal.setup
        cdef int players = self.engine.shape.players
        cdef int index
        if not setup.is_given:
            return None
        return (
            setup.gone,
            setup.leader,
            [setup.trick[index] for index in range(setup.trick_size)],
            [setup.won[index] for index in range(players)],
            [setup.points[index] for index in range(players)],
            [setup.details[index] for index in range(sizeof(setup.details))],
        )

    @property
    def is_over(self):
        """Whether the deal is over."""
        return snapshot(self).position.turn.phase == PHASE_OVER

    @property
    def phase(self):
        """What kind of move comes next, as a `Phase`."""
        return PHASES[snapshot(self).position.turn.phase]

    @property
    def player(self):
        """The seat to move, or None when the deal is over."""
        cdef const Turn* turn = &snapshot(self).position.turn
        return None if turn.phase == PHASE_OVER else turn.player

    def scores(self):
        """Return the points that this deal adds to the score sheet, one int for each seat.

        Before the end they are the card points and quints of the finished tricks.
        """
        cdef int16_t scores[MAX_SEATS]
        self.engine.rules.scores(&snapshot(self).position, scores)
        return tuple([scores[seat] for seat in range(self.engine.shape.players)])

    def to_svg(self):
        """Return a picture of the table as SVG text. A view's shows only what its seat knows."""
        return self.engine._draw(self)

    def _repr_svg_(self):
        return self.to_svg()

    @property
    def trick(self):
        """Trick games: the trick so far, as a list of (seat, card) from its leader on."""
        cdef Tricks tricks = tricks_of(self.engine, snapshot(self), "trick")[0]
        cdef int index
        return [
            ((tricks.leader + index) % self.engine.shape.players, tricks.cards[index])
            for index in range(tricks.size)
        ]

    @property
    def leader(self):
        """Trick games: who leads, or led, the trick in play. None while passing and at the end."""
        cdef const History* history = snapshot(self)
        cdef const Tricks* tricks = tricks_of(self.engine, history, "leader")
        if history.position.turn.phase in (PHASE_PASS, PHASE_OVER):
            return None
        return tricks.leader

    @property
    def trick_winner(self):
        """Trick games: who has the trick so far, or None while no card on it can win."""
        cdef const Tricks* tricks = tricks_of(self.engine, snapshot(self), "trick_winner")
        return tricks.winner if tricks.winning_strength else None

    @property
    def tricks_won(self):
        """Trick games: how many tricks each seat has taken. Quinto's cachette counts as one."""
        cdef Tricks tricks = tricks_of(self.engine, snapshot(self), "tricks_won")[0]
        return tuple([tricks.won[seat] for seat in range(self.engine.shape.players)])

    @property
    def pass_offset(self):
        """Hearts and Jinx Hearts: seat s passes to seat s + pass_offset. 0 means no pass."""
        return passing_of(self.engine, snapshot(self), "pass_offset").offset

    @property
    def hearts_broken(self):
        """Hearts: whether hearts are broken."""
        return detail_of(self, DETAIL_HEARTS_BROKEN, "hearts_broken") != 0

    @property
    def trick_value(self):
        """Quinto: what a trick is worth: 5, or 10 when doubled, or 20 when redoubled."""
        return detail_of(self, DETAIL_TRICK_VALUE, "trick_value")

    @property
    def to_beat(self):
        """4A4: the move to beat, or the single to fork or hook. None at a lead and at the end."""
        return detail_of(self, DETAIL_TO_BEAT, "to_beat")

    @property
    def last_player(self):
        """4A4: the seat that played `to_beat` or forked it, or that went out. None at a lead."""
        return detail_of(self, DETAIL_LAST_PLAYER, "last_player")


cdef object missing(Engine game, str member):
    return AttributeError(f"{game.title} has no {member}")


cdef object detail_of(PublicState public, Detail which, str member):
    cdef int value = public.engine.rules.detail(&snapshot(public).position, which)
    if value == NO_SUCH_DETAIL:
        raise missing(public.engine, member)
    return None if value < 0 else value


cdef inline const Tricks* tricks_of(Engine game, const History* history, str member) except NULL:
    if not has_tricks(&history.position):
        raise missing(game, member)
    return &history.position.trick_game.tricks


cdef const Passing* passing_of(Engine game, const History* history, str member) except NULL:
    cdef const Passing* passing = passing_in(&history.position)
    if passing == NULL:
        raise missing(game, member)
    return passing
