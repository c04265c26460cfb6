"""Runs that learn another player's choices: from a teacher, or from examples.

network/imitation.pxd has the loss. The pupil plays the deals in which a teacher is asked, so it
also learns what to do after its own mistakes.
"""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.players import name_of, resolve
from cardcore._bindings.batch import Batch
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._games.base import Game
from cardcore._learning.examples import Example, Examples, ExampleStream
from cardcore._learning.policy import Policy
from cardcore._learning.reinforcement import FixedPolicy, fixed_policy
from cardcore._learning.run import Run
from cardcore.errors import quote

Player = Callable[[View], SupportsIndex | str]
# How many choices were foretold, and how many there were.
Tally = tuple[int, int]

# A step takes this share of the deals so far, so a short run makes many steps and a long one few.
STEP_SHARE, MOST_DEALS_PER_STEP = 1 / 256, 128
# A teacher's accuracy is that of so many last steps, each before it was learned from.
STEPS_TALLIED = 32
REPLAY_CHOICES = 2**16
LEAST_REPLAY_BATCH = 256


class Method(NamedTuple):
    rate: tuple[float, float] = (0.02, 0.0001)  # from first to last over the run
    pull: float = 0.002  # towards even chances: label smoothing
    least_slope: float = 0.02
    match_share: float = 0.2  # of the pupil's deals, in a game whose policy sees the totals
    reuse: int = 4  # how often a choice of a teacher in Python is learned from, on average


FROM_NOTHING = Method()
GOING_ON = Method(rate=(0.01, 0.0001))


class Imitation(Run):
    least_deals_per_step = 4

    def __init__(self, game: Game, seed: int, start: Policy | None, threads: SupportsIndex) -> None:
        super().__init__([game], seed, start, threads)
        self.game = game
        self.method = FROM_NOTHING if start is None else GOING_ON
        self.choices_learned = 0

    def _deals_per_step(self) -> int:
        grown = int(self.deals * STEP_SHARE)
        return min(max(grown, self.least_deals_per_step), MOST_DEALS_PER_STEP)

    def _choices_in(self, examples: Iterable[Example]) -> tuple[list[State], list[int]]:
        found = [self.trainer.choices_in(*example) for example in examples]
        return [s for states, _ in found for s in states], [m for _, moves in found for m in moves]

    def _one_hot(self, moves: list[int] | NDArray[np.int64]) -> NDArray[np.float32]:
        rows = np.zeros((len(moves), self.game.num_moves), np.float32)
        rows[np.arange(len(moves)), moves] = 1
        return rows

    def _imitate(self, states: list[State], wanted: NDArray[np.float32], share_done: float) -> None:
        pull, least_slope = self.method.pull, self.method.least_slope
        first = self.choices_learned % 2**32
        self.trainer.imitate(first, states, wanted, pull=pull, least_slope=least_slope)
        self.choices_learned += len(states)
        self._climb(self.method.rate, share_done)

    def _describe_with(self, tallies: Iterable[Tally], **source: object) -> dict[str, object]:
        foretold, asked = map(sum, zip((0, 0), *tallies, strict=True))
        accuracy = round(foretold / asked, 4) if asked else None
        return {"method": self.method._asdict(), **source, "accuracy": accuracy}


class TeacherRun(Imitation):
    def __init__(
        self, game: Game, seed: int, start: Policy | None, threads: SupportsIndex, teacher: Player
    ) -> None:
        super().__init__(game, seed, start, threads)
        self.teacher = teacher
        self.tallies: deque[Tally] = deque(maxlen=STEPS_TALLIED)

    def _describe(self) -> dict[str, object]:
        return self._describe_with(self.tallies, teacher=name_of(self.teacher))


class Distillation(TeacherRun):
    """A policy is asked inside each deal, on the run's threads, and no answer is kept."""

    fixed: FixedPolicy

    def _learn(self, count: int, share_done: float) -> None:
        method = self.method
        tally = self.trainer.imitate_policy(
            self.deals,
            count,
            self.fixed,
            pull=method.pull,
            least_slope=method.least_slope,
            match_share=method.match_share,
        )
        self.tallies.append(tally)
        self._climb(method.rate, share_done)


class ReplayRun(TeacherRun):
    """Any other teacher's answers are dear, so they go into a replay buffer and are used again."""

    least_deals_per_step = 1  # the teacher may take seconds for each

    def __init__(
        self, game: Game, seed: int, start: Policy | None, threads: SupportsIndex, teacher: Player
    ) -> None:
        super().__init__(game, seed, start, threads, teacher)
        self.softmax = resolve(teacher, game).softmax
        self.states = np.empty(REPLAY_CHOICES, object)
        self.wanted = np.zeros((REPLAY_CHOICES, game.num_moves), np.float32)
        self.choices_asked = 0

    def _learn(self, count: int, share_done: float) -> None:
        played = self.trainer.played_deals(self.deals, count, match_share=self.method.match_share)
        states, _ = self._choices_in(Example(state) for state in played)
        if not states:
            return
        wanted = self._ask(states)
        self.tallies.append(self.trainer.imitate(0, states, wanted, is_held_out=True))
        places = (self.choices_asked + np.arange(len(states))) % REPLAY_CHOICES
        self.states[places], self.wanted[places] = states, wanted
        self.choices_asked += len(states)
        size = max(len(states), LEAST_REPLAY_BATCH)
        while self.choices_learned < self.method.reuse * self.choices_asked:
            rows = self.generator.integers(min(self.choices_asked, REPLAY_CHOICES), size=size)
            self._imitate(self.states[rows].tolist(), self.wanted[rows], share_done)

    def _ask(self, states: list[State]) -> NDArray[np.float32]:
        """The teacher's probabilities in each state."""
        batch = Batch.from_states(states, self.generator, self.threads, auto_reset=False)
        try:
            if self.softmax is None:
                return self._one_hot(batch.choose(self.teacher))
            model, temperature = self.softmax
            logits = batch.logits(model).astype(float)
        except Exception as error:
            error.add_note(f"cardcore was asking the teacher, after {self.deals:,} deals")
            raise
        with np.errstate(over="ignore", under="ignore"):
            weights = np.exp((logits - logits.max(axis=1, keepdims=True)) / temperature)
            return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def teacher_run(
    game: Game, seed: int, start: Policy | None, threads: SupportsIndex, teacher: Player
) -> TeacherRun:
    if not callable(teacher):
        raise TypeError(
            'teacher must be a policy or a player, such as cardcore.bots.make("heuristic"), '
            f"not {quote(teacher)}"
        )
    if (fixed := fixed_policy(teacher, game)) is None:
        return ReplayRun(game, seed, start, threads, teacher)
    run = Distillation(game, seed, start, threads, teacher)
    run.fixed = fixed
    return run


class ExampleRun(Imitation):
    def __init__(
        self,
        game: Game,
        seed: int,
        start: Policy | None,
        threads: SupportsIndex,
        examples: Examples,
    ) -> None:
        super().__init__(game, seed, start, threads)
        self.stream = ExampleStream(examples, game)
        self.examples = self.stream.passes(self.generator)

    def go(
        self, deals: int | None, seconds: float | None, progress: Callable[[int], object] | None
    ) -> None:
        try:
            super().go(deals, seconds, progress)
        finally:
            self.examples.close()
        if "interrupted" not in self.notes:
            self._check_has_learned()

    def _learn(self, count: int, share_done: float) -> None:
        states, moves = self._choices_in(islice(self.examples, count))
        if states:
            self._imitate(states, self._one_hot(moves), share_done)
        if self.stream.is_read:
            self._check_has_learned()

    def _check_has_learned(self) -> None:
        if not self.choices_learned:
            raise ValueError("the examples have no choice to learn from: give states with moves")

    def _describe(self) -> dict[str, object]:
        states, moves = self._choices_in(self.stream.held_out)
        tally = self.trainer.imitate(0, states, self._one_hot(moves), is_held_out=True)
        return self._describe_with([tally], examples=self.stream.count)
