"""Information set Monte Carlo tree search in plain Python, against random players.

    python examples/ismcts.py [GAME] [--deals N] [--simulations N]

This is the single-observer form of Cowling, Powley and Whitehouse (2012). Each simulation draws a
world that fits the view, and walks one shared tree along the moves that are legal in that world.
"""

import argparse
import math
import random
from dataclasses import dataclass, field

import cardcore as cc

EXPLORATION = 0.25  # as a share of the range of returns


@dataclass
class Node:
    """One seat's move. In 4A4, who moves next can differ from world to world."""

    total: float = 0.0  # of that seat's returns
    visits: int = 0
    chances: int = 0  # how often the move was legal when its parent was visited
    children: dict[tuple[int, int], "Node"] = field(default_factory=dict)  # by (seat, move)

    def promise(self, weight: float) -> float:
        if self.visits == 0:
            return math.inf
        return self.total / self.visits + weight * math.sqrt(math.log(self.chances) / self.visits)


def simulate(node: Node, world: cc.State, rng: random.Random) -> None:
    """Go down to a new node, play the world out at random, and count the result on the way."""
    weight = EXPLORATION * (world.game.max_return - world.game.min_return)
    path: list[tuple[int, Node]] = []
    while (seat := world.player) is not None and (not path or node.visits):
        moves = world.legal_moves()
        rng.shuffle(moves)
        options = [(move, node.children.setdefault((seat, move), Node())) for move in moves]
        for _, child in options:
            child.chances += 1
        move, node = max(options, key=lambda option: option[1].promise(weight))
        world.play(move)
        path.append((seat, node))
    while not world.is_over:
        world.play(rng.choice(world.legal_moves()))
    returns = world.returns()
    for seat, node in path:
        node.visits += 1
        node.total += returns[seat]


def choose(view: cc.View, simulations: int, rng: random.Random) -> int:
    """Return the move that the search tried most."""
    moves: list[int] = view.legal_moves()
    if len(moves) == 1:
        return moves[0]
    root = Node()
    for _ in range(simulations):
        simulate(root, view.sample(rng.getrandbits(64)), rng)
    return max(moves, key=lambda move: root.children[view.seat, move].visits)


def main() -> None:
    parser = argparse.ArgumentParser(description="Play seat 0 by ISMCTS against random players.")
    parser.add_argument("game", nargs="?", default="hearts", type=cc.game)
    parser.add_argument("--deals", type=int, default=20)
    parser.add_argument("--simulations", type=int, default=300)
    arguments = parser.parse_args()
    if min(arguments.deals, arguments.simulations) < 1:
        parser.error("--deals and --simulations must be at least 1")
    rng = random.Random(0)
    total = 0.0
    for number in range(arguments.deals):
        state = arguments.game.deal(seed=0, number=number)
        while not state.is_over:
            if state.player == 0:
                state.play(choose(state.view(0), arguments.simulations, rng))
            else:
                state.play(rng.choice(state.legal_moves()))
        total += state.returns()[0]
    print(f"mean return {total / arguments.deals:+.1f}, where random play gets 0")


if __name__ == "__main__":
    main()
