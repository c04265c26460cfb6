# cython: language_level=3
"""Fresh worlds, for code that serves all games."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport Rules


cdef inline void deal_world(
    const Rules* rules, const AnyPosition* options, uint64_t number, Rng* rng, World* world
) noexcept nogil:
    memset(&world.deal, 0, sizeof(world.deal))
    world.position = options[0]
    world.deal.number = number
    world.target = 0
    rules.shuffle(options, &world.deal, rng)
    rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)
