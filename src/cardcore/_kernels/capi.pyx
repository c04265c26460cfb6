"""The table of calls that cardcore.h declares, and what its opaque types hold."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport Py_DECREF, Py_INCREF, PyObject
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t, uintptr_t

from cardcore cimport capi
from cardcore._cpu cimport kernel_table
from cardcore._state cimport State
from cardcore._view cimport View, draw_world, sampler_of
from cardcore.capi cimport BAD_ARGUMENT, ILLEGAL_MOVE
from cardcore.bits cimport Mask, count_bits, has_bit, nth_bit, pop_lowest_bit
from cardcore.deck cimport MAX_SEATS
from cardcore.infer.choices cimport Wide
from cardcore.infer.sampler cimport Sampler
from cardcore.moveset cimport MAX_MOVES, MOVE_WORDS, MoveSet, count_moves, has_move, nth_move
from cardcore.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.rules cimport generic
from cardcore.rules.four_a_four cimport NOTHING
from cardcore.rules.generic cimport AnyPosition, TrickGamePosition
from cardcore.rules.turn cimport (
    KIND_FOUR_A_FOUR,
    KIND_HEARTS,
    KIND_JINX,
    KIND_QUINTO,
    NUM_KINDS,
    PHASE_OVER,
    PHASE_PLAY,
)
from cardcore.table cimport Rules, set_call

cdef extern from * nogil:
    const uint64_t WYRAND_STEP "0xA0761D6478BD642FULL"
    const uint64_t WYRAND_MASK "0xE7037ED1A0B428DBULL"
    void unreachable "__builtin_unreachable"() noexcept

# What a cardcore_position holds.
cdef struct Slot:
    AnyPosition position  # first, so that it has the slot's address
    MoveSet legal
    const void* mark  # the address of `calls`, which tells it from a buffer never filled in

# What a cardcore_sampler is.
cdef struct Handle:
    const void* mark  # its own address, which tells it from a copy that could outlive the view
    const Sampler* sampler
    PyObject* view

cdef capi.Api calls
cdef Rules rules[NUM_KINDS]


cdef inline bint is_aligned(const void* pointer, size_t alignment) noexcept nogil:
    return pointer != NULL and <uintptr_t>pointer % alignment == 0


cdef inline bint is_filled(const Slot* slot) noexcept nogil:
    return is_aligned(slot, 8) and slot.mark == <const void*>&calls


cdef inline bint is_open(const Handle* handle) noexcept nogil:
    return is_aligned(handle, 8) and handle.mark == <const void*>handle


cdef inline const Rules* rules_of(const Slot* slot) noexcept nogil:
    return &rules[slot.position.turn.kind]


cdef inline int draw_below(uint64_t* rng, unsigned bound) noexcept nogil:
    """The generator is Wang Yi's wyrand, whose whole state is one word of any value."""
    rng[0] += WYRAND_STEP
    cdef Wide product = <Wide>rng[0] * (rng[0] ^ WYRAND_MASK)
    return <int>(<Wide>(<uint64_t>product ^ <uint64_t>(product >> 64)) * bound >> 64)


cdef int load(Slot* slot, object state) except -1:
    if not isinstance(state, State):
        raise TypeError(f"state must be a cardcore.State, not {type(state).__name__}")
    if not is_aligned(slot, 8):
        raise ValueError("a position's address must be a multiple of 8, and not 0")
    slot.mark = &calls
    slot.legal = (<State>state).course.legal
    slot.position = (<State>state).course.position
    return 0


cdef Handle* open_sampler(object view) except NULL:
    if not isinstance(view, View):
        raise TypeError(f"view must be a cardcore.View, not {type(view).__name__}")
    cdef const Sampler* sampler = sampler_of(view)
    cdef Handle* handle = <Handle*>PyMem_Malloc(sizeof(Handle))
    if handle == NULL:
        raise MemoryError
    Py_INCREF(view)
    handle[0] = Handle(handle, sampler, <PyObject*>view)
    return handle


cdef void close_sampler(Handle* handle) noexcept:
    if is_open(handle):
        handle.mark = NULL
        Py_DECREF(<object>handle.view)
        PyMem_Free(handle)


cdef int copy(Slot* target, const Slot* source) noexcept nogil:
    if not (is_aligned(target, 8) and is_filled(source)):
        return BAD_ARGUMENT
    cdef Slot copied = source[0]
    target[0] = copied
    return 0


cdef int sample(Slot* target, const Handle* handle, uint64_t* rng) noexcept nogil:
    cdef Rng stream
    if not (is_aligned(target, 8) and is_open(handle) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    seed_rng(&stream, rng[0], FOR_WORLDS, 0)
    rng[0] += WYRAND_STEP
    draw_world(handle.sampler, &stream, &target.position)
    target.legal = rules_of(target).legal_moves(&target.position)
    target.mark = &calls
    return 0


cdef int64_t play_any(Slot* slot, int64_t move) noexcept nogil:
    if not (0 <= move < MAX_MOVES and has_move(&slot.legal, move)):
        return ILLEGAL_MOVE
    rules_of(slot).play(&slot.position, move, &slot.legal)
    return 0 if slot.position.turn.kind == KIND_FOUR_A_FOUR else slot.legal.words[0]


cdef int64_t play_card(TrickGamePosition* position, int64_t card) noexcept nogil:
    """Most moves put a card on a trick. Compiled alone, that needs few registers and no call."""
    cdef Slot* slot = <Slot*>position
    if position.turn.phase != PHASE_PLAY:
        unreachable()
    if not (0 <= card < 64 and has_bit(slot.legal.words[0], card)):
        return ILLEGAL_MOVE
    generic.play(position, card)
    slot.legal.words[0] = generic.legal_moves(position).words[0]
    return slot.legal.words[0]


cdef int64_t play(Slot* slot, int64_t move) noexcept nogil:
    if not is_filled(slot):
        return BAD_ARGUMENT
    # Compares cost less than a second indirect call.
    if slot.position.turn.phase == PHASE_PLAY:
        if slot.position.turn.kind == KIND_HEARTS:
            return play_card(&slot.position.hearts, move)
        if slot.position.turn.kind == KIND_JINX:
            return play_card(&slot.position.jinx, move)
        if slot.position.turn.kind == KIND_QUINTO:
            return play_card(&slot.position.quinto, move)
    return play_any(slot, move)


cdef int legal_moves(const Slot* slot, uint8_t* moves) noexcept nogil:
    cdef int count = 0
    cdef int word
    cdef Mask left
    if not is_filled(slot) or moves == NULL:
        return BAD_ARGUMENT
    for word in range(MOVE_WORDS):
        left = slot.legal.words[word]
        while left:
            moves[count] = 64 * word + pop_lowest_bit(&left)
            count += 1
    return count


cdef int64_t legal_mask(const Slot* slot) noexcept nogil:
    if not is_filled(slot) or slot.position.turn.kind == KIND_FOUR_A_FOUR:
        return BAD_ARGUMENT
    return slot.legal.words[0]


cdef int random_move(const Slot* slot, uint64_t* rng) noexcept nogil:
    if not (is_filled(slot) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    if slot.position.turn.phase == PHASE_OVER:
        return ILLEGAL_MOVE
    if slot.position.turn.kind == KIND_FOUR_A_FOUR:
        return nth_move(&slot.legal, draw_below(rng, count_moves(&slot.legal)))
    return nth_bit(slot.legal.words[0], draw_below(rng, count_bits(slot.legal.words[0])))


cdef int players(const Slot* slot) noexcept nogil:
    return <int>slot.position.turn.players if is_filled(slot) else <int>BAD_ARGUMENT


cdef int player(const Slot* slot) noexcept nogil:
    return <int>slot.position.turn.player if is_filled(slot) else <int>BAD_ARGUMENT


cdef int phase(const Slot* slot) noexcept nogil:
    return <int>slot.position.turn.phase if is_filled(slot) else <int>BAD_ARGUMENT


cdef int64_t hand(const Slot* slot, int64_t seat) noexcept nogil:
    if not (is_filled(slot) and 0 <= seat <= slot.position.turn.players):
        return BAD_ARGUMENT
    return rules_of(slot).pile(&slot.position, seat)


cdef int trick(const Slot* slot, uint8_t* moves) noexcept nogil:
    if not is_filled(slot) or moves == NULL:
        return BAD_ARGUMENT
    if slot.position.turn.kind == KIND_FOUR_A_FOUR:
        moves[0] = slot.position.four_a_four.to_beat
        return moves[0] != NOTHING and slot.position.turn.phase != PHASE_OVER
    # Byte by byte, since a wider load would have to wait for the last card's store to finish.
    cdef const volatile uint8_t* cards = &slot.position.trick_game.tricks.cards[0]
    cdef int index
    for index in range(<int>MAX_SEATS):
        moves[index] = cards[index]
    return slot.position.trick_game.tricks.size


cdef int scores(const Slot* slot, int32_t* out) noexcept nogil:
    cdef int16_t points[MAX_SEATS]
    cdef int seat
    if not (is_filled(slot) and is_aligned(out, 4)):
        return BAD_ARGUMENT
    cdef int seats = slot.position.turn.players
    rules_of(slot).scores(&slot.position, points)
    for seat in range(seats):
        out[seat] = points[seat]
    return seats


cdef int returns(const Slot* slot, double* out) noexcept nogil:
    if not (is_filled(slot) and is_aligned(out, 8)):
        return BAD_ARGUMENT
    rules_of(slot).returns(&slot.position, out)
    return slot.position.turn.players


cdef int64_t key(const Slot* slot) noexcept nogil:
    if not is_filled(slot):
        return BAD_ARGUMENT
    return rules_of(slot).key(&slot.position)


cdef int fill_calls() except -1:
    cdef int kind
    if (
        sizeof(Slot) > sizeof(capi.Position)
        or <int>MAX_MOVES > <int>capi.MAX_MOVES
        or <int>MAX_SEATS > <int>capi.MAX_SEATS
    ):
        raise ImportError("the games have outgrown the room that cardcore.h promises")
    for kind in range(<int>NUM_KINDS):
        rules[kind] = (<const Rules*>kernel_table("rules", kind))[0]
    calls.abi = capi.ABI
    calls.size = sizeof(capi.Api)
    set_call(&calls.load, <void*>load)
    set_call(&calls.open_sampler, <void*>open_sampler)
    set_call(&calls.close_sampler, <void*>close_sampler)
    set_call(&calls.copy, <void*>copy)
    set_call(&calls.sample, <void*>sample)
    set_call(&calls.play, <void*>play)
    set_call(&calls.legal_moves, <void*>legal_moves)
    set_call(&calls.legal_mask, <void*>legal_mask)
    set_call(&calls.random_move, <void*>random_move)
    set_call(&calls.players, <void*>players)
    set_call(&calls.player, <void*>player)
    set_call(&calls.phase, <void*>phase)
    set_call(&calls.hand, <void*>hand)
    set_call(&calls.trick, <void*>trick)
    set_call(&calls.scores, <void*>scores)
    set_call(&calls.returns, <void*>returns)
    set_call(&calls.key, <void*>key)
    return 0


fill_calls()
address = <uintptr_t>&calls
capsule = PyCapsule_New(&calls, "cardcore.capi._capsule", NULL)
