"""Runs the stages of inference/smc.pxd, for `View.infer`."""

from libc.math cimport exp, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from cardcore._bindings.arguments cimport Output
from cardcore._bindings.models cimport reserve
from cardcore._bindings.policies cimport Policies, read_policies
from cardcore._bindings.view cimport View, Worlds, worlds_of
from cardcore._bindings.weights cimport checked_copy
from cardcore.base.bits cimport Mask, bit, bits_below, pop_lowest_bit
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
    FIRST_PICK,
    Particle,
    Smc,
    draw_from_prior,
    drop_impossible,
    fit_surrogate,
    num_particles,
    resample,
    reweight,
    seed_particle,
    step_chains,
)
from cardcore.parts.passing cimport Passing
from cardcore.parts.turn cimport PHASE_OVER, PHASE_PASS
from cardcore.policies.profile cimport Profile, scratch

cdef struct Tuning:
    double particles_per_world
    int chain_length
    int stages  # of moves
    double effective_share  # of the particles, that a stage's new beta leaves
    double acceptance  # the share of proposals to aim at
    int first_swaps, most_swaps
    float surrogate_memory
    double enough
    OpponentModels mixture

cdef Tuning tuning = Tuning(
    particles_per_world=2, chain_length=12, stages=6, effective_share=0.3, acceptance=0.4,
    first_swaps=24, most_swaps=200, surrogate_memory=0.3, enough=0.6,
    mixture=OpponentModels(priors=[0.25, 0.25, 0.25, 0.25], epsilons=[0.005, 0.02, 0.1, 0]),
)
log = []
def tune(**k):
    global tuning
    cdef object old = tuning
    tuning = old | k

cdef struct PriorDraws:
    Profile* profile
    const Sampler* sampler
    const InfoSet* viewer
    const BatchCall* batch


cdef void draw_without_evidence(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const PriorDraws* draws = <const PriorDraws*>context
    cdef World** pointers = <World**>scratch(
        draws.profile, count, sizeof(World*) + sizeof(Rng) + sizeof(World)
    )
    if pointers == NULL:
        return
    cdef Rng* rngs = <Rng*>(pointers + count)
    cdef World* worlds = <World*>(rngs + count)
    cdef History* history
    cdef uint64_t row
    for row in range(count):
        history, pointers[row] = &draws.batch.rows[first + row].history, &worlds[row]
        seed_rng(&rngs[row], draws.batch.seed, FOR_WORLDS, first + row)
        draws.sampler.draw_history(draws.sampler, &rngs[row], history)
        worlds[row].position, worlds[row].deal = history.position, history.deal
        add_public_facts(draws.sampler, &worlds[row])
    redraw_picks(draws.profile, draws.viewer, pointers, rngs, count)
    for row in range(count if worlds[0].position.turn.phase == PHASE_PASS else 0):
        history = &draws.batch.rows[first + row].history
        memcpy(history.moves, passing_in(&worlds[row].position).picks, history.length)
    free(pointers)


cdef bint has_evidence(View view) noexcept:
    cdef int index
    if view.so_far.position.turn.phase in (PHASE_PASS, PHASE_OVER):
        return False
    return view.info.received or view.info.length or not view.engine._has_tricks


cdef void describe_places(Smc* smc, View view) noexcept:
    cdef const Passing* passing = passing_in(&view.so_far.position)
    cdef int players = view.engine.shape.players
    cdef int place, giver, pile
    cdef Mask cards = 0
    for pile in range(players + 1):
        smc.pile_of[pile], smc.seats_of[pile] = pile, bit(pile)
    smc.num_picks = view.info.picks_made
    for place in range(smc.num_picks):
        giver = place // passing.per_seat
        smc.pile_of[FIRST_PICK + place] = giver
        smc.seats_of[FIRST_PICK + place] = bit(giver) | bit((giver + passing.offset) % players)
    smc.others = bits_below(players) ^ bit(view.info.seat)


cdef void list_movable_cards(Smc* smc, int viewer) noexcept:
    cdef Mask cards
    cdef int pile
    for pile in range(smc.profile.players + 1):
        cards = 0 if pile == viewer else smc.particles[0].dealt[pile]
        while cards:
            smc.movable[smc.num_movable] = pop_lowest_bit(&cards)
            smc.num_movable += 1


cdef double next_beta(Smc* smc, int stages_left) noexcept nogil:
    """Weight the particles for the highest beta that leaves enough of them, and return it."""
    cdef double beta = 1
    cdef double least = smc.beta + (1 - smc.beta) / (4 * stages_left - 3)
    while reweight(smc, beta) < tuning.effective_share and beta > least:
        beta = max(least, smc.beta + 0.7 * (beta - smc.beta))
    return beta


cdef int run_stage(Smc* smc, Policies policies, int64_t* chosen, Particle* heads, int threads) except -1:
    cdef int64_t chain
    cdef int step
    with nogil:
        fit_surrogate(smc, tuning.surrogate_memory)
        resample(smc, smc.num_chains, chosen)
        for chain in range(smc.num_chains):
            heads[chain] = smc.particles[chosen[chain]]
        for chain in range(smc.num_chains):
            smc.particles[chain * smc.chain_length] = heads[chain]
    smc.stage += 1
    for step in range(1, smc.chain_length):
        check_interrupt()
        smc.step, smc.accepted = step, 0
        policies.run(step_chains, smc, smc.num_chains, threads)
        smc.swaps = min(tuning.most_swaps, max(2, <int>(
            0.5 + smc.swaps * exp(<double>smc.accepted / smc.num_chains - tuning.acceptance)
        )))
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
    cdef Rng rng
    cdef int64_t row, other
    memset(&smc, 0, sizeof(smc))
    smc.profile, smc.seed, smc.num_cards = &policies.profile, batch.seed, view.engine.shape.num_cards
    smc.sampler, smc.prior_sampler = unweighted.sampler, worlds.sampler
    smc.scoring.temperature, smc.scoring.target = 1, batch.target
    # Finite, so that the chains can find their way to worlds that a model does not rule out.
    smc.scoring.impossible = -1e6
    if robust:
        smc.scoring.mixture = &tuning.mixture
    smc.prior = NULL if prior is None else <const double*>prior.data
    smc.chain_length, smc.swaps = tuning.chain_length, tuning.first_swaps
    smc.num_chains = <int64_t>(tuning.particles_per_world * count / smc.chain_length) + 1
    cdef Output particles = reserve(num_particles(&smc) + smc.num_chains, sizeof(Particle))
    cdef Output shares = reserve(num_particles(&smc), sizeof(double))
    cdef Output indexes = reserve(max(count, smc.num_chains), sizeof(int64_t))
    cdef int64_t* chosen = <int64_t*>indexes.data
    smc.particles, smc.weights = <Particle*>particles.data, <double*>shares.data
    describe_places(&smc, view)
    policies.run(draw_from_prior, &smc, num_particles(&smc), threads)
    list_movable_cards(&smc, view.info.seat)
    for row in range(num_particles(&smc)):
        smc.weights[row] = 1.0 / num_particles(&smc)
    fit_surrogate(&smc, 0)
    del log[:]
    for stages_left in range(tuning.stages, 0, -1):
        if reweight(&smc, 1) >= tuning.enough and smc.beta < 1:
            break
        smc.beta = next_beta(&smc, stages_left)
        run_stage(&smc, policies, chosen, smc.particles + num_particles(&smc), threads)
        log.append((round(smc.beta, 2), smc.swaps))
        if smc.beta == 1 and tuning.enough < 1:
            break
    reweight(&smc, 1)
    if not drop_impossible(&smc):
        raise ValueError(
            "no world was found in which the policy could have made the other seats' moves: "
            "use robust=True, or more worlds"
        )
    resample(&smc, count, chosen)
    seed_particle(&smc, -2, &rng)
    for row in range(count):
        other = row + random_below(&rng, count - row)
        chosen[row], chosen[other] = chosen[other], chosen[row]
        smc.sampler.rebuild(
            smc.sampler, smc.particles[chosen[row]].dealt, smc.particles[chosen[row]].picks,
            &batch.rows[row].history,
        )
    return 0
