"""Print how well a policy learns from a teacher in Hearts: `python -m bench.imitation`.

Both pupils start from nothing. The status is 1 if a row misses its target.
"""

import argparse
import sys

import cardcore as cc

PUPIL_DEALS, DUEL_DEALS, LEAST_LEAD = 200_000, 10_000, -0.5
COPY_DEALS, LEAST_ACCURACY = 1000, 0.9


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    game, seed, threads = cc.Hearts(), options.seed, options.threads
    print("| teacher | deals | measure | result | target |")
    print("|---|--:|---|--:|--:|")

    heuristic = cc.bots.make("heuristic", seed)
    copy = cc.train(game, COPY_DEALS, seed=seed, threads=threads, teacher=heuristic)
    accuracy = copy.training[-1]["accuracy"]
    cells = f"{accuracy:.1%} | {LEAST_ACCURACY:.0%}"
    print(f"| `heuristic` | {COPY_DEALS:,} | held-out choices foretold | {cells} |", flush=True)

    shipped = cc.Policy.default(game)
    pupil = cc.train(game, PUPIL_DEALS, seed=seed, threads=threads, teacher=shipped)
    lead, error = cc.duel(game, pupil, shipped, DUEL_DEALS, seed + 1).margin(0, 1)
    cells = f"lead over it in {DUEL_DEALS:,} deals | {lead:+.2f} ± {error:.2f} | {LEAST_LEAD:+}"
    print(f"| the shipped policy | {PUPIL_DEALS:,} | {cells} |")
    return int(accuracy < LEAST_ACCURACY or lead < LEAST_LEAD)


if __name__ == "__main__":
    sys.exit(main())
