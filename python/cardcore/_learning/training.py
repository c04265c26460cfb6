"""`train`: checks its arguments, and starts the kind of run that they ask for."""

import numbers
import sys
from collections.abc import Callable
from typing import SupportsIndex

from cardcore._basics.arguments import MAX_COUNT, Seed
from cardcore._bindings.arguments import read_int, read_seed
from cardcore._games.base import Game
from cardcore._learning.examples import Examples
from cardcore._learning.imitation import ExampleRun, Player, teacher_run
from cardcore._learning.policy import Policy
from cardcore._learning.reinforcement import Opponents, RivalRun, SelfPlay
from cardcore._learning.run import Run
from cardcore.errors import quote


def train(
    game: Game,
    deals: SupportsIndex | None = None,
    seconds: float | None = None,
    seed: Seed | None = None,
    start: Policy | None = None,
    threads: SupportsIndex = 1,
    progress: Callable[[int], object] | None = None,
    *,
    teacher: Player | None = None,
    examples: Examples | None = None,
    opponents: Opponents | None = None,
) -> Policy:
    """Return a new policy, learned under exactly this game's options, by default in self-play.

    With `teacher` it learns to choose as that player does. With `examples` it learns the moves in
    those states, each of which may be `(state, seats)`. With `opponents` it learns to beat a
    policy, the bot `policy` or `random`, or a list of those with None in its own seats.

    Training starts from nothing, or from the policy `start`, and ends after so many `deals` or
    `seconds`, whichever comes first. `seconds` is wall-clock time, not CPU time, and the learning
    curve is measured after it. Ctrl-C ends training too, and what was learned is returned. An
    exception that stops the run has it as the attribute `policy`.
    With `deals` alone, a seed gives the same policy on one machine with any number of threads.
    `progress(n)` is called after every n deals.
    """
    if deals is None and seconds is None:
        raise ValueError("say how long to train: give deals or seconds")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {quote(progress)}")
    if start is not None and not isinstance(start, Policy):
        raise TypeError(f"start must be None or a cardcore.Policy, not {quote(start)}")
    most_deals = None if deals is None else read_int(deals, "deals", 1, MAX_COUNT)
    most_seconds = None if seconds is None else _checked_seconds(seconds)
    run = new_run(game, read_seed(seed), start, threads, teacher, examples, opponents)
    try:
        run.go(most_deals, most_seconds, progress)
    except BaseException as error:
        vars(error)["policy"] = run.checkpoint()  # its class may refuse `setattr`
        raise
    return run.finish()


def new_run(
    game: Game,
    seed: int,
    start: Policy | None,
    threads: SupportsIndex,
    teacher: Player | None,
    examples: Examples | None,
    opponents: Opponents | None,
) -> Run:
    if sum(given is not None for given in (teacher, examples, opponents)) > 1:
        raise ValueError("give at most one of teacher, examples and opponents")
    if not isinstance(game, Game):
        raise TypeError(f"game must be a game such as cardcore.Hearts(), not {quote(game)}")
    if teacher is not None:
        return teacher_run(game, seed, start, threads, teacher)
    if examples is not None:
        return ExampleRun(game, seed, start, threads, examples)
    if opponents is not None:
        return RivalRun(game, seed, start, threads, opponents)
    return SelfPlay([game], seed, start, threads)


def _checked_seconds(seconds: object) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real):
        raise TypeError(f"seconds must be a number, not {quote(seconds)}")
    if seconds <= 0 or not seconds <= sys.float_info.max:
        raise ValueError(f"seconds must be above 0 and finite, not {quote(seconds)}")
    return float(seconds)
