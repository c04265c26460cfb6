"""Makes the moves of the policies at an arena's table, with no Python between them."""

cimport cython

from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.network cimport learning_kernel, network_of
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.state cimport State, state_from_history
from cardcore.base.deck cimport MAX_SEATS
from cardcore.games.history cimport History, World
from cardcore.network.features_vtable cimport Network
from cardcore.parts.turn cimport PHASE_OVER


@cython.final
@cython.no_gc
cdef class SeatedPolicies:
    """A policy, or None, for each seat of a game."""

    cdef Engine engine
    cdef tuple policies  # keeps their weights alive
    cdef const Network* networks[MAX_SEATS]

    def __cinit__(self, game, tuple policies not None):
        cdef int seat
        self.engine = checked_engine(game)
        self.policies = policies
        if len(policies) != self.engine.shape.players:
            raise ValueError("there must be a policy or None for each seat")
        for seat in range(self.engine.shape.players):
            if policies[seat] is not None:
                self.networks[seat] = network_of(self.engine, policies[seat])

    def play(self, State state not None):
        """Return the state after their best moves, up to the end or to a seat with no policy."""
        if state.engine is not self.engine:
            raise ValueError("the state is of another game")
        cdef History history = snapshot(state)[0]
        cdef const Network* policy
        cdef World world
        cdef const World* asked = &world
        world.position = self.engine.blank
        world.deal = history.deal
        world.target = self.engine.match_target
        with nogil:
            self.engine.rules.replay_with_facts(
                &world.position, &world.facts, &history.deal, history.moves, history.length
            )
            while world.position.turn.phase != PHASE_OVER:
                policy = self.networks[world.position.turn.player]
                if policy == NULL:
                    break
                learning_kernel().choose(policy, &asked, 1, 0, NULL, &history.moves[history.length])
                self.engine.rules.advance(&world, history.moves[history.length], &history.legal)
                history.length += 1
        history.position = world.position
        return state_from_history(self.engine, &history)
