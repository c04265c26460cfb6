"""The calls of cardcore.h that never touch Python. _bindings/capi.pyx adds the others."""

from cpython.pycapsule cimport PyCapsule_New
from libc.math cimport INFINITY, logf
from libc.stdint cimport INT64_MIN, int16_t, int32_t, int64_t, int8_t, uint64_t, uint8_t
from libc.string cimport memmove

cimport cardcore.games.rules as game_rules
from cardcore cimport capi
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore.base.bits cimport Mask, bits_below, count_bits, has_bit, nth_bit, pop_lowest_bit
from cardcore.base.choices cimport Wide
from cardcore.base.compiler cimport likely, must_hold, unlikely
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport (
    MAX_LENGTH,
    MAX_MOVES,
    MOVE_WORDS,
    MoveSet,
    count_moves,
    has_move,
    nth_move,
)
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_WORLDS, Purpose, Rng, random_below, seed_rng
from cardcore.c_api.replay cimport rebuild_world
from cardcore.c_api.types cimport (
    ANY_KIND,
    CardsPlayed,
    PolicyHandle,
    SamplerHandle,
    Slot,
    hash_without_target,
    is_aligned,
    is_policy,
    is_sampler,
)
from cardcore.capi cimport BAD_ARGUMENT, ILLEGAL_MOVE
from cardcore.games.facts cimport play_with_facts
from cardcore.games.history cimport World
from cardcore.games.position cimport (
    KIND_HEARTS,
    NUM_KINDS,
    OtherGamePosition,
    TrickGamePosition,
    has_tricks,
)
from cardcore.games.vtable cimport Rules
from cardcore.network.vtable cimport Learning
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.turn cimport DETAIL_TO_BEAT, PHASE_DOUBLE, PHASE_OVER, PHASE_PLAY, asks_another
from cardcore.policies.playouts cimport critic_fits
from cardcore.policies.profile cimport Request, answer_by_network, answer_uniformly
from cardcore.solver.vtable cimport Query, Solving, new_query

cdef extern from * nogil:
    """
    /* Left to itself, gcc joins the wrong functions, and the common calls then save registers. */
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline, unused))
    static __attribute__((noinline)) int cardcore_random_among(const void* moves, uint64_t* rng);
    """
    const uint64_t WORD_STEP "0xA0761D6478BD642FULL"
    void unreachable "__builtin_unreachable"() noexcept

ctypedef int64_t (*PlayCall)(Slot* slot, int64_t move) noexcept nogil

cdef capi.Api calls
cdef PlayCall plays[PHASE_OVER + 1][NUM_KINDS]
cdef Rules rules[NUM_KINDS]
cdef Solving solvers[NUM_KINDS]
cdef const Learning* learning = <const Learning*>kernel_vtable("learning", 0)


cdef inline bint is_filled(const Slot* slot) noexcept nogil:
    return is_aligned(slot, 8) and slot.mark == <const void*>&calls


cdef inline const Rules* rules_of(const Slot* slot) noexcept nogil:
    return &rules[slot.position.turn.kind]


cdef inline int draw_below(uint64_t* rng, unsigned bound) noexcept nogil:
    """SplitMix64, whose whole state is one word. Its mixing parts even neighbouring words.

    Its last step is left out, since that changes only the low bits, and the high ones decide.
    """
    rng[0] += WORD_STEP
    cdef uint64_t word = (rng[0] ^ (rng[0] >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return <int>(<Wide>word * bound >> 64)


cdef inline void start_stream(Rng* stream, uint64_t* rng, Purpose purpose) noexcept nogil:
    seed_rng(stream, rng[0], purpose, 0)
    rng[0] += WORD_STEP


cdef int copy(capi.Position* target, const capi.Position* source) noexcept nogil:
    if not (is_aligned(target, 8) and is_filled(<const Slot*>source)):
        return BAD_ARGUMENT
    memmove(target, source, sizeof(Slot))
    return 0


cdef int sample(capi.Position* opaque, const capi.Sampler* sampler, uint64_t* rng) noexcept nogil:
    cdef Slot* target = <Slot*>opaque
    cdef const SamplerHandle* handle = <const SamplerHandle*>sampler
    cdef Rng stream
    if not (is_aligned(target, 8) and is_sampler(handle) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    start_stream(&stream, rng, FOR_WORLDS)
    target.compact = handle.compact
    target.mark = &calls
    cdef CardsPlayed* played = &target.compact.play.played
    handle.sampler.draw_position(handle.sampler, &stream, &target.position)
    if has_tricks(&target.position):
        played.seed_of_picks = stream.words[0]
        if not handle.is_legal_known:
            played.legal = rules_of(target).legal_moves(&target.position).words[0]
    elif not handle.is_legal_known:
        target.compact.play.legal = rules_of(target).legal_moves(&target.position)
    return 0


cdef inline int64_t play_without_tricks(OtherGamePosition* position, int64_t move) noexcept nogil:
    cdef MoveSet* legal = &(<Slot*>position).compact.play.legal
    if not (0 <= move < MAX_MOVES and has_move(legal, move)):
        return ILLEGAL_MOVE
    game_rules.play(position, move)
    legal[0] = game_rules.legal_moves(position)
    return 0


cdef inline int64_t pick_or_call(TrickGamePosition* position, int64_t move) noexcept nogil:
    cdef Slot* slot = <Slot*>position
    cdef CardsPlayed* played = &slot.compact.play.played
    cdef PublicFacts facts
    if position.turn.phase == PHASE_PLAY:
        unreachable()
    if not (0 <= move < 64 and has_bit(played.legal, move)):
        return ILLEGAL_MOVE
    if position.turn.phase == PHASE_DOUBLE:
        facts.marked_seat = slot.compact.marked_seat
        play_with_facts(position, &facts, move)
        slot.compact.marked_seat = facts.marked_seat
    else:
        game_rules.play(position, move)
    played.first_leader = position.tricks.leader
    played.legal = game_rules.legal_moves(position).words[0]
    return played.legal


cdef inline int64_t play_card(TrickGamePosition* position, int64_t card) noexcept nogil:
    cdef CardsPlayed* played = &(<Slot*>position).compact.play.played
    cdef size_t length
    if position.turn.phase != PHASE_PLAY:
        unreachable()
    if unlikely(not (0 <= card < 64 and has_bit(played.legal, card))):
        return ILLEGAL_MOVE
    game_rules.play(position, card)
    cdef Mask legal = game_rules.legal_moves(position).words[0]
    played.legal = legal
    # This comes last, where no load has to wait for the store's address.
    length = played.length
    played.cards[length] = card
    played.length = length + 1
    return legal


cdef void set_plays(int kind, PlayCall in_play, PlayCall otherwise) noexcept:
    cdef int phase
    for phase in range(PHASE_OVER + 1):
        plays[phase][kind] = in_play if phase == PHASE_PLAY else otherwise


include "cardcore/c_api/dispatch.pxi"


cdef int64_t play(capi.Position* opaque, int64_t move) noexcept nogil:
    cdef Slot* slot = <Slot*>opaque
    if not is_filled(slot):
        return BAD_ARGUMENT
    if likely(slot.position.turn.phase == PHASE_PLAY and slot.position.turn.kind == KIND_HEARTS):
        # One game can be inlined here at no cost to the others.
        return play_card(&slot.position.hearts, move)
    return plays[slot.position.turn.phase][slot.position.turn.kind](slot, move)


cdef int legal_moves(const capi.Position* opaque, uint8_t* moves) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef int count = 0
    cdef int word
    cdef Mask left
    if not is_filled(slot) or moves == NULL:
        return BAD_ARGUMENT
    for word in range(1 if has_tricks(&slot.position) else MOVE_WORDS):
        left = slot.compact.play.legal.words[word]
        while left:
            moves[count] = 64 * word + pop_lowest_bit(&left)
            count += 1
    return count


cdef int64_t legal_mask(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not is_filled(slot) or not has_tricks(&slot.position):
        return BAD_ARGUMENT
    return slot.compact.play.played.legal


cdef int random_among "cardcore_random_among"(const void* moves, uint64_t* rng) noexcept nogil:
    cdef MoveSet legal = (<MoveSet*>moves)[0]
    return nth_move(&legal, draw_below(rng, count_moves(&legal)))


cdef int random_move(const capi.Position* opaque, uint64_t* rng) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not (is_filled(slot) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    if slot.position.turn.phase == PHASE_OVER:
        return ILLEGAL_MOVE
    if unlikely(not has_tricks(&slot.position)):
        return random_among(&slot.compact.play.legal, rng)
    cdef Mask legal = slot.compact.play.played.legal
    return nth_bit(legal, draw_below(rng, count_bits(legal)))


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


cdef int tensor_size(const capi.Position* opaque) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    return rules_of(slot).tensor_size(&slot.position) if is_filled(slot) else <int>BAD_ARGUMENT


cdef int tensor(const capi.Position* opaque, int64_t seat, int8_t* out) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef World world
    cdef MoveSet legal
    if not (is_filled(slot) and 0 <= seat < slot.position.turn.players and out != NULL):
        return BAD_ARGUMENT
    rebuild_world(rules_of(slot), slot, &world)
    if asks_another(&world.position.turn, seat):
        rules_of(slot).advance(&world, declining_move_in(&world.position), &legal)
    return rules_of(slot).write_tensor(
        &world.position, &world.facts, &world.deal, world.target, seat, out
    ) - out


cdef inline bint policy_fits(const Slot* slot, const PolicyHandle* handle) noexcept nogil:
    """Whether these are a position and a policy for its game."""
    if not (is_filled(slot) and is_policy(handle)):
        return False
    return handle.kind == ANY_KIND or handle.kind == slot.position.turn.kind


cdef int policy_move(
    const capi.Position* opaque, const capi.Policy* policy, uint64_t* rng
) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef const PolicyHandle* handle = <const PolicyHandle*>policy
    cdef World world
    cdef const World* worlds = &world
    cdef MoveSet legal
    cdef uint8_t move
    cdef Rng stream
    if not (policy_fits(slot, handle) and is_aligned(rng, 8)):
        return BAD_ARGUMENT
    if slot.position.turn.phase == PHASE_OVER:
        return ILLEGAL_MOVE
    start_stream(&stream, rng, FOR_PLAYOUTS)
    if handle.networks[0] == NULL:
        legal = rules_of(slot).legal_moves(&slot.position)
        return nth_move(&legal, random_below(&stream, count_moves(&legal)))
    rebuild_world(rules_of(slot), slot, &world)
    learning.choose(handle.networks[0], &worlds, 1, handle.temperature, &stream, &move)
    return move


cdef int playout(
    const capi.Position* opaque, const capi.Policy* policy, uint64_t* rng, double* out
) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef const PolicyHandle* handle = <const PolicyHandle*>policy
    cdef World world
    cdef World* worlds = &world
    cdef Rng stream
    if not (policy_fits(slot, handle) and is_aligned(rng, 8) and is_aligned(out, 8)):
        return BAD_ARGUMENT
    start_stream(&stream, rng, FOR_PLAYOUTS)
    if handle.networks[0] == NULL:
        world.position = slot.position
        rules_of(slot).play_out(&world.position, &stream)
    else:
        rebuild_world(rules_of(slot), slot, &world)
        learning.play_out(
            rules_of(slot), handle.networks, &worlds, 1, MAX_LENGTH, handle.temperature, &stream,
            NULL, NULL,
        )
    rules_of(slot).returns(&world.position, out)
    return slot.position.turn.players


cdef int policy_logits(
    const capi.Position* opaque, const capi.Policy* policy, float* out
) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef const PolicyHandle* handle = <const PolicyHandle*>policy
    cdef Request request
    cdef World world
    cdef int index
    if not (policy_fits(slot, handle) and is_aligned(out, 4)):
        return BAD_ARGUMENT
    cdef int num_moves = rules_of(slot).shape(&slot.position).num_moves
    for index in range(num_moves):
        out[index] = -INFINITY
    if slot.position.turn.phase == PHASE_OVER:
        return num_moves
    rebuild_world(rules_of(slot), slot, &world)
    request.world, request.legal = &world, rules_of(slot).legal_moves(&slot.position)
    if handle.networks[0] == NULL:
        answer_uniformly(&request, 1, bits_below(MAX_SEATS))
    else:
        answer_by_network(learning, handle.networks[0], &request, 1, bits_below(MAX_SEATS))
    for index in range(request.priors.count):
        out[request.priors.moves[index]] = logf(request.priors.chances[index])
    return num_moves


cdef int policy_values(
    const capi.Position* opaque, const capi.Policy* policy, double* out
) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    cdef const PolicyHandle* handle = <const PolicyHandle*>policy
    cdef int64_t critic_limit = INT64_MIN
    cdef float values[MAX_SEATS]
    cdef World world
    cdef const World* worlds = &world
    cdef int index
    if not (policy_fits(slot, handle) and is_aligned(out, 8)):
        return BAD_ARGUMENT
    cdef uint64_t options = hash_without_target(rules_of(slot), slot.position)
    for index in range(handle.num_scopes):
        if handle.scopes[index].options == options:
            critic_limit = slot.compact.target - handle.scopes[index].margin
    rebuild_world(rules_of(slot), slot, &world)
    if not critic_fits(&world, critic_limit):
        return BAD_ARGUMENT
    if slot.position.turn.phase == PHASE_OVER:
        return returns(opaque, out)
    learning.values(handle.networks[0].critic, &worlds, 1, values)
    for index in range(slot.position.turn.players):
        out[index] = values[index]
    return slot.position.turn.players


cdef int solve(
    const capi.Position* opaque, int64_t seat, double* bounds, int64_t max_nodes
) noexcept nogil:
    cdef const Slot* slot = <const Slot*>opaque
    if not (is_filled(slot) and 0 <= seat < slot.position.turn.players):
        return BAD_ARGUMENT
    if not (is_aligned(bounds, 8) and bounds[0] < bounds[1] and max_nodes >= 0):
        return BAD_ARGUMENT
    cdef Query query = new_query(seat, bounds[0], bounds[1], max_nodes)
    solvers[slot.position.turn.kind].solve(&slot.position, &query)
    bounds[0], bounds[1] = query.low, query.high
    return 0


cdef int fill_calls() except -1:
    cdef int kind
    must_hold(sizeof(Slot) <= sizeof(capi.Position))
    must_hold(<int>MAX_MOVES <= <int>capi.MAX_MOVES)
    must_hold(<int>MAX_SEATS <= <int>capi.MAX_SEATS)
    for kind in range(<int>NUM_KINDS):
        rules[kind] = (<const Rules*>kernel_vtable("rules", kind))[0]
        solvers[kind] = (<const Solving*>kernel_vtable("solver", kind))[0]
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
    calls.tensor_size = tensor_size
    calls.tensor = tensor
    calls.policy_move = policy_move
    calls.playout = playout
    calls.policy_logits = policy_logits
    calls.policy_values = policy_values
    calls.solve = solve
    return 0


fill_calls()
capsule = PyCapsule_New(&calls, "cardcore.capi._capsule", NULL)
