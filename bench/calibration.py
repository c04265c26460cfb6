"""Checks a review's values against what searching players really earn: python -m bench.calibration

Each trial lets searching players reach a random choice of a fresh deal. A random legal move is
reviewed there, and the deal is played to its end twice: after that move, and after the best.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import cardcore as cc
from cardcore._review import checked_judge, choices_in
from cardcore._review.action_values import value_moves
from cardcore.bots._flat import FlatBot
from cardcore.cli._players import read_player

Player = Callable[[cc.View], object]


class Trial(NamedTuple):
    """The best move's value and the other move's loss: as foretold, and as they came out."""

    value: float
    earned: float
    loss: float
    lost: float


def finished(state: cc.State, player: Player) -> cc.State:
    while state.player is not None:
        state.play(player(state.view(state.player)))  # type: ignore[arg-type]
    return state


def return_after(state: cc.State, move: int, player: Player) -> float:
    seat, state = state.player, state.clone()
    assert seat is not None
    state.play(move)
    return finished(state, player).returns()[seat]


def trials(game: cc.Game, judge: FlatBot, player: Player, count: int) -> Iterator[Trial]:
    rng = random.Random(0)
    for number in range(count):
        state = finished(game.deal(0, number), player)
        index, view, _ = rng.choice(list(choices_in(state, None)))
        while len(state.history()) > index:
            state.undo()
        move = rng.choice(view.legal_moves())
        values = value_moves(judge, view, move).values
        best, own = values[0], next(each for each in values if each.moves == (move,))
        earned = return_after(state, best.moves[0], player)
        lost = 0 if own is best else earned - return_after(state, move, player)
        yield Trial(best.value, earned, own.loss, lost)


def moon_try(judge: FlatBot, player: Player, worlds: int) -> tuple[int, float, list[float]]:
    """A hand that random rivals would let shoot the moon: its best move, the value, the returns."""
    state = cc.Hearts(passing=False).deal(7)
    state.play("2C")
    view = state.view(2)
    (move,), value, _, _ = value_moves(judge, view, view.legal_moves()[0]).values[0]
    return move, value, [return_after(view.sample(seed), move, player) for seed in range(worlds)]


def mean_of(samples: ArrayLike) -> str:
    values = np.asarray(samples)
    return f"{values.mean():+.2f} ± {values.std(ddof=1) / np.sqrt(len(values)):.2f}"


def comparison(foretold: ArrayLike, real: ArrayLike) -> str:
    """Calibrated values have a bias of 0, and the line from foretold to real a slope of 1."""
    x, y = np.asarray(foretold), np.asarray(real)
    centred = x - x.mean()
    slope = centred @ y / (centred @ centred)
    residuals = y - y.mean() - slope * centred
    error = np.linalg.norm(centred * residuals) / (centred @ centred)
    return (
        f"foretold {x.mean():+.2f}, real {y.mean():+.2f}, bias {mean_of(x - y)}, "
        f"slope {slope:.2f} ± {error:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["hearts", "jinx", "quinto", "4a4"])
    parser.add_argument("--trials", type=int, default=400, help="for each game, and for the moon")
    parser.add_argument("--players", default="expert:simulations=300", help="who has every seat")
    parser.add_argument("--judge", help="the bot that reviews (default: that of cc.review)")
    args = parser.parse_args()
    judge = checked_judge(args.judge and read_player(args.judge, 0, 0))
    player = read_player(args.players, 1, 0)
    print(f"{args.trials} trials each, {args.players} at every seat; ± is one standard error")
    for name in args.games:
        if name == "hearts":
            move, value, returns = moon_try(judge, player, args.trials)
            card = cc.Hearts().move_name(move)
            print(f"the moon try, {card}: foretold {value:+.2f}, real {mean_of(returns)}")
        values, earned, losses, lost = zip(
            *trials(cc.game(name), judge, player, args.trials), strict=True
        )
        print(f"{name}, value of the best move: {comparison(values, earned)}")
        print(f"{name}, loss of a random move: {comparison(losses, lost)}", flush=True)


if __name__ == "__main__":
    main()
