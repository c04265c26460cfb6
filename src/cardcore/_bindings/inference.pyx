"""Runs the stages of inference/smc.pxd, for `View.infer`."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from cardcore._bindings.arguments cimport Output
from cardcore._bindings.models cimport reserve
from cardcore._bindings.policies cimport Policies, read_policies
from cardcore._bindings.view cimport View, Worlds, worlds_of
from cardcore._bindings.weights cimport checked_copy
from cardcore.base.bits cimport bit, bits_below
from cardcore.base.interrupt cimport check_interrupt
from cardcore.base.rng cimport FOR_WORLDS, Rng, random_below, seed_rng
from cardcore.batch.vtable cimport BatchCall
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.sampler cimport Sampler, add_public_facts
from cardcore.games.history cimport History, World
from cardcore.games.position cimport passing_in
from cardcore.inference.likelihood cimport OpponentModels, Scoring
from cardcore.inference.picks cimport redraw_picks
from cardcore.inference.smc cimport (
    CHAIN_LENGTH,
    FEWEST_CHAINS,
    FIRST_PICK,
    STAGES,
    Particle,
    Smc,
    begin,
    draw_from_prior,
    next_stage,
    num_particles,
    resample,
    run_chains,
    weight_evenly,
)
from cardcore.parts.passing cimport Passing
from cardcore.parts.turn cimport PHASE_OVER, PHASE_PASS
from cardcore.policies.playouts cimport Rollouts, new_rollouts
from cardcore.policies.profile cimport Profile

# Chosen against the policy, `heuristic` and `random` together. The manual lists them.
cdef OpponentModels ROBUST = OpponentModels(
    priors=[0.25, 0.05, 0.25, 0.45], epsilons=[0.04, 0.1, 0.1, 0]
)
# Finite, so that the chains can find their way to worlds that a model does not rule out.
cdef double IMPOSSIBLE = -1e6

cdef struct PriorDraws:
    Profile* profile
    const Sampler* sampler
    const InfoSet* viewer
    const BatchCall* batch


cdef void draw_without_evidence(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const PriorDraws* draws = <const PriorDraws*>context
    cdef Rollouts drawn = new_rollouts(draws.profile, count, 0, NULL)
    cdef History* history
    cdef World* world
    cdef int row
    for row in range(drawn.count):
        history, world = &draws.batch.rows[first + row].history, drawn.worlds[row]
        seed_rng(&drawn.rngs[row], draws.batch.seed, FOR_WORLDS, first + row)
        draws.sampler.draw_history(draws.sampler, &drawn.rngs[row], history)
        world.position, world.deal = history.position, history.deal
        add_public_facts(draws.sampler, world)
    redraw_picks(draws.profile, draws.viewer, drawn.worlds, drawn.rngs, drawn.count)
    for row in range(drawn.count):
        history = &draws.batch.rows[first + row].history
        if history.position.turn.phase == PHASE_PASS:
            memcpy(history.moves, passing_in(&drawn.worlds[row].position).picks, history.length)
    free(drawn.worlds)


cdef bint has_evidence(View view) noexcept:
    if view.so_far.position.turn.phase in (PHASE_PASS, PHASE_OVER):
        return False
    return view.info.received or view.info.length or not view.engine._has_tricks


cdef void describe_places(Smc* smc, View view) noexcept:
    cdef const Passing* passing = passing_in(&view.so_far.position)
    cdef int players = view.engine.shape.players
    cdef int place, giver, pile
    for pile in range(players + 1):
        smc.pile_of[pile], smc.seats_of[pile] = pile, bit(pile)
    smc.num_picks = view.info.picks_made
    for place in range(smc.num_picks):
        giver = place // passing.per_seat
        smc.pile_of[FIRST_PICK + place] = giver
        smc.seats_of[FIRST_PICK + place] = bit(giver) | bit((giver + passing.offset) % players)
    smc.others = bits_below(players) ^ bit(view.info.seat)


cdef int run_stages(
    Smc* smc, Policies policies, const BatchCall* batch, int count, int viewer, int threads
) except -1:
    """Each stage at beta 1 gives its share of the rows, in a random order."""
    cdef Output indexes = reserve(max(count, smc.num_chains), sizeof(int64_t))
    cdef int64_t* chosen = <int64_t*>indexes.data
    cdef const Particle* particle
    cdef int written = 0
    cdef int share, index, row
    cdef Rng rng
    seed_rng(&rng, batch.seed, FOR_WORLDS, 0)
    policies.run(draw_from_prior, smc, num_particles(smc), threads)
    begin(smc, viewer)
    while smc.stage < STAGES:
        check_interrupt()
        next_stage(smc, chosen)
        policies.run(run_chains, smc, smc.num_chains, threads)
        if smc.beta == 1 and weight_evenly(smc):
            share = (count - written) // (STAGES + 1 - smc.stage)
            resample(smc, share, chosen)
            for index in range(share):
                particle, row = &smc.particles[chosen[index]], random_below(&rng, written + 1)
                batch.rows[written].history = batch.rows[row].history
                smc.sampler.rebuild(
                    smc.sampler, particle.dealt, particle.picks, &batch.rows[row].history
                )
                written += 1
    if written < count:
        raise ValueError(
            "no world was found in which the policy could have made the other seats' moves: "
            "use robust=True, or more worlds"
        )
    return 0


cdef int infer_rows(
    View view, object policy, object weights, bint robust, const BatchCall* batch, int count,
    int threads,
) except -1:
    cdef Policies policies = read_policies(view.engine, policy)
    cdef Output prior = None if weights is None else checked_copy(view.engine, weights, "weights")
    cdef Worlds worlds = worlds_of(view, None if prior is None else prior.array)
    cdef Worlds unweighted = worlds if prior is None else worlds_of(view, None)
    cdef PriorDraws draws = PriorDraws(&policies.profile, worlds.sampler, &view.info, batch)
    if not has_evidence(view):
        return policies.run(draw_without_evidence, &draws, count, threads)
    cdef Smc smc
    memset(&smc, 0, sizeof(smc))
    smc.profile, smc.seed = &policies.profile, batch.seed
    smc.sampler, smc.prior_sampler = unweighted.sampler, worlds.sampler
    smc.prior = NULL if prior is None else <const double*>prior.data
    smc.num_cards = view.engine.shape.num_cards
    smc.scoring = Scoring(NULL, 1, IMPOSSIBLE, batch.target)
    if robust:
        smc.scoring.mixture = &ROBUST
    describe_places(&smc, view)
    smc.num_chains = max((count + CHAIN_LENGTH - 1) // <int>CHAIN_LENGTH, <int>FEWEST_CHAINS)
    cdef Output particles = reserve(num_particles(&smc) + smc.num_chains, sizeof(Particle))
    cdef Output shares = reserve(num_particles(&smc), sizeof(double))
    smc.particles, smc.weights = <Particle*>particles.data, <double*>shares.data
    smc.heads = smc.particles + num_particles(&smc)
    return run_stages(&smc, policies, batch, count, view.info.seat, threads)
