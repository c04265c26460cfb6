"""The games as Gymnasium environments, for one learner against fixed opponents."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._basics.arguments import Seed
from cardcore._basics.extras import require
from cardcore._bindings.arguments import read_seed
from cardcore._bindings.batch import Batch
from cardcore._games.base import Game
from cardcore.errors import quote

require("gymnasium", extra="gymnasium")

from gymnasium import Env, error  # noqa: E402
from gymnasium.envs.registration import EnvSpec  # noqa: E402
from gymnasium.vector import AutoresetMode, VectorEnv  # noqa: E402
from gymnasium.vector.utils import batch_space  # noqa: E402

from cardcore._gymnasium.tables import Flags, Opponents, Tables  # noqa: E402

__all__ = ["env", "vector_env"]

_Tensor = NDArray[np.int8]
_Info = dict[str, Any]


class env(Env[_Tensor, np.int64]):
    """One learner in `seat`, for a game or its name. An episode is a deal, or a whole match.

    `opponents` is one player or bot's name for all other seats, by default the shipped policy, or
    a list by seat. An illegal action gives way to a random legal one, or with `strict` raises.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Game | str,
        opponents: Opponents = None,
        seat: SupportsIndex = 0,
        matches: bool = False,
        *,
        skip_forced: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode must be None or 'ansi', not {quote(render_mode)}")
        settings = {"matches": matches, "skip_forced": skip_forced, "strict": strict}
        self._tables = Tables(game, 1, opponents, seat, **settings)
        self.render_mode = render_mode
        self.observation_space = self._tables.observation_space
        self.action_space = self._tables.action_space
        arguments = {"game": game, "opponents": opponents, "seat": seat, "render_mode": render_mode}
        self.spec = EnvSpec(
            f"cardcore/{self._tables.game.name}-v0", f"{__name__}:env", kwargs=arguments | settings
        )

    @property
    def batch(self) -> Batch:
        """The batch of one row that is being played. It shows all cards."""
        return self._tables.batch

    def reset(
        self, *, seed: Seed | None = None, options: _Info | None = None
    ) -> tuple[_Tensor, _Info]:
        """Start the first episode of a seed, or with no seed the next one."""
        number = None if seed is None else read_seed(seed)
        self._tables.reset(number)
        super().reset(seed=number)
        return self._tables.observe()[0], {"action_mask": self.action_masks()}

    def step(self, action: SupportsIndex) -> tuple[_Tensor, float, bool, bool, _Info]:
        """Make the learner's move, and the opponents' up to its next."""
        if self.batch.players[0] < 0:
            raise error.ResetNeeded("the episode is over: call reset()")
        moves = self._tables.read_actions(np.ravel(np.asarray(action)))
        rewards, done, is_replaced = self._tables.step(moves)
        info = {"action_mask": self.action_masks(), "illegal_move": bool(is_replaced[0])}
        return self._tables.observe()[0], float(rewards[0]), bool(done[0]), False, info

    def action_masks(self) -> Flags:
        """Return which moves are legal. None is, once the episode is over."""
        mask: Flags = self.batch.legal()[0]
        return mask

    def render(self) -> Any:
        """Return the learner's view as text, if `render_mode` is "ansi"."""
        return str(self.batch.state(0).view(self._tables.seat)) if self.render_mode else None


class vector_env(VectorEnv[_Tensor, ArrayLike, NDArray[Any]]):
    """`size` environments like `env`, as the rows of one batch that uses up to `threads` threads.

    The step after the end of a row's episode ignores its action and starts the next episode.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: Game | str,
        size: SupportsIndex,
        opponents: Opponents = None,
        seat: SupportsIndex = 0,
        matches: bool = False,
        *,
        skip_forced: bool = False,
        strict: bool = False,
        threads: SupportsIndex = 1,
    ) -> None:
        settings = {"matches": matches, "skip_forced": skip_forced, "threads": threads}
        self._tables = Tables(game, size, opponents, seat, strict, **settings)
        self.num_envs = self._tables.size
        self.single_observation_space = self._tables.observation_space
        self.single_action_space = self._tables.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._goes_on = np.ones(self.num_envs, bool)

    @property
    def batch(self) -> Batch:
        """The batch that is being played. It shows all cards."""
        return self._tables.batch

    def reset(
        self, *, seed: Seed | None = None, options: _Info | None = None
    ) -> tuple[_Tensor, _Info]:
        """Start each row's first episode of a seed, or with no seed its next one."""
        if options and "reset_mask" in options:
            raise ValueError("there is no option reset_mask: rows reset by themselves")
        number = None if seed is None else read_seed(seed)
        self._tables.reset(number)
        super().reset(seed=number)
        self._goes_on[:] = True
        return self._tables.observe(), self._info()

    def step(self, actions: ArrayLike) -> tuple[_Tensor, NDArray[np.float64], Flags, Flags, _Info]:
        """Make the learner's move in each row, and the opponents' up to its next."""
        moves, rows = self._tables.read_actions(actions), self._goes_on
        rewards = np.zeros(self.num_envs)
        done, truncated, is_replaced = (np.zeros(self.num_envs, bool) for _ in range(3))
        # In this order a step that raises can be made again, with the same result.
        self._tables.restart_finished()
        rewards[rows], done[rows], is_replaced[rows] = self._tables.step(moves[rows], rows)
        self._goes_on = ~done
        return (
            self._tables.observe(),
            rewards,
            done,
            truncated,
            self._info(illegal_move=is_replaced),
        )

    def action_masks(self) -> Flags:
        """Return which actions each row takes: its legal moves, or all if it just ended."""
        masks = self.batch.legal()
        masks[~self._goes_on] = True
        return masks

    def to_sb3(self) -> Any:
        """Return a Stable-Baselines3 `VecEnv` over the same batch, to be used in place of this."""
        require("stable_baselines3", extra="sb3")
        from cardcore._gymnasium.sb3 import Sb3Env

        return Sb3Env(self._tables)

    def _info(self, **arrays: Flags) -> _Info:
        """Gymnasium pairs each key with a mask of the rows that have it."""
        arrays["action_mask"] = self.action_masks()
        return arrays | {f"_{key}": np.ones(self.num_envs, bool) for key in arrays}
