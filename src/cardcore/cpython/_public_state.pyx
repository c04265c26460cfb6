"""What every seat can see of a deal: the members that State and View share."""

cimport cython
from cpython.object cimport Py_TPFLAGS_HEAPTYPE, Py_TYPE, PyTypeObject
from libc.stdint cimport int16_t

from cardcore.deck cimport MAX_SEATS
from cardcore.rules.four_a_four cimport NOTHING, FourAFourPosition
from cardcore.rules.passing cimport Passing
from cardcore.rules.trick cimport Tricks
from cardcore.rules.turn cimport (
    KIND_FOUR_A_FOUR,
    KIND_HEARTS,
    KIND_JINX,
    KIND_QUINTO,
    PHASE_OVER,
    PHASE_PASS,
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
        return self.course.deal.number

    @property
    def totals(self):
        """The seats' match scores before this deal."""
        return tuple([self.course.deal.totals[seat] for seat in range(self.engine.shape.players)])

    @property
    def dealer(self):
        """The seat that dealt."""
        return self.course.deal.number % self.engine.shape.players

    @property
    def is_over(self):
        """Whether the deal is over."""
        return is_over(self)

    @property
    def phase(self):
        """What kind of move comes next, as a `Phase`."""
        return PHASES[self.course.position.turn.phase]

    @property
    def player(self):
        """The seat to move, or None when the deal is over."""
        return None if is_over(self) else self.course.position.turn.player

    def scores(self):
        """Return the points that this deal adds to the score sheet, one int for each seat.

        Before the end they are the card points and quints of the finished tricks.
        """
        cdef int16_t scores[MAX_SEATS]
        self.engine.rules.scores(&self.course.position, scores)
        return tuple([scores[seat] for seat in range(self.engine.shape.players)])

    @property
    def trick(self):
        """Trick games: the trick so far, as a list of (seat, card) from its leader on."""
        cdef Tricks tricks = tricks_of(self, "trick")[0]
        cdef int index
        return [
            ((tricks.leader + index) % self.engine.shape.players, tricks.cards[index])
            for index in range(tricks.size)
        ]

    @property
    def leader(self):
        """Trick games: who leads, or led, the trick in play. None while passing and at the end."""
        cdef const Tricks* tricks = tricks_of(self, "leader")
        if self.course.position.turn.phase in (PHASE_PASS, PHASE_OVER):
            return None
        return tricks.leader

    @property
    def trick_winner(self):
        """Trick games: who has the trick so far, or None while no card on it can win."""
        cdef const Tricks* tricks = tricks_of(self, "trick_winner")
        return tricks.winner if tricks.winning_strength else None

    @property
    def tricks_won(self):
        """Trick games: how many tricks each seat has taken. Quinto's cachette counts as one."""
        cdef Tricks tricks = tricks_of(self, "tricks_won")[0]
        return tuple([tricks.won[seat] for seat in range(self.engine.shape.players)])

    @property
    def pass_offset(self):
        """Hearts and Jinx Hearts: seat s passes to seat s + pass_offset. 0 means no pass."""
        return passing_of(self, "pass_offset").offset

    @property
    def hearts_broken(self):
        """Hearts: whether hearts are broken."""
        require_kind(self, KIND_HEARTS, "hearts_broken")
        return self.course.position.hearts.hearts_broken != 0

    @property
    def trick_value(self):
        """Quinto: what a trick is worth: 5, or 10 when doubled, or 20 when redoubled."""
        require_kind(self, KIND_QUINTO, "trick_value")
        return self.course.position.quinto.trick_value

    @property
    def to_beat(self):
        """4A4: the move to beat, or the single to fork or hook. None at a lead and at the end."""
        cdef const FourAFourPosition* position = four_a_four_of(self, "to_beat")
        return None if position.to_beat == NOTHING or is_over(self) else position.to_beat

    @property
    def last_player(self):
        """4A4: the seat that played `to_beat` or forked it, or that went out. None at a lead."""
        cdef const FourAFourPosition* position = four_a_four_of(self, "last_player")
        return None if position.to_beat == NOTHING else position.last_player


cdef inline bint is_over(PublicState scene) noexcept:
    return scene.course.position.turn.phase == PHASE_OVER


cdef object missing(PublicState scene, str member):
    return AttributeError(f"{scene.engine.title} has no {member}")


cdef int require_kind(PublicState scene, int kind, str member) except -1:
    if scene.course.position.turn.kind != kind:
        raise missing(scene, member)
    return 0


cdef const Tricks* tricks_of(PublicState scene, str member) except NULL:
    if scene.course.position.turn.kind == KIND_FOUR_A_FOUR:
        raise missing(scene, member)
    return &scene.course.position.trick_game.tricks


cdef const Passing* passing_of(PublicState scene, str member) except NULL:
    if scene.course.position.turn.kind == KIND_JINX:
        return &scene.course.position.jinx.passing
    require_kind(scene, KIND_HEARTS, member)
    return &scene.course.position.hearts.passing


cdef const FourAFourPosition* four_a_four_of(PublicState scene, str member) except NULL:
    require_kind(scene, KIND_FOUR_A_FOUR, member)
    return &scene.course.position.four_a_four
