# cython: language_level=3, cdivision=True
"""Drives some trees by waves of simulations, which share their calls of a model or a network.

A wave is `select_leaves`, `play_leaves_out` and `back_up_wave`. A tree's simulations keep their
order in it, and their number depends on that tree alone, so no tree's result depends on another.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from cardcore.base.compiler cimport prefetch
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport FOR_SEARCH, Rng, seed_rng
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.sampler cimport Sampler
from cardcore.games.history cimport World
from cardcore.inference.picks cimport redraw_picks
from cardcore.parts.turn cimport PHASE_OVER, PHASE_PASS
from cardcore.policies.playouts cimport Rollouts, critic_fits, play_out, to_the_end, write_returns
from cardcore.policies.profile cimport Profile, Request, evaluate
from cardcore.search.root_rules cimport Root, next_edge, plan_wave
from cardcore.search.touching cimport merge_touching
from cardcore.search.tree cimport (
    Edge,
    Simulation,
    all_visits,
    back_up,
    begin_simulation,
    descend,
    edge_at,
    has_no_node,
    make_move,
    take_priors,
)

cdef enum:
    MOST_CACHED = 128  # more simulations have left the cache by the end of a call

# A root, and where its worlds come from.
cdef struct Searcher:
    Root root
    uint64_t seed
    const InfoSet* viewer
    const Sampler* sampler
    const World* given  # by the user. Unless there are none, they replace the sampler
    int64_t num_given
    bint has_given_picks  # a batch has them, and masks do not

cdef struct Wave:
    Profile* guide  # gives the priors, and may give values
    Profile* rollout_policy  # also makes the earlier seats' picks
    bint redraws_picks  # for any of the searchers
    int64_t critic_limit
    Searcher* searchers
    int num_searchers
    int size
    # Each has `most_wave` entries for each searcher.
    Simulation* sims
    Request* requests
    World** worlds  # of the simulations that a step has gathered
    Rng* rngs
    float* values  # in rows of MAX_SEATS


cdef inline bint has_failed(const Wave* wave) noexcept nogil:
    return wave.guide.has_failed or wave.rollout_policy.has_failed


cdef inline bint plays_uniformly(const Profile* profile) noexcept nogil:
    return profile.networks[0] == NULL and profile.call_model == NULL


cdef inline void draw_world(
    const Searcher* searcher, int64_t number, World* world, Rng* rng
) noexcept nogil:
    seed_rng(rng, searcher.seed, FOR_SEARCH, number)
    if searcher.num_given:
        world[0] = searcher.given[number % searcher.num_given]
    else:
        searcher.sampler.draw_world(searcher.sampler, rng, world)


cdef inline void begin_wave(Wave* wave) noexcept nogil:
    """The nth simulation of every edge of a root has the same world and random numbers."""
    cdef Simulation* sim = wave.sims
    cdef Searcher* searcher
    cdef int64_t number
    cdef Edge* edge
    cdef int index
    for index in range(wave.num_searchers):
        searcher, number = &wave.searchers[index], -1
        for _ in range(plan_wave(&searcher.root)):
            edge = next_edge(&searcher.root)
            if all_visits(edge) == number:
                sim.world, sim.rng = sim[-1].world, sim[-1].rng
            else:
                number = all_visits(edge)
                draw_world(searcher, number, &sim.world, &sim.rng)
            begin_simulation(sim, &searcher.root.tree, edge)
            sim += 1
    wave.size = sim - wave.sims


cdef inline void make_picks(Wave* wave, int seat) noexcept nogil:
    """For all roots of one seat together, since they differ only in that seat's own picks."""
    cdef const Searcher* searcher
    cdef Simulation* sim
    cdef InfoSet viewer
    cdef int index, pick, count = 0
    for index in range(wave.size):
        sim, searcher = &wave.sims[index], <Searcher*>wave.sims[index].tree
        if sim.tree.seat != seat or searcher.has_given_picks:
            continue
        if sim.world.position.turn.phase == PHASE_PASS:
            wave.worlds[count], wave.rngs[count] = &sim.world, sim.rng
            viewer.picks_made = searcher.viewer.picks_made - searcher.viewer.num_passed
            count += 1
    viewer.seat, viewer.num_passed = seat, 0
    redraw_picks(wave.rollout_policy, &viewer, wave.worlds, wave.rngs, count)
    for index in range(0 if has_failed(wave) else count):
        sim = <Simulation*>wave.worlds[index]
        sim.rng, searcher = wave.rngs[index], <Searcher*>sim.tree
        for pick in range(searcher.viewer.num_passed):
            sim.tree.rules.advance(&sim.world, searcher.viewer.passed[pick], &sim.legal)


cdef inline bint request_priors(Simulation* sim, Request* request) noexcept nogil:
    """False if the deal ends first."""
    if not descend(sim):
        return False
    request.world, request.legal, request.owner = &sim.world, sim.legal, sim.tree.number
    return True


cdef inline void reach_leaves(Wave* wave) noexcept nogil:
    cdef Request* requests = wave.requests
    cdef Simulation* sim
    cdef int index, asked, waiting = 0
    for index in range(wave.size):
        sim = &wave.sims[index]
        make_move(sim, edge_at(sim, 0).move)
        waiting += request_priors(sim, &requests[waiting])
    while waiting and not has_failed(wave):
        evaluate(wave.guide, requests, waiting)
        asked, waiting = waiting, 0
        for index in range(asked):
            if index + 2 < asked and asked > MOST_CACHED:
                sim = <Simulation*>requests[index + 2].world
                prefetch(sim, sim.path + 1)
            sim = <Simulation*>requests[index].world
            if sim.tree.params.merges_touching and not has_no_node(sim):
                merge_touching(sim.tree.rules, &sim.world, &requests[index].priors)
            if not take_priors(sim, &requests[index].priors):
                waiting += request_priors(sim, &requests[waiting])
            elif requests[index].has_values and sim.tree.params.uses_values:
                sim.has_values = True
                memcpy(sim.values, requests[index].values, sizeof(sim.values))


cdef inline int gather_unvalued(Wave* wave, bint for_critic) noexcept nogil:
    cdef Simulation* sim
    cdef int index, count = 0
    for index in range(wave.size):
        sim = &wave.sims[index]
        if not sim.has_values and sim.world.position.turn.phase != PHASE_OVER:
            wave.worlds[count], wave.rngs[count] = &sim.world, sim.rng
            count += not for_critic or critic_fits(&sim.world, wave.critic_limit)
    return count


cdef inline int select_leaves(Wave* wave) noexcept nogil:
    """Begin a wave, which is empty once all searches are over. Return its number of playouts."""
    cdef const Profile* guide = wave.guide
    cdef Simulation* sim
    cdef int index, count
    begin_wave(wave)
    for index in range(1, guide.players if wave.redraws_picks else 0):
        make_picks(wave, index)
    if has_failed(wave):
        return 0
    reach_leaves(wave)
    if guide.networks[0] != NULL and wave.searchers.root.tree.params.uses_values:
        count = gather_unvalued(wave, True)
        guide.learning.values(
            guide.networks[0].critic, <const World* const*>wave.worlds, count, wave.values
        )
        for index in range(count):
            sim = <Simulation*>wave.worlds[index]
            sim.has_values = True
            memcpy(sim.values, wave.values + index * MAX_SEATS, sizeof(sim.values))
    return 0 if has_failed(wave) else gather_unvalued(wave, False)


cdef inline void play_leaves_out(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """A job for threads."""
    cdef Wave* wave = <Wave*>context
    cdef Rollouts rollouts = to_the_end(wave.worlds + first, wave.rngs + first, count, 1)
    cdef uint64_t index
    if not plays_uniformly(wave.rollout_policy):
        play_out(wave.rollout_policy, &rollouts)
        return
    # Only the returns are read, so the facts need not be kept up.
    for index in range(first, first + count):
        wave.guide.rules.play_out(&wave.worlds[index].position, &wave.rngs[index])


cdef inline void back_up_wave(Wave* wave) noexcept nogil:
    """A wave in which a policy failed is dropped."""
    cdef Simulation* sim
    cdef int index
    for index in range(0 if has_failed(wave) else wave.size):
        sim = &wave.sims[index]
        if not sim.has_values:
            write_returns(wave.guide, &sim.world, sim.values)
        back_up(sim)
