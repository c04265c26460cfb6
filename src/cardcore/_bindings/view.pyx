"""What one seat knows of a deal, and the worlds that fit it."""

import numpy as np

cimport cython
from libc.stdint cimport int64_t, int8_t, uint64_t, uint8_t
from libc.string cimport memcmp, memset

from cardcore._bindings.arguments cimport (
    Output,
    open_output,
    read_count,
    read_int,
    read_seed,
    read_threads,
)
from cardcore._bindings.cardset cimport new_card_set
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, checked_engine, read_seat
from cardcore._bindings.network cimport learning_kernel, network_of
from cardcore._bindings.policies cimport Policies, is_uniform, read_policy
from cardcore._bindings.public_state cimport PublicState, snapshot
from cardcore._bindings.sealed cimport seal
from cardcore._bindings.sharing cimport FREE_THREADED, Section, lock, unlock
from cardcore._bindings.state cimport State, list_of_moves, state_from_history
from cardcore._bindings.threads cimport run_in_chunks
from cardcore._bindings.weights cimport fitted_weights, weigh_worlds
from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport Deal
from cardcore.base.moveset cimport MAX_MOVES, count_moves
from cardcore.base.rng cimport FOR_WORLDS, Rng, hash_in, seed_rng
from cardcore.belief.info_set cimport InfoSet, hash_bytes, hash_info_set
from cardcore.belief.sampler cimport MAX_PILES, WORLD_BLOCK, Sampler
from cardcore.belief.vtable cimport Evaluation, Sampling
from cardcore.games.history cimport History, World
from cardcore.games.position cimport NUM_KINDS, AnyPosition
from cardcore.network.features_vtable cimport Network
from cardcore.parts.turn cimport PHASE_OVER
from cardcore.policies.priors cimport Priors
from cardcore.search.action_values cimport PolicyEvaluation, evaluate_worlds
from cardcore.search.touching cimport distinct_to_mover

from cardcore._basics import arguments as limits
from cardcore._notation.piles import explain_misfit, read_piles

cdef const Sampling* kernels[NUM_KINDS]
cdef int each_kind
for each_kind in range(<int>NUM_KINDS):
    kernels[each_kind] = <const Sampling*>kernel_vtable("worlds", each_kind)

cdef int RECENT_HOLDERS = 16
cdef list recent_holders = []

cdef struct DrawJob:
    const Sampler* sampler
    uint64_t seed
    int num_piles
    Mask* piles

cdef struct RandomEvaluation:
    const AnyPosition* seen
    Evaluation evaluation


@cython.final
@cython.no_gc
cdef class View(PublicState):
    """What one seat knows of a deal. `state.view(seat)` and `game.from_view()` make one.

    It is immutable, hashable and picklable, and holds nothing that its seat could not know. While
    another seat is being asked to fork or hook, it is the view that would follow the refusal.
    Once the deal is over nothing is hidden.
    """

    def __dealloc__(self):
        if self.sampler != NULL:
            self.sampler.release(self.sampler)

    @property
    def seat(self):
        """The seat whose view this is."""
        return self.info.seat

    @property
    def hand(self):
        """The cards that this seat holds now, as a `CardSet`."""
        cdef Mask cards = self.engine.rules.pile(&self.so_far.position, self.info.seat)
        return new_card_set(self.engine.deck, cards)

    @property
    def hand_sizes(self):
        """How many cards each seat holds."""
        return tuple([self.facts.hand_sizes[seat] for seat in range(self.engine.shape.players)])

    @property
    def dealt(self):
        """This seat's cards as dealt, as a `CardSet`."""
        return new_card_set(self.engine.deck, self.info.dealt)

    @property
    def dealt_sizes(self):
        """How many cards each seat was dealt."""
        return tuple([self.info.dealt_sizes[seat] for seat in range(self.engine.shape.players)])

    @property
    def passed(self):
        """The cards that this seat has picked to pass: a tuple of ids, in the order picked."""
        return tuple([self.info.passed[index] for index in range(self.info.num_passed)])

    @property
    def received(self):
        """The cards that were passed to this seat, as a `CardSet`. Empty until they arrive."""
        return new_card_set(self.engine.deck, self.info.received)

    def history(self):
        """Return the open moves and this seat's own refusals, as a list of (seat, move)."""
        cdef const InfoSet* info = &self.info
        cdef int index
        return [(info.movers[index], info.moves[index]) for index in range(info.length)]

    def legal_moves(self):
        """Return this seat's legal moves as a list of ids, ascending. Empty out of turn."""
        return list_of_moves(self.so_far.legal)

    def distinct_moves(self):
        """Return the legal moves, with only the lowest of those that are alike in every world."""
        cdef Worlds worlds
        cdef AnyPosition position
        cdef Rng rng
        if count_moves(&self.so_far.legal) < 2 or not self.engine._has_tricks:
            return self.legal_moves()
        worlds = worlds_of(self, None)
        seed_rng(&rng, 0, FOR_WORLDS, 0)
        worlds.sampler.draw_position(worlds.sampler, &rng, &position)
        return list_of_moves(distinct_to_mover(self.engine.rules, position))

    def key(self):
        """Return a hash below 2**63 of all that this seat has seen, and in what order."""
        return key_of(self)

    def tensor(self, out=None):
        """Return what this seat knows as an int8 array of `game.observation_shape`.

        Seats are counted from the viewer. The array is `out`, if that is given.
        """
        cdef const History* seen = &self.so_far
        cdef Output tensor = open_output(out, shape_of_tensor(self.engine), np.int8)
        self.engine.rules.write_tensor(
            &seen.position, &self.facts, &seen.deal, self.engine.match_target, self.info.seat,
            <int8_t*>tensor.data,
        )
        return tensor.array

    def count_worlds(self):
        """Return the exact number of worlds that fit."""
        cdef Worlds worlds = worlds_of(self, None)
        cdef const Sampler* sampler = worlds.sampler
        return <object><uint64_t>(sampler.count >> 64) << 64 | <uint64_t>sampler.count

    def sample(self, seed=None, *, weights=None):
        """Return a `State` drawn from the worlds that fit, with a legal history.

        All are equally likely, unless `weights` has a number for each pile and card. Each is then
        as likely as the product of `weights[pile, card]` over the cards in the other piles.
        """
        cdef const Sampler* sampler = prepared_sampler(self)
        cdef Worlds worlds
        cdef History history
        cdef Rng rng
        # Search code calls this in a loop, and making the owner would add a sixth to its cost.
        if weights is not None or sampler == NULL:
            worlds = worlds_of(self, weights)
            sampler = worlds.sampler
        seed_rng(&rng, read_seed(seed), FOR_WORLDS, 0)
        sampler.draw_history(sampler, &rng, &history)
        return state_from_history(self.engine, &history)

    def sample_hands(self, n, seed=None, out=None, *, weights=None):
        """Draw n worlds, and return their piles as int64 masks of shape (n, players + 1).

        The last pile is the face-down cards. The array is `out`, if that is given. `weights` is as
        in `sample`.
        """
        cdef uint64_t count = read_count(n)
        cdef int num_piles = self.engine.shape.players + 1
        cdef Worlds worlds = worlds_of(self, weights)
        cdef DrawJob drawing = DrawJob(worlds.sampler, read_seed(seed), num_piles, NULL)
        cdef Output piles = open_output(out, (count, num_piles), np.int64)
        drawing.piles = <Mask*>piles.data
        run_in_chunks(draw_block, &drawing, count, WORLD_BLOCK, 1)
        return piles.array

    def world(self, masks, seed=None):
        """Return a `State` with these piles: the hands, then the face-down cards.

        The seed draws what the piles leave open: unseen picks, and the suits of 4A4's played
        cards. Piles that do not fit raise `ValueError`.
        """
        cdef Worlds worlds = worlds_of(self, None)
        cdef Mask piles[MAX_PILES]
        cdef History history
        cdef Rng rng
        cdef int pile
        given = read_piles(self.engine, masks)
        for pile in range(self.engine.shape.players + 1):
            piles[pile] = given[pile]
        seed_rng(&rng, read_seed(seed), FOR_WORLDS, 0)
        if not worlds.sampler.complete(worlds.sampler, piles, &rng, &history):
            raise ValueError(explain_misfit(self, given))
        return state_from_history(self.engine, &history)

    def marginals(self, *, weights=None):
        """Return the chance that each pile holds each card, of shape (players + 1, num_cards).

        `weights` is as in `sample`.
        """
        cdef Worlds worlds = worlds_of(self, weights)
        cdef int num_cards = self.engine.shape.num_cards
        cdef Output chances = open_output(None, (self.engine.shape.players + 1, num_cards), float)
        memset(chances.data, 0, chances.buffer.len)
        if not worlds.sampler.find_marginals(worlds.sampler, num_cards, <double*>chances.data):
            raise MemoryError
        return chances.array

    def fit_weights(self, chances):
        """Return the weights whose `marginals` come nearest to `chances`, by relative entropy.

        The chances need not add up, nor agree with what this seat has seen.
        """
        return fitted_weights(self, chances)

    def infer(self, policy, n, seed=None, *, weights=None, robust=True, threads=1):
        """Return a `Batch` of n worlds, drawn by how likely the other seats' moves are in them.

        The others are taken to follow `policy`, or a list with one for each seat. `weights` are
        the prior, as in `sample`. With `robust` a seat may also play more or less at random. The
        rows of one call depend on each other, and those of calls with other seeds do not.
        """
        from cardcore._bindings.batch import inferred
        return inferred(self, policy, n, seed, weights, robust, threads)

    def evaluate(self, n, seed=None, threads=1, *, policy=None, weights=None):
        """Return a dict from each legal move to this seat's mean return over n sampled worlds.

        Each move is tried in the same worlds, which are then played out at random, or by the
        chances of a `policy`, which also makes the earlier seats' picks in the pass. `weights` is
        as in `sample`.
        """
        cdef uint64_t count = read_int(n, "n", 1, limits.MAX_COUNT)
        cdef int thread_count = read_threads(threads)
        cdef list moves = list_of_moves(self.so_far.legal)
        cdef RandomEvaluation at_random
        cdef Evaluation* evaluation = &at_random.evaluation
        cdef int index
        evaluation.seed = read_seed(seed)
        cdef Worlds worlds = worlds_of(self, weights)
        cdef Policies policies = None if is_uniform(policy) else read_policy(self.engine, policy)
        cdef PolicyEvaluation by_policy
        if not moves:
            return {}
        at_random.seen = &self.so_far.position
        evaluation.sampler = worlds.sampler
        evaluation.play_out_each = self.engine.playouts.from_each
        evaluation.seat = self.info.seat
        evaluation.num_moves = len(moves)
        for index in range(len(moves)):
            evaluation.moves[index] = moves[index]
        memset(evaluation.margins, 0, MAX_MOVES * sizeof(int64_t))
        if policies is None:
            run_in_chunks(evaluate_block, &at_random, count, WORLD_BLOCK, thread_count)
        else:
            by_policy = PolicyEvaluation(evaluation, &policies.profile, &self.info)
            # A chunk has about so many playouts: for a network, and for a model.
            policies.run(
                evaluate_worlds, &by_policy, count, thread_count, 1 + 127 // len(moves),
                1 + 2047 // len(moves),
            )
        return {
            moves[index]: <double>(self.engine.shape.score_sign * evaluation.margins[index])
            / (count * self.engine.shape.players)
            for index in range(len(moves))
        }

    def to_record(self):
        """Return what this seat knows as a dict for JSON, for `cardcore.view_from_record`."""
        return self.engine._record_of_view(self, self.info.picks_made, self.info.leader)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        cdef const InfoSet* info = &self.info
        if is_over(self):
            return view_of, (state_from_history(self.engine, &self.so_far), info.seat)
        return self.engine._reduce_view(self, info.picks_made, info.leader)

    def __eq__(self, other):
        if not isinstance(other, View):
            return NotImplemented
        # Until the deal is over a view's history has no moves, and its deal follows from `info`.
        cdef const History* theirs = &(<View>other).so_far
        return (
            memcmp(&self.info, &(<View>other).info, sizeof(InfoSet)) == 0
            and memcmp(&self.so_far.deal, &theirs.deal, sizeof(Deal)) == 0
            and self.so_far.length == theirs.length
            and memcmp(self.so_far.moves, theirs.moves, theirs.length) == 0
            and (self.engine is (<View>other).engine or self.engine == (<View>other).engine)
        )

    def __hash__(self):
        return key_of(self)

    def __str__(self):
        return self.engine._describe_view(self)

    def __repr__(self):
        turn = "over" if self.is_over else f"seat {self.player} to {self.phase}"
        return f"<View of {self.engine!r} from seat {self.seat}: deal {self.number}, {turn}>"


seal(View)


@cython.final
@cython.no_gc
cdef class Worlds:
    """Keeps a sampler alive for compiled code."""

    def __dealloc__(self):
        if self.weighted != NULL:
            self.weighted.release(self.weighted)


seal(Worlds)


cdef const Sampling* sampling_of(Engine game) noexcept:
    return kernels[game.blank.turn.kind]


cdef inline bint is_over(View view) noexcept:
    return view.so_far.position.turn.phase == PHASE_OVER


cdef uint64_t key_of(View view) noexcept:
    cdef uint64_t digest = view.engine.options_hash
    cdef int players = view.engine.shape.players
    cdef int seat
    if is_over(view):
        for seat in range(players):
            digest = hash_in(digest, view.so_far.deal.hands[seat])
        digest = hash_bytes(digest, view.so_far.moves, view.so_far.length)
    return hash_info_set(digest, &view.info, players) >> 1


cdef void draw_block(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const DrawJob* drawing = <const DrawJob*>context
    cdef uint64_t row
    cdef Rng rng
    seed_rng(&rng, drawing.seed, FOR_WORLDS, first // WORLD_BLOCK)
    for row in range(first, first + count):
        drawing.sampler.draw_piles(drawing.sampler, &rng, drawing.piles + row * drawing.num_piles)


cdef void evaluate_block(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef RandomEvaluation* at_random = <RandomEvaluation*>context
    kernels[at_random.seen.turn.kind].evaluate(at_random.seen, &at_random.evaluation, first, count)


cdef View new_view(Engine game, const History* history, int seat):
    cdef View view = View.__new__(View)
    cdef int kind = game.blank.turn.kind
    view.engine = game
    kernels[kind].observe(&history.position, history, seat, &view.info, &view.so_far, &view.facts)
    return view


cdef void adopt_sampler(View view, Sampler* sampler) noexcept:
    sampler.facts = view.facts
    sampler.target = view.engine.match_target
    view.sampler = sampler


cdef inline const Sampler* prepared_sampler(View view) noexcept:
    cdef Section section
    lock(&section, view)
    cdef const Sampler* sampler = view.sampler
    unlock(&section)
    return sampler


cdef const Sampler* sampler_of(View view) except NULL:
    cdef const Sampling* kernel = kernels[view.so_far.position.turn.kind]
    cdef Sampler* sampler = NULL
    cdef Section section
    lock(&section, view)
    if view.sampler == NULL:
        if is_over(view):
            sampler = kernel.prepare_finished(&view.so_far.position, &view.so_far)
        else:
            kernel.prepare(&view.engine.blank, &view.info, &sampler)
        # The true world fits, so nothing else can go wrong.
        if sampler == NULL:
            unlock(&section)
            raise MemoryError
        adopt_sampler(view, sampler)
    unlock(&section)
    return view.sampler


def holder_of_sampler(View view not None):
    """Return the view to give to `sampler_of`, which must be kept while the sampler is in use.

    A sampler by ranks is fifty times the size of a view, and users keep views by the million. So it
    goes to a copy, and only the latest few copies are kept.
    """
    cdef View holder
    if prepared_sampler(view) != NULL or is_over(view) or view.engine._has_tricks:
        return view
    for holder in recent_holders[:] if FREE_THREADED else recent_holders:
        if holder.engine is view.engine and memcmp(&holder.info, &view.info, sizeof(InfoSet)) == 0:
            return holder
    holder = View.__new__(View)
    holder.engine = view.engine
    holder.so_far = view.so_far
    holder.info = view.info
    holder.facts = view.facts
    recent_holders.insert(0, holder)
    del recent_holders[RECENT_HOLDERS:]
    return holder


cdef Worlds worlds_of(View view, object weights):
    cdef Worlds worlds = Worlds.__new__(Worlds)
    worlds.view = holder_of_sampler(view)
    worlds.sampler = sampler_of(worlds.view)
    if weights is not None:
        weigh_worlds(view, worlds.sampler, weights, &worlds.weighted)
    if worlds.weighted != NULL:
        worlds.sampler = worlds.weighted
    return worlds


cdef Worlds believed_worlds(View view, object beliefs):
    if beliefs is None:
        return worlds_of(view, None)
    if not callable(beliefs):
        raise TypeError(
            f"beliefs must be a callable from a View to weights, not {type(beliefs).__name__}"
        )
    weights = beliefs(view)
    if weights is None:
        raise TypeError("beliefs must return weights, not None")
    return worlds_of(view, weights)


cdef const Network* network_for(object view, object policy) except NULL:
    if not isinstance(view, View):
        raise TypeError(
            f"a policy takes a View, such as state.view(state.player), not {type(view).__name__}"
        )
    return network_of((<View>view).engine, policy)


def chances_in(view, policy):
    """Return a dict from each of a view's legal moves to a policy's probability of it."""
    cdef const Network* network = network_for(view, policy)
    cdef Priors priors
    cdef Priors* out = &priors
    cdef World world
    cdef const World* asked = &world
    cdef int index
    priors.count = 0
    if count_moves(&(<View>view).so_far.legal):
        fill_known_world(<View>view, &world)
        learning_kernel().probabilities(network, &asked, 1, &out)
    return {priors.moves[index]: priors.chances[index] for index in range(priors.count)}


def best_move_in(view, policy):
    """Return a policy's likeliest move, or None if the view's seat is not to move."""
    cdef const Network* network = network_for(view, policy)
    cdef World world
    cdef const World* asked = &world
    cdef uint8_t move = 0
    if count_moves(&(<View>view).so_far.legal) == 0:
        return None
    fill_known_world(<View>view, &world)
    learning_kernel().choose(network, &asked, 1, 0, NULL, &move)
    return move


cpdef tuple shape_of_tensor(object game):
    """Return the shape of a view's tensor in this game."""
    cdef Engine engine = checked_engine(game)
    return (engine.rules.tensor_size(&engine.blank),)


def view_of(State state not None, seat):
    """Return what a seat knows of a state. Pickles name this function."""
    cdef int viewer = read_seat(state.engine, seat)
    return new_view(state.engine, snapshot(state), viewer)
