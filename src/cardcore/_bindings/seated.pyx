"""Makes the moves of the policies at an arena's table, with no Python between them."""

cimport cython

from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.network cimport chooser_of
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.state cimport State, state_from_history
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport FOR_SEARCH, Rng, seed_rng
from cardcore.games.history cimport History, World
from cardcore.parts.turn cimport PHASE_OVER
from cardcore.search.interfaces cimport Chooser


@cython.final
@cython.no_gc
cdef class SeatedPolicies:
    """A policy, or None, for each seat of a game."""

    cdef Engine engine
    cdef tuple policies  # keeps their weights alive
    cdef Chooser choosers[MAX_SEATS]
    cdef bint has_policy[MAX_SEATS]

    def __cinit__(self, game, tuple policies not None):
        cdef int seat
        self.engine = checked_engine(game)
        self.policies = policies
        if len(policies) != self.engine.shape.players:
            raise ValueError("there must be a policy or None for each seat")
        for seat in range(self.engine.shape.players):
            self.has_policy[seat] = policies[seat] is not None
            chooser_of(self.engine, policies[seat], &self.choosers[seat])
            self.choosers[seat].temperature = 0

    def play(self, State state not None):
        """Return the state after their best moves, up to the end or to a seat with no policy."""
        if state.engine is not self.engine:
            raise ValueError("the state is of another game")
        cdef History history = snapshot(state)[0]
        cdef const Chooser* chooser
        cdef World world
        cdef Rng unused
        cdef int move
        seed_rng(&unused, 0, FOR_SEARCH, 0)
        world.position = self.engine.blank
        world.deal = history.deal
        world.target = self.engine.match_target
        with nogil:
            self.engine.rules.replay_with_facts(
                &world.position, &world.facts, &history.deal, history.moves, history.length
            )
            while (
                world.position.turn.phase != PHASE_OVER
                and self.has_policy[world.position.turn.player]
            ):
                chooser = &self.choosers[world.position.turn.player]
                move = chooser.choose(&world, chooser, &unused)
                history.moves[history.length] = move
                history.length += 1
                self.engine.rules.advance(&world, move, &history.legal)
        history.position = world.position
        return state_from_history(self.engine, &history)
