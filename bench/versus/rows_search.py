"""The tree search beside OpenSpiel's C++ ISMCTSBot, on the same positions of Hearts."""

from collections.abc import Iterator

import cardcore as cc
from bench.deals import positions
from bench.versus.peer import mirror
from bench.versus.timing import Comparison
from bench.versus_ismcts import PEER_UCT, peer_bot
from cardcore.bots._ismcts import IsmctsBot

SIMULATIONS = 1000
SEARCHES = 4


def comparison(work: str, game: cc.Hearts, moves: int) -> Comparison:
    # Neither bot searches when its move is forced.
    states = [state for state in positions(game, moves) if len(state.legal_moves()) > 1][:SEARCHES]
    twins = [mirror(state) for state in states]
    bot = IsmctsBot(0, simulations=SIMULATIONS)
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


def comparisons() -> Iterator[Comparison]:
    yield comparison("Hearts ismcts, first trick", cc.Hearts(passing=False), 1)
    yield comparison("Hearts ismcts, seventh trick", cc.Hearts(passing=False), 24)
    yield comparison("Hearts ismcts, second trick after a pass", cc.Hearts(), 16)
