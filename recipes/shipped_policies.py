"""Remake the shipped policies: `python -m recipes.shipped_policies`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cardcore._games import FourAFour, Hearts, JinxHearts, Quinto
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._learning.reinforcement import Method, SelfPlay
from recipes.going_out import favour_going_out
from recipes.league import League, Pool, average_with_response


class Stage(NamedTuple):
    """One run, which goes on from the one before. Its seed is its number, from 1."""

    deals: int
    method: Method
    more_games: tuple[Game, ...] = ()  # beside those of the recipe
    pool: Pool | None = None  # without one, the run is self-play alone


class Recipe(NamedTuple):
    games: list[Game]  # one that is named several times gets so many shares of the deals
    stages: list[Stage]
    last_step: Callable[[Policy], Policy] | None = None


HEARTS: list[Game] = [
    *[Hearts()] * 7,
    *[Hearts.preset("openspiel")] * 3,
    *[Hearts.preset("omnibus")] * 3,
    Hearts.preset("openspiel", passing=False),
    Hearts(moon="off"),
    Hearts(moon="off", must_break_hearts=False, jack_of_diamonds=-20, no_trick_bonus=-10),
    Hearts(moon="shooter", clean_first_trick=False, open_any_club=True, no_trick_bonus=-5),
    Hearts(hearts_before_queen=True, jack_of_diamonds=-5, no_trick_bonus=-20),
    Hearts(must_break_hearts=False, jack_of_diamonds=-15, no_trick_bonus=-15),
    Hearts(clean_first_trick=False, jack_of_diamonds=-10, no_trick_bonus=-5),
]
JINX: list[Game] = [
    *[JinxHearts()] * 8,
    *[JinxHearts(players=players) for players in range(2, 7)] * 3,
    *[JinxHearts(players=players, jinx="extra") for players in range(2, 7)],
    *[JinxHearts(players=players, jinx="6D", passing=players % 2 == 0) for players in range(2, 7)],
    *[JinxHearts(players=players, passing=False) for players in (2, 4, 6)],
]
QUINTO: list[Game] = [
    *[Quinto()] * 5,
    *[Quinto.preset("hoyle")] * 2,
    Quinto(joker=False, doubling=True),
    Quinto(free_joker=True),
    Quinto(fives=True),
]
FOUR_A_FOUR: list[Game] = [
    *[FourAFour()] * 5,
    FourAFour(settlement="winner"),
    FourAFour(forks=False),
    FourAFour(settlement="winner", forks=False),
]
MORE_HEARTS: list[Game] = [
    *[Hearts()] * 14,
    *[Hearts(players=3), Hearts(players=5)] * 3,
    *[Hearts(players=players, passing=False) for players in (3, 4, 5)],
    *[Hearts.preset("omnibus", players=players) for players in (3, 5)],
    Hearts.preset("tiny"),
    Hearts(deck="AKQJT98.AKQJT98.AKQJT98.AKQJT98"),
    Hearts(players=3, deck="AKQJT9.AKQJT9.AKQJT9.AKQJT9"),
]
MORE_JINX: list[Game] = [
    *[JinxHearts()] * 12,
    *[JinxHearts(players=6)] * 6,
    *[JinxHearts(players=players, hand_size=4) for players in range(2, 7)],
    *[JinxHearts(players=players, hand_size=7) for players in range(2, 5)],
    JinxHearts(players=2, hand_size=12),
    JinxHearts(players=3, hand_size=3, passing=False),
    JinxHearts.preset("tiny"),
    JinxHearts(players=3, deck="4C 5C 6C 7C 8C 9C 1D 2D 3D 4D 5D 6D 1H 2H 3H 4H 5H 6H"),
]


def stage(millions: float, method: Method, *more_games: Game, pool: Pool | None = None) -> Stage:
    return Stage(round(millions * 1e6), method, more_games, pool)


def short_start(first: float, second: float) -> list[Stage]:
    return [
        stage(first, Method((0.01, 0.003), (0.03, 0.015), match_share=0)),
        stage(second, Method((0.003, 0.0001), (0.015, 0.008), match_share=0)),
    ]


LONG = Method((0.004, 0.0001), (0.018, 0.007), deals_per_step=512, match_share=0)
# By now the critic's errors hold the policy back, so returns count for more.
FINISH = Method(
    (0.003, 0.00005), (0.009, 0.005), trace_decay=0.97, deals_per_step=1024, match_share=0
)
POLISH = FINISH._replace(rate=(0.002, 0.00005), deals_per_step=2048)
HEARTS_STAGES = [
    stage(1, Method((0.01, 0.004), (0.035, 0.022), match_share=0)),
    stage(4, Method((0.004, 0.0001), (0.022, 0.008), match_share=0)),
    stage(9, LONG._replace(match_share=0.3)),
    stage(12, Method((0.003, 0.0001), (0.011, 0.006), deals_per_step=1024, match_share=0.25)),
    stage(15, FINISH._replace(match_share=0.2)),
    stage(8, POLISH._replace(match_share=0.2)),
    stage(26, POLISH._replace(match_share=0.2), *MORE_HEARTS, pool=Pool(8, 1_500_000)),
]
JINX_STAGES = [
    *short_start(0.4, 1),
    stage(7, LONG),
    stage(6, FINISH._replace(trace_decay=1.0)),
    stage(8, POLISH._replace(trace_decay=1.0)),
    stage(
        90,
        POLISH._replace(rate=(0.0025, 0.00003), trace_decay=1.0, deals_per_step=4096),
        *[JinxHearts(players=6)] * 8,
    ),
    stage(
        8,
        POLISH._replace(rate=(0.0012, 0.00002), trace_decay=1.0, deals_per_step=4096),
        *MORE_JINX,
        pool=Pool(4, 400_000),
    ),
    # The new tables have cost the usual ones for few seats some strength.
    stage(
        7,
        POLISH._replace(rate=(0.0006, 0.00001), trace_decay=1.0, deals_per_step=4096),
        *MORE_JINX,
        *[JinxHearts(players=players) for players in (2, 2, 3, 3, 5)] * 6,
    ),
]
SHORT_LEAGUE = stage(4, POLISH._replace(rate=(0.0015, 0.00003)), pool=Pool(4, 250_000))
RECIPES = {
    "hearts": Recipe(
        HEARTS,
        HEARTS_STAGES,
        partial(average_with_response, game=Hearts(), deals=19_000_000, seed=5),
    ),
    "jinx": Recipe(JINX, JINX_STAGES),
    "quinto": Recipe(
        QUINTO, [*short_start(0.3, 0.8), stage(7, LONG), stage(2.5, FINISH), SHORT_LEAGUE]
    ),
    "4a4": Recipe(
        FOUR_A_FOUR,
        [*short_start(0.3, 0.8), stage(5, LONG), stage(2, FINISH), SHORT_LEAGUE],
        favour_going_out,
    ),
}


def remake(recipe: Recipe, path: Path, threads: int, resume: bool) -> None:
    policy = Policy.load(path) if resume and path.exists() else None
    done = len(policy.training) if policy else 0
    for number, stage in enumerate(recipe.stages[done:], done + 1):
        setting = [*recipe.games, *stage.more_games], number, policy, threads, stage.method
        run = SelfPlay(*setting) if stage.pool is None else League(*setting, stage.pool)
        run.go(stage.deals, None, None)
        policy = run.finish()
        if "interrupted" in run.notes:
            raise KeyboardInterrupt
        if recipe.last_step and number == len(recipe.stages):
            policy = recipe.last_step(policy)
        policy.save(path)
        print(f"{path}: stage {number} of {len(recipe.stages)}, {run.seconds:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent / "shipped")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--resume", action="store_true", help="skip the stages that a file has had")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.games:
        remake(RECIPES[name], args.folder / f"{name}.npz", args.threads, args.resume)


if __name__ == "__main__":
    main()
