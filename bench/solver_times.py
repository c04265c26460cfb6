"""Print the solver's median time by size of endgame: `python -m bench.solver_times`."""

import argparse
import random
import statistics
import time
from collections.abc import Iterator

import cardcore as cc

TRICKS = range(3, 14)
CARDS_IN_4A4 = range(8, 55, 4)


def endgames(game: cc.Game, cards_left: int) -> Iterator[cc.State]:
    """Shuffles played at random until all hands together hold so many cards. Never ends."""
    rng = random.Random(cards_left)
    while True:
        state = game.deal(rng.getrandbits(64), number=rng.randrange(4))
        while not state.is_over and (state.phase == "pass" or sum(state.hand_sizes) > cards_left):
            state.play(rng.choice(state.legal_moves()))
        if not state.is_over and sum(state.hand_sizes) == cards_left:
            yield state


def cost_of(state: cc.State, max_nodes: int) -> tuple[float, float]:
    """Milliseconds and nodes. Both are infinite past the limit, which leaves a median true."""
    start = time.perf_counter()
    try:
        nodes = cc.solve(state, max_nodes=max_nodes).nodes
    except cc.SearchLimit:
        return float("inf"), float("inf")
    return 1000 * (time.perf_counter() - start), nodes


def print_rows(game: cc.Game, positions: int, stop_ms: float) -> None:
    if isinstance(game, cc.FourAFour):
        sizes = {f"{cards} cards": cards for cards in CARDS_IN_4A4}
    else:
        most = game.deal(0).hand_sizes[0]
        sizes = {f"{tricks} tricks": tricks * game.players for tricks in TRICKS if tricks <= most}
    for label, cards_left in sizes.items():
        states = endgames(game, cards_left)
        costs = [cost_of(next(states), int(stop_ms * 1e6)) for _ in range(positions)]
        times = sorted(milliseconds for milliseconds, _ in costs)
        median, slow = statistics.median(times), times[len(times) * 9 // 10]
        nodes = statistics.median(nodes for _, nodes in costs)
        print(f"| {game.name} | {label} | {median:,.3f} | {slow:,.3f} | {nodes:,.0f} |", flush=True)
        if median > stop_ms:
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["hearts", "jinx", "quinto", "4a4"])
    parser.add_argument("--positions", type=int, default=51, help="for each row")
    parser.add_argument("--stop-ms", type=float, default=25, help="a median that ends the rows")
    options = parser.parse_args()
    print("| game | left | median ms | 90th percentile ms | median nodes |")
    print("|---|---|--:|--:|--:|")
    for name in options.games:
        print_rows(cc.game(name), options.positions, options.stop_ms)


if __name__ == "__main__":
    main()
