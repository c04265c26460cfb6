# cython: language_level=3, cdivision=True
"""The likelihood of each seat's moves in a deal: the product of their probabilities.

Many deals are replayed in step, so that each round is one batch for the policies.
"""

from libc.math cimport INFINITY, log, pow, sqrtf
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from cardcore.base.bits cimport Mask, has_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.games.history cimport History, World
from cardcore.policies.priors cimport Priors
from cardcore.policies.profile cimport Profile, Request, evaluate, mover_of, scratch

cdef enum:
    NUM_OPPONENT_MODELS = 4

# Model k plays with probability (1 - epsilon) * softmax(logits / T) + epsilon / n among n legal
# moves, where T is 1/4, 1, 4 and infinity in turn. A seat keeps to one model for the whole deal.
cdef struct OpponentModels:
    double priors[NUM_OPPONENT_MODELS]
    double epsilons[NUM_OPPONENT_MODELS]

# How moves are scored: by the mixture, or if that is NULL by the policy at this temperature.
cdef struct Scoring:
    const OpponentModels* mixture
    double temperature
    double impossible  # what a move of probability 0 adds to a log likelihood
    int target  # the total that ends a match

# One deal to score. The entries of the other seats are left as they are.
cdef struct Scored:
    const History* history
    Mask seats
    double* log_likelihoods

cdef struct Replay:
    World world
    int moves_made
    double by_model[MAX_SEATS][NUM_OPPONENT_MODELS]


cdef inline double log_probability(
    const Priors* priors, int move, double temperature
) noexcept nogil:
    """At temperature 0 the first of the likeliest moves is certain."""
    cdef double chance = 0
    cdef double total = 0
    cdef int best = 0
    cdef int index
    for index in range(priors.count):
        best = index if priors.chances[index] > priors.chances[best] else best
        chance = priors.chances[index] if priors.moves[index] == move else chance
    if temperature == 0:
        return 0 if priors.moves[best] == move else -INFINITY
    if temperature == 1:
        return log(chance)
    for index in range(priors.count):
        total += pow(<double>priors.chances[index] / priors.chances[best], 1 / temperature)
    return log(chance / priors.chances[best]) / temperature - log(total)


cdef inline void multiply_by_models(
    const OpponentModels* mixture, const Priors* priors, int move, double* likelihoods
) noexcept nogil:
    cdef float powers[NUM_OPPONENT_MODELS]  # p ** (1 / T)
    cdef float of_move[NUM_OPPONENT_MODELS]
    cdef float totals[NUM_OPPONENT_MODELS]
    cdef double uniform = 1.0 / priors.count
    cdef double epsilon
    cdef float p
    cdef int index, k
    for k in range(NUM_OPPONENT_MODELS):
        of_move[k] = totals[k] = 0
    for index in range(priors.count):
        p = priors.chances[index]
        powers[0], powers[1], powers[2], powers[3] = (p * p) * (p * p), p, sqrtf(sqrtf(p)), 1
        for k in range(NUM_OPPONENT_MODELS):
            totals[k] += powers[k]
            of_move[k] += powers[k] * (priors.moves[index] == move)
    for k in range(NUM_OPPONENT_MODELS):
        epsilon = mixture.epsilons[k]
        likelihoods[k] *= (1 - epsilon) * (of_move[k] / totals[k]) + epsilon * uniform


cdef inline void start_replay(
    const Profile* profile, const Scoring* scoring, const Scored* scored, Replay* replay
) noexcept nogil:
    cdef World* world = &replay.world
    cdef int seat, k
    world.position, world.deal = scored.history.position, scored.history.deal
    world.target = scoring.target
    profile.rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)
    replay.moves_made = 0
    for seat in range(profile.players):
        if has_bit(scored.seats, seat):
            scored.log_likelihoods[seat] = 0
            for k in range(NUM_OPPONENT_MODELS if scoring.mixture != NULL else 0):
                replay.by_model[seat][k] = scoring.mixture.priors[k]


cdef inline void finish_mixture(const Scored* scored, const Replay* replay) noexcept nogil:
    cdef double likelihood
    cdef int seat, k
    for seat in range(replay.world.position.turn.players):
        if has_bit(scored.seats, seat):
            likelihood = 0
            for k in range(NUM_OPPONENT_MODELS):
                likelihood += replay.by_model[seat][k]
            scored.log_likelihoods[seat] = log(likelihood)


cdef inline void find_log_likelihoods(
    Profile* profile, const Scoring* scoring, const Scored* deals, int count
) noexcept nogil:
    cdef Replay* replays = <Replay*>scratch(profile, count, sizeof(Replay) + sizeof(Request))
    if replays == NULL:
        return
    cdef Request* requests = <Request*>(replays + count)
    cdef const History* history
    cdef Replay* replay
    cdef int64_t deal
    cdef int row, waiting, move, seat
    cdef int going = count
    cdef bint has_chosen = False
    for row in range(count):
        start_replay(profile, scoring, &deals[row], &replays[row])
        requests[row].owner = row
    while going:
        waiting = 0
        for row in range(going):
            deal = requests[row].owner
            replay, history = &replays[deal], deals[deal].history
            replay.moves_made += profile.rules.replay_to_choice(
                &replay.world, history.moves + replay.moves_made, has_chosen,
                history.length - replay.moves_made, deals[deal].seats, &requests[waiting].legal,
            )
            if replay.moves_made < history.length:
                requests[waiting].world, requests[waiting].owner = &replay.world, deal
                waiting += 1
            elif scoring.mixture != NULL:
                finish_mixture(&deals[deal], replay)
        going, has_chosen = waiting, True
        evaluate(profile, requests, going)
        for row in range(going):
            deal, seat = requests[row].owner, mover_of(&requests[row])
            move = deals[deal].history.moves[replays[deal].moves_made]
            if scoring.mixture != NULL:
                multiply_by_models(
                    scoring.mixture, &requests[row].priors, move, replays[deal].by_model[seat]
                )
            else:
                deals[deal].log_likelihoods[seat] += max(
                    log_probability(&requests[row].priors, move, scoring.temperature),
                    scoring.impossible,
                )
    free(replays)
