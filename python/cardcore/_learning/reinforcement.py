"""Runs that learn from returns: self-play, and play against fixed rivals.

network/self_play.pxd has the policy gradient.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.players import name_of, resolve
from cardcore._bindings.batch import Batch
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._learning.run import Run, between
from cardcore.errors import quote

Opponents = Callable[..., Any] | Sequence[Callable[..., Any] | None]
# A policy, or None for uniform play, and its temperature.
FixedPolicy = tuple[Policy | None, float]


class Method(NamedTuple):
    """Each pair runs evenly from its first value to its last over the run."""

    rate: tuple[float, float] = (0.01, 0.0001)
    entropy_bonus: tuple[float, float] = (0.03, 0.008)
    pull: float = 0.1  # as a share of the entropy bonus
    trace_decay: float = 0.8
    least_slope: float = 0.02
    deals_per_step: int = 256
    match_share: float = 0.2  # of the deals, in a game whose policy sees the totals


FROM_NOTHING = Method()
# A policy that is already good learns more from how deals end than from its critic's guesses.
GOING_ON = Method(rate=(0.002, 0.0001), entropy_bonus=(0.012, 0.008), trace_decay=0.95)


class SelfPlay(Run):
    """The learner has every seat that has no rival."""

    trains_critic = True
    rivals: tuple[FixedPolicy | None, ...] = ()
    rotates = False

    def __init__(
        self,
        games: Sequence[Game],
        seed: int,
        start: Policy | None,
        threads: SupportsIndex,
        method: Method | None = None,
    ) -> None:
        super().__init__(games, seed, start, threads)
        self.method = method or (FROM_NOTHING if start is None else GOING_ON)

    def _deals_per_step(self) -> int:
        return self.method.deals_per_step

    def _learn(self, count: int, share_done: float) -> None:
        method = self.method
        entropy_bonus = between(method.entropy_bonus, share_done)
        self.trainer.play(
            self.deals,
            count,
            entropy_bonus=entropy_bonus,
            pull=method.pull * entropy_bonus,
            trace_decay=method.trace_decay,
            least_slope=method.least_slope,
            match_share=method.match_share,
            rivals=self.rivals,
            rotates=self.rotates,
        )
        self._climb(method.rate, share_done)

    def _describe(self) -> dict[str, object]:
        return {"method": self.method._asdict()}


class RivalRun(SelfPlay):
    """Learns a best response."""

    # The run's critic is only a baseline: it takes the mover for the learner, among these rivals.
    trains_critic = False

    def __init__(
        self,
        game: Game,
        seed: int,
        start: Policy | None,
        threads: SupportsIndex,
        opponents: Opponents,
    ) -> None:
        super().__init__([game], seed, start, threads)
        self.rotates = callable(opponents)
        if callable(opponents):
            self.names: object = name_of(opponents)
            self.rivals = (_rival(opponents, game),) * game.players
            self.seatings = [
                [None if seat in team else opponents for seat in range(game.players)]
                for team in game.teams
            ]
        else:
            seating = _checked_seating(opponents, game)
            self.names = [None if each is None else name_of(each) for each in seating]
            self.rivals = tuple(None if each is None else _rival(each, game) for each in seating)
            self.seatings = [seating]

    def _describe(self) -> dict[str, object]:
        return super()._describe() | {"opponents": self.names}

    def _leads(self, snapshot: Policy, final: Policy, deals: int) -> NDArray[np.float64]:
        """A best response need not beat its earlier self, so both play the rivals."""
        return self._returns(snapshot, deals) - self._returns(final, deals)

    def _returns(self, policy: Policy, deals: int) -> NDArray[np.float64]:
        """The mean return of the learner's seats in each deal, by its best moves."""
        total = np.zeros(deals)
        for seating in self.seatings:
            batch = Batch(self.games[0], deals, self.seed, self.threads, False, opponents=seating)
            seats = [seat for seat, each in enumerate(seating) if each is None]
            while (batch.players >= 0).any():
                total += batch.step(batch.choose(policy, 0))[0][:, seats].mean(axis=1)
        return total / len(self.seatings)


def _checked_seating(opponents: object, game: Game) -> list[Any]:
    if isinstance(opponents, str | bytes) or not isinstance(opponents, Sequence):
        raise TypeError(
            "opponents must be a policy, a bot, or a list with one of those or None for each "
            f"seat, not {quote(opponents)}"
        )
    if len(opponents) != game.players:
        raise ValueError(f"opponents must have {game.players} entries, not {len(opponents):,}")
    if all(each is not None for each in opponents):
        raise ValueError("at least one of the opponents must be None: that seat is the learner's")
    return list(opponents)


def _rival(player: object, game: Game) -> FixedPolicy:
    if not callable(player):
        raise TypeError(f"an opponent must be a policy or a bot, not {quote(player)}")
    if fixed := fixed_policy(player, game):
        return fixed
    if resolve(player, game).uniform_seed is None:
        raise ValueError(
            f"cannot train against {quote(name_of(player))}, since only a policy and the bots "
            "policy and random move natively: imitate it first, as the teacher of a policy, and "
            "train against that copy"
        )
    return None, 1


def fixed_policy(player: object, game: Game) -> FixedPolicy | None:
    """As in a batch, a bare policy draws its moves, and the bot makes its best one."""
    if isinstance(player, Policy):
        player._check_game(game)
    policy = resolve(player, game).policy
    return None if policy is None else (policy, 1 if player is policy else 0)
