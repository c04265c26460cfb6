# cython: language_level=3, cdivision=True
"""Draws worlds from the posterior, given the other seats' moves: sequential Monte Carlo.

The particles start as exact draws from the prior, and move through the tempered targets
prior * likelihood ** beta, as beta goes from 0 to 1. Each stage weights them for the next beta,
resamples a few, and runs a Metropolis-Hastings chain from each. Every state of a chain becomes a
particle, so no evaluation of the policy is wasted.

A card's *place* is the pile that it was dealt to or, if it was passed, its pick. A chain moves by
swapping the places of two cards, so the picks that the viewer never saw are inferred like the
rest. Evaluating the policy is dear and a swap is cheap. So a proposal is many swaps under a
surrogate, the product of the particles' marginals, and the acceptance ratio divides that out.
Each is a block update: one seat's cards stay fixed, so a hand that fits its play is kept.
"""

from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask, bit, count_bits, pop_lowest_bit
from cardcore.base.choices cimport random_set_bit
from cardcore.base.deck cimport MAX_CARDS, MAX_SEATS
from cardcore.base.rng cimport FOR_WORLDS, Rng, hash_in, random_fraction, random_word, seed_rng
from cardcore.belief.sampler cimport MAX_PILES, Sampler
from cardcore.games.history cimport History
from cardcore.inference.likelihood cimport Scored, Scoring, find_log_likelihoods
from cardcore.parts.passing cimport MAX_PICKS
from cardcore.policies.profile cimport Profile, scratch

cdef enum:
    FIRST_PICK = MAX_PILES  # the places before it are the piles
    MAX_PLACES = FIRST_PICK + MAX_PICKS
    # These were chosen by `python -m bench.inference`, on other deals than it reports.
    STAGES = 7
    FINAL_STAGES = 2  # at least so many have beta 1
    CHAIN_LENGTH = 15
    FEWEST_CHAINS = 4
    SWAPS_PER_CARD = 4  # that a proposal tries, for each card that can move

cdef extern from *:
    # A stage raises beta as far as leaves this effective share of the particles.
    const double EFFECTIVE_SHARE "0.4"
    # The share of the last stage's surrogate in the next, which keeps rare places within reach.
    const float SURROGATE_MEMORY "0.5f"

cdef struct Particle:
    Mask dealt[MAX_PILES]
    uint8_t picks[MAX_PICKS]
    uint8_t places[MAX_CARDS]
    double log_prior
    double log_likelihoods[MAX_SEATS]

cdef struct Proposal:
    Particle particle
    History history
    double log_threshold  # it is accepted if the log of the target rises by more
    int64_t index

cdef struct Smc:
    Profile* profile
    Scoring scoring
    const Sampler* sampler  # without weights
    const Sampler* prior_sampler
    const double* prior  # a weight for each pile and card, or NULL
    int num_cards
    uint64_t seed
    Mask others  # the seats whose moves are evidence
    int num_picks
    uint8_t pile_of[MAX_PLACES]  # where a place's card was dealt
    uint8_t seats_of[MAX_PLACES]  # the seats that hold it at some time
    uint8_t movable[MAX_CARDS]  # the cards that were not dealt to the viewer
    int num_movable
    # Chain c has the particles c * CHAIN_LENGTH and up.
    Particle* particles
    Particle* heads  # room for one for each chain
    double* weights
    int64_t num_chains
    double beta
    float surrogate[MAX_CARDS][MAX_PLACES]
    int stage


cdef inline int64_t num_particles(const Smc* smc) noexcept nogil:
    return smc.num_chains * <int>CHAIN_LENGTH


cdef inline void seed_particle(const Smc* smc, int64_t index, Rng* rng) noexcept nogil:
    """By the stage and the particle alone, so that threads change nothing."""
    seed_rng(rng, hash_in(smc.seed, smc.stage), FOR_WORLDS, index)


cdef inline double log_likelihood(const Smc* smc, const Particle* particle) noexcept nogil:
    cdef double total = 0
    cdef int seat
    for seat in range(smc.profile.players):
        total += particle.log_likelihoods[seat]
    return total


cdef inline double log_prior(const Smc* smc, const History* history) noexcept nogil:
    cdef double total = 0
    cdef Mask cards
    cdef int pile
    for pile in range(smc.profile.players + 1 if smc.prior != NULL else 0):
        if smc.others >> pile & 1 or pile == smc.profile.players:
            cards = smc.profile.rules.pile(&history.position, pile)
            while cards:
                total += log(smc.prior[pile * smc.num_cards + pop_lowest_bit(&cards)])
    return total


cdef inline void read_particle(
    const Smc* smc, const History* history, Particle* particle
) noexcept nogil:
    cdef int players = smc.profile.players
    cdef Mask cards
    cdef int pile, index
    memset(particle, 0, sizeof(Particle))
    memcpy(particle.dealt, history.deal.hands, players * sizeof(Mask))
    particle.dealt[players] = smc.profile.rules.pile(&history.position, players)
    for pile in range(players + 1):
        cards = particle.dealt[pile]
        while cards:
            particle.places[pop_lowest_bit(&cards)] = pile
    for index in range(smc.num_picks):
        particle.picks[index] = history.moves[index]
        particle.places[history.moves[index]] = FIRST_PICK + index
    particle.log_prior = log_prior(smc, history)


cdef inline void draw_from_prior(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """A job over the particles."""
    cdef Smc* smc = <Smc*>context
    cdef History* histories = <History*>scratch(
        smc.profile, count, sizeof(History) + sizeof(Scored)
    )
    if histories == NULL:
        return
    cdef Scored* deals = <Scored*>(histories + count)
    cdef Particle* particle
    cdef uint64_t row
    cdef Rng rng
    for row in range(count):
        particle = &smc.particles[first + row]
        seed_particle(smc, first + row, &rng)
        smc.prior_sampler.draw_history(smc.prior_sampler, &rng, &histories[row])
        read_particle(smc, &histories[row], particle)
        deals[row] = Scored(&histories[row], smc.others, &particle.log_likelihoods[0])
    find_log_likelihoods(smc.profile, &smc.scoring, deals, count)
    free(histories)


cdef inline void swap_cards(const Smc* smc, Particle* particle, int a, int b) noexcept nogil:
    cdef int of_a = particle.places[a]
    cdef int of_b = particle.places[b]
    particle.places[a], particle.places[b] = of_b, of_a
    particle.dealt[smc.pile_of[of_a]] ^= bit(a) | bit(b)
    particle.dealt[smc.pile_of[of_b]] ^= bit(a) | bit(b)
    if of_a >= FIRST_PICK:
        particle.picks[of_a - FIRST_PICK] = b
    if of_b >= FIRST_PICK:
        particle.picks[of_b - FIRST_PICK] = a


cdef inline int choose_block(
    const Smc* smc, const Particle* particle, Rng* rng, uint8_t* block
) noexcept nogil:
    """List the cards that one random seat never holds, and return their number.

    Swaps among them leave the list as it is, so the proposal stays reversible.
    """
    cdef Mask kept = 0
    cdef int size = 0
    cdef int index
    if count_bits(smc.others) > 2:  # two must be left to swap
        kept = bit(random_set_bit(rng, smc.others))
    for index in range(smc.num_movable):
        block[size] = smc.movable[index]
        size += not smc.seats_of[particle.places[block[size]]] & kept
    return size


cdef inline Mask propose(const Smc* smc, Proposal* proposal, Rng* rng) noexcept nogil:
    """Run a Metropolis chain on the surrogate. Return the seats whose cards have changed."""
    cdef Particle* particle = &proposal.particle
    cdef uint8_t block[MAX_CARDS]
    cdef int size = choose_block(smc, particle, rng, block)
    cdef double surrogate_gain = 1
    cdef float before, after
    cdef uint64_t luck
    cdef Mask seats = 0
    cdef int a, b, of_a, of_b
    for _ in range(SWAPS_PER_CARD * size):
        luck = random_word(rng)
        a = block[(luck & 0xFFFFF) * size >> 20]
        b = block[(luck >> 20 & 0xFFFFF) * size >> 20]
        of_a, of_b = particle.places[a], particle.places[b]
        before = smc.surrogate[a][of_a] * smc.surrogate[b][of_b]
        after = smc.surrogate[a][of_b] * smc.surrogate[b][of_a]
        if (of_a != of_b) & (after * (1 << 24) > before * <int>(luck >> 40)):
            swap_cards(smc, particle, a, b)
            if smc.sampler.rebuild(smc.sampler, particle.dealt, particle.picks, NULL):
                surrogate_gain *= after / before
                seats |= smc.seats_of[of_a] | smc.seats_of[of_b]
            else:
                swap_cards(smc, particle, a, b)
    proposal.log_threshold = log(random_fraction(rng) * surrogate_gain)
    return seats & smc.others


cdef inline double log_target(const Smc* smc, const Particle* particle) noexcept nogil:
    return particle.log_prior + smc.beta * log_likelihood(smc, particle)


cdef inline void step_chains(
    Smc* smc, int64_t first, int count, int step, Proposal* proposals, Scored* deals
) noexcept nogil:
    """Make each chain's particle number `step` from the one before."""
    cdef Proposal* proposal
    cdef Particle* particle
    cdef int changed = 0
    cdef int64_t chain
    cdef Mask seats
    cdef Rng rng
    cdef int row
    for chain in range(first, first + count):
        proposal = &proposals[changed]
        proposal.index = chain * <int>CHAIN_LENGTH + step
        particle = &proposal.particle
        particle[0] = smc.particles[proposal.index] = smc.particles[proposal.index - 1]
        seed_particle(smc, proposal.index, &rng)
        seats = propose(smc, proposal, &rng)
        if seats:
            smc.sampler.rebuild(smc.sampler, particle.dealt, particle.picks, &proposal.history)
            particle.log_prior = log_prior(smc, &proposal.history)
            deals[changed] = Scored(&proposal.history, seats, &particle.log_likelihoods[0])
            changed += 1
    find_log_likelihoods(smc.profile, &smc.scoring, deals, changed)
    for row in range(changed):
        proposal = &proposals[row]
        particle = &smc.particles[proposal.index]
        if log_target(smc, &proposal.particle) - log_target(smc, particle) > proposal.log_threshold:
            particle[0] = proposal.particle


cdef inline void run_chains(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """A job over the chains, which move in step."""
    cdef Smc* smc = <Smc*>context
    cdef Proposal* proposals = <Proposal*>scratch(
        smc.profile, count, sizeof(Proposal) + sizeof(Scored)
    )
    cdef int step
    for step in range(1, CHAIN_LENGTH if proposals != NULL else 0):
        step_chains(smc, first, count, step, proposals, <Scored*>(proposals + count))
    free(proposals)


cdef inline double reweight(Smc* smc, double beta) noexcept nogil:
    """Weight the particles for another beta, and return their effective share of all."""
    cdef double highest = -INFINITY
    cdef double total = 0
    cdef double squares = 0
    cdef int64_t index
    for index in range(num_particles(smc)):
        smc.weights[index] = log_likelihood(smc, &smc.particles[index])
        highest = max(highest, smc.weights[index])
    for index in range(num_particles(smc)):
        smc.weights[index] = exp((beta - smc.beta) * (smc.weights[index] - highest))
        total += smc.weights[index]
        squares += smc.weights[index] * smc.weights[index]
    for index in range(num_particles(smc)):
        smc.weights[index] /= total
    return total * total / (squares * num_particles(smc))


cdef inline bint weight_evenly(Smc* smc) noexcept nogil:
    """Weight alike all particles that no policy rules out. False if there is none."""
    cdef double total = 0
    cdef int64_t index
    for index in range(num_particles(smc)):
        smc.weights[index] = log_likelihood(smc, &smc.particles[index]) > smc.scoring.impossible
        total += smc.weights[index]
    for index in range(num_particles(smc)):
        smc.weights[index] /= total
    return total > 0


cdef inline void fit_surrogate(Smc* smc, float memory) noexcept nogil:
    """The weighted particles' marginals, smoothed by some of the last surrogate."""
    cdef const uint8_t* places
    cdef float weight
    cdef int64_t index
    cdef int card, place
    for card in range(smc.num_cards):
        for place in range(MAX_PLACES):
            smc.surrogate[card][place] *= memory
    for index in range(num_particles(smc)):
        places, weight = smc.particles[index].places, (1 - memory) * smc.weights[index]
        for card in range(smc.num_cards):
            smc.surrogate[card][places[card]] += weight


cdef inline void resample(const Smc* smc, int64_t count, int64_t* chosen) noexcept nogil:
    """Systematic resampling: choose each particle `count` times its weight, give or take one."""
    cdef int64_t drawn = 0
    cdef int64_t last = 0
    cdef int64_t index
    cdef Rng rng
    seed_particle(smc, -1, &rng)
    cdef double due = random_fraction(&rng)
    for index in range(num_particles(smc)):
        due += count * smc.weights[index]
        last = index if smc.weights[index] > 0 else last
        while drawn + 1 <= due and drawn < count:
            chosen[drawn] = index
            drawn += 1
    # Rounding may leave one over.
    for index in range(drawn, count):
        chosen[index] = last


cdef inline void begin(Smc* smc, int viewer) noexcept nogil:
    """Call it once the particles are drawn from the prior."""
    cdef Mask cards
    cdef int pile
    for pile in range(smc.profile.players + 1):
        cards = 0 if pile == viewer else smc.particles[0].dealt[pile]
        while cards:
            smc.movable[smc.num_movable] = pop_lowest_bit(&cards)
            smc.num_movable += 1
    reweight(smc, 0)
    fit_surrogate(smc, 0)


cdef inline void next_stage(Smc* smc, int64_t* chosen) noexcept nogil:
    """Raise beta and give each chain its first particle. `chosen` is room for an int for each."""
    cdef int rises_left = max(<int>STAGES - <int>FINAL_STAGES + 1 - smc.stage, 1)
    cdef double least = smc.beta + (1 - smc.beta) / rises_left
    cdef double beta = 1
    cdef int64_t chain
    while reweight(smc, beta) < EFFECTIVE_SHARE and beta > least:
        beta = max(least, smc.beta + 0.7 * (beta - smc.beta))
    fit_surrogate(smc, SURROGATE_MEMORY)
    resample(smc, smc.num_chains, chosen)
    for chain in range(smc.num_chains):
        if beta == smc.beta:  # nothing is to be weighted, so each chain goes on from its end
            chosen[chain] = (chain + 1) * <int>CHAIN_LENGTH - 1
        smc.heads[chain] = smc.particles[chosen[chain]]
    for chain in range(smc.num_chains):
        smc.particles[chain * <int>CHAIN_LENGTH] = smc.heads[chain]
    smc.beta = beta if beta < 1 - 1e-9 else 1
    smc.stage += 1
