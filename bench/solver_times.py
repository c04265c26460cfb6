"""Print the solver's median time by size of endgame: `python -m bench.solver_times`.

With `--tricks` it prints the times at one size, and a checksum of the values. With `--batch` it
prints the rates of `Batch.solve`.
"""

import argparse
import random
import statistics
import time
import zlib
from collections.abc import Iterator
from itertools import islice

import cardcore as cc

TRICKS = range(3, 14)
CARDS_IN_4A4 = range(8, 55, 4)
MOST_NODES = 50_000_000  # for each position of --tricks
# The cards left in each game's batches, and how many rows each has.
BATCHES = {
    "hearts": {12: 10_000, 32: 500},
    "jinx": {12: 10_000, 28: 1000},
    "quinto": {12: 10_000, 32: 500, 48: 40},
    "4a4": {20: 500},
}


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
    """CPU milliseconds and nodes. Both are infinite past the limit, which leaves a median true."""
    start = time.process_time()
    try:
        nodes = cc.solve(state, max_nodes=max_nodes).nodes
    except cc.SearchLimit:
        return float("inf"), float("inf")
    return 1000 * (time.process_time() - start), nodes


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


def print_total(game: cc.Game, tricks: int, positions: int) -> None:
    seconds, solutions = [], []
    for state in islice(endgames(game, tricks * game.players), positions):
        start = time.process_time()
        try:
            solutions.append(cc.solve(state, max_nodes=MOST_NODES))
            seconds.append(time.process_time() - start)
        except cc.SearchLimit:
            print(f"{game.name}: left out a position that takes over {MOST_NODES:,} nodes")
    if not solutions:
        return
    nodes = sum(solution.nodes for solution in solutions)
    checksum = zlib.crc32(repr([solution.move_values for solution in solutions]).encode())
    print(
        f"{game.name}: {sum(seconds):.2f} CPU s in all, from {min(seconds):.3f} to "
        f"{max(seconds):.3f}, median {statistics.median(seconds):.3f}; {nodes:,} nodes; "
        f"values {checksum:08x}"
    )


def print_batch_rows(game: cc.Game) -> None:
    for cards_left, size in BATCHES[game.name].items():
        batch = cc.Batch.from_states(islice(endgames(game, cards_left), size), auto_reset=False)
        rates = []
        for window in (None, (0, 0.01)):
            start = time.process_time()
            batch.solve(batch.players, window=window)
            rates.append(f"{size / (time.process_time() - start):,.0f}")
        print(f"| {game.name} | {cards_left} | {size:,} | {' | '.join(rates)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["hearts", "jinx", "quinto", "4a4"])
    parser.add_argument("--positions", type=int, default=51, help="for each row")
    parser.add_argument("--stop-ms", type=float, default=25, help="a median that ends the rows")
    parser.add_argument("--tricks", type=int, help="the one size to time, in the games named")
    parser.add_argument("--batch", action="store_true", help="time Batch.solve on one thread")
    options = parser.parse_args()
    if options.batch:
        print("| game | cards left | rows | values a second | above 0? a second |")
        print("|---|--:|--:|--:|--:|")
        for name in options.games:
            print_batch_rows(cc.game(name))
        return
    if options.tricks is not None:
        games = [cc.game(name) for name in options.games]
        for game in games:
            if game.name == "4a4" or not 0 < options.tricks <= game.deal(0).hand_sizes[0]:
                parser.error(f"{game.name} has no position with {options.tricks} tricks left")
        for game in games:
            print_total(game, options.tricks, options.positions)
        return
    print("| game | left | median ms | 90th percentile ms | median nodes |")
    print("|---|---|--:|--:|--:|")
    for name in options.games:
        print_rows(cc.game(name), options.positions, options.stop_ms)


if __name__ == "__main__":
    main()
