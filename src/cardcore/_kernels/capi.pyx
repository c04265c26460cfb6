"""The calls of cardcore.h that never touch Python. `_capi.pyx` adds the others to the table."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t, uint8_t

cimport cardcore.games.rules as game_rules
from cardcore cimport capi
from cardcore._cpu cimport kernel_table
from cardcore._kernels.capi_types cimport Handle, Slot, is_aligned, is_open
from cardcore.base.bits cimport Mask, count_bits, has_bit, nth_bit, pop_lowest_bit
from cardcore.base.checks cimport must_hold
from cardcore.base.choices cimport Wide
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MOVE_WORDS, count_moves, has_move, nth_move
from cardcore.base.rng cimport FOR_WORLDS, Rng, scramble, seed_rng
from cardcore.capi cimport BAD_ARGUMENT, ILLEGAL_MOVE
from cardcore.games.position cimport NUM_KINDS, TrickGamePosition, has_tricks
from cardcore.games.table cimport Rules
from cardcore.parts.turn cimport DETAIL_TO_BEAT, PHASE_OVER, PHASE_PLAY

cdef extern from * nogil:
    const uint64_t WORD_STEP "0xA0761D6478BD642FULL"
    void unreachable "__builtin_unreachable"() noexcept

cdef capi.Api calls
cdef Rules rules[NUM_KINDS]


cdef inline bint is_filled(const Slot* slot) noexcept nogil:
    return is_aligned(slot, 8) and slot.mark == <const void*>&calls


cdef inline const Rules* rules_of(const Slot* slot) noexcept nogil:
    return &rules[slot.position.turn.kind]


cdef inline int draw_below(uint64_t* rng, unsigned bound) noexcept nogil:
    """SplitMix64, whose whole state is one word. Its mixing parts even neighbouring words."""
    rng[0] += WORD_STEP
    return <int>(<Wide>scramble(rng[0]) * bound >> 64)


cdef int copy(capi.Position* target, const capi.Position* source) noexcept nogil:
    if not (is_aligned(target, 8) and is_filled(<const Slot*>source)):
        return BAD_ARGUMENT
    cdef Slot copied = (<Slot*>source)[0]
    (<Slot*>target)[0] = copied
    return 0


cdef int sample(capi.Position* opaque, const capi.Sampler* sampler, uint64_t* rng) noexcept nogil:
    cdef Slot* target = <Slot*>opaque
    cdef const Handle* handle = <const Handle*>sampler
    cdef Rng stream
    if not (is_aligned(target, 8) and is_open(handle) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    seed_rng(&stream, rng[0], FOR_WORLDS, 0)
    rng[0] += WORD_STEP
    handle.sampler.draw_position(handle.sampler, &stream, &target.position)
    target.legal = rules_of(target).legal_moves(&target.position)
    target.mark = &calls
    return 0


cdef int64_t play_any(Slot* slot, int64_t move) noexcept nogil:
    if not (0 <= move < MAX_MOVES and has_move(&slot.legal, move)):
        return ILLEGAL_MOVE
    rules_of(slot).play(&slot.position, move, &slot.legal)
    return slot.legal.words[0] if has_tricks(&slot.position) else 0


cdef int64_t play_card(TrickGamePosition* position, int64_t card) noexcept nogil:
    """Most moves put a card on a trick. Compiled alone, that needs few registers and no call."""
    cdef Slot* slot = <Slot*>position
    if position.turn.phase != PHASE_PLAY:
        unreachable()
    if not (0 <= card < 64 and has_bit(slot.legal.words[0], card)):
        return ILLEGAL_MOVE
    game_rules.play(position, card)
    slot.legal.words[0] = game_rules.legal_moves(position).words[0]
    return slot.legal.words[0]


include "cardcore/_kernels/capi_dispatch.pxi"


cdef int64_t play(capi.Position* opaque, int64_t move) noexcept nogil:
    cdef Slot* slot = <Slot*>opaque
    if not is_filled(slot):
        return BAD_ARGUMENT
    if slot.position.turn.phase == PHASE_PLAY:
        return play_by_kind(&slot.position, move)
    return play_any(slot, move)


cdef int legal_moves(const capi.Position* opaque, uint8_t* moves) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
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


cdef int64_t legal_mask(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not is_filled(slot) or not has_tricks(&slot.position):
        return BAD_ARGUMENT
    return slot.legal.words[0]


cdef int random_move(const capi.Position* opaque, uint64_t* rng) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not (is_filled(slot) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    if slot.position.turn.phase == PHASE_OVER:
        return ILLEGAL_MOVE
    if not has_tricks(&slot.position):
        return nth_move(&slot.legal, draw_below(rng, count_moves(&slot.legal)))
    return nth_bit(slot.legal.words[0], draw_below(rng, count_bits(slot.legal.words[0])))


cdef int players(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    return <int>slot.position.turn.players if is_filled(slot) else <int>BAD_ARGUMENT


cdef int player(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    return <int>slot.position.turn.player if is_filled(slot) else <int>BAD_ARGUMENT


cdef int phase(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    return <int>slot.position.turn.phase if is_filled(slot) else <int>BAD_ARGUMENT


cdef int64_t hand(const capi.Position* opaque, int64_t seat) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not (is_filled(slot) and 0 <= seat <= slot.position.turn.players):
        return BAD_ARGUMENT
    return rules_of(slot).pile(&slot.position, seat)


cdef int trick(const capi.Position* opaque, uint8_t* moves) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef int to_beat
    if not is_filled(slot) or moves == NULL:
        return BAD_ARGUMENT
    if not has_tricks(&slot.position):
        to_beat = rules_of(slot).detail(&slot.position, DETAIL_TO_BEAT)
        moves[0] = max(to_beat, 0)
        return to_beat >= 0
    # Byte by byte, since a wider load would have to wait for the last card's store to finish.
    cdef const volatile uint8_t* cards = &slot.position.trick_game.tricks.cards[0]
    cdef int index
    for index in range(<int>MAX_SEATS):
        moves[index] = cards[index]
    return slot.position.trick_game.tricks.size


cdef int scores(const capi.Position* opaque, int32_t* out) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef int16_t points[MAX_SEATS]
    cdef int seat
    if not (is_filled(slot) and is_aligned(out, 4)):
        return BAD_ARGUMENT
    cdef int seats = slot.position.turn.players
    rules_of(slot).scores(&slot.position, points)
    for seat in range(seats):
        out[seat] = points[seat]
    return seats


cdef int returns(const capi.Position* opaque, double* out) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not (is_filled(slot) and is_aligned(out, 8)):
        return BAD_ARGUMENT
    rules_of(slot).returns(&slot.position, out)
    return slot.position.turn.players


cdef int64_t key(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not is_filled(slot):
        return BAD_ARGUMENT
    return rules_of(slot).key(&slot.position)


cdef int fill_calls() except -1:
    cdef int kind
    must_hold(sizeof(Slot) <= sizeof(capi.Position))
    must_hold(<int>MAX_MOVES <= <int>capi.MAX_MOVES)
    must_hold(<int>MAX_SEATS <= <int>capi.MAX_SEATS)
    for kind in range(<int>NUM_KINDS):
        rules[kind] = (<const Rules*>kernel_table("rules", kind))[0]
    calls.abi = capi.ABI
    calls.size = sizeof(capi.Api)
    calls.copy = copy
    calls.sample = sample
    calls.play = play
    calls.legal_moves = legal_moves
    calls.legal_mask = legal_mask
    calls.random_move = random_move
    calls.players = players
    calls.player = player
    calls.phase = phase
    calls.hand = hand
    calls.trick = trick
    calls.scores = scores
    calls.returns = returns
    calls.key = key
    return 0


fill_calls()
capsule = PyCapsule_New(&calls, "cardcore.capi._capsule", NULL)
