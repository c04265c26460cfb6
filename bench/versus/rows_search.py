"""The tree searches in Hearts, beside OpenSpiel's C++ ISMCTSBot and its rollouts."""

from collections.abc import Iterator

import cardcore as cc
from bench.deals import positions
from bench.model_search import SIMULATIONS_PER_ROOT, free_model, roots, small_network
from bench.versus.peer import ROLLOUTS, mirror, rollouts
from bench.versus.timing import Comparison
from bench.versus_ismcts import PEER_UCT, peer_bot
from cardcore._basics.arguments import Model
from cardcore.bots._ismcts import IsmctsBot

SIMULATIONS = 1000
SEARCHES = 4


def comparison(work: str, game: cc.Hearts, moves: int) -> Comparison:
    """Both bots play out at random, and add about one node for each simulation."""
    # Neither bot searches when its move is forced.
    states = [state for state in positions(game, moves) if len(state.legal_moves()) > 1][:SEARCHES]
    twins = [mirror(state) for state in states]
    bot = IsmctsBot(0, simulations=SIMULATIONS, policy="uniform")
    peer = peer_bot(0, PEER_UCT, SIMULATIONS)

    def ours() -> float:
        for state in states:
            assert state.player is not None
            bot(state.view(state.player))
        return len(states) * SIMULATIONS

    def theirs() -> float:
        for twin in twins:
            peer.step(twin)
        return len(twins) * SIMULATIONS

    return Comparison(work, "simulations", ours, "OpenSpiel's C++ ISMCTSBot", theirs, target=15)


def with_model(work: str, game: cc.Hearts, model: Model, target: float | None) -> Comparison:
    states = roots(game)

    def ours() -> float:
        # New views, so that making them and preparing their samplers is counted.
        views = [state.view(state.player or 0) for state in states]
        return int(cc.search(views, model, SIMULATIONS_PER_ROOT, seed=0).visits.sum())

    return Comparison(work, "simulations", ours, ROLLOUTS, rollouts(positions(game)), target)


def comparisons() -> Iterator[Comparison]:
    yield comparison("Hearts ismcts with random playouts, first trick", cc.Hearts(passing=False), 1)
    yield comparison(
        "Hearts ismcts with random playouts, seventh trick", cc.Hearts(passing=False), 24
    )
    yield comparison(
        "Hearts ismcts with random playouts, second trick after a pass", cc.Hearts(), 16
    )
    game = cc.Hearts.preset("openspiel").replace(passing=False)
    yield with_model("Hearts search, mid-deal, with a free model", game, free_model(game), 8)
    yield with_model("Hearts search, mid-deal, with 64 units", game, small_network(game), None)
