"""The games as Gymnasium environments, for one learner against fixed opponents.

Importing this module registers `cardcore/hearts-v0` and its like, for `gymnasium.make` and
`gymnasium.make_vec`.
"""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._basics.arguments import Seed
from cardcore._basics.extras import require
from cardcore._bindings.arguments import as_array, read_seed
from cardcore._bindings.batch import Batch
from cardcore._games import GAMES
from cardcore._games.base import Game
from cardcore.errors import quote

require("gymnasium", extra="gymnasium")

from gymnasium import Env, error, register  # noqa: E402
from gymnasium.envs.registration import EnvSpec  # noqa: E402
from gymnasium.vector import AutoresetMode, VectorEnv  # noqa: E402
from gymnasium.vector.utils import batch_space  # noqa: E402

from cardcore.gymnasium._tables import Flags, Opponents, Tables, read_number  # noqa: E402

__all__ = ["env", "vector_env"]

_Tensor = NDArray[np.int8]
_Info = dict[str, Any]
_ENTRY_POINTS: dict[str, Any] = {
    "entry_point": f"{__name__}:env",
    "vector_entry_point": f"{__name__}:_make_vector_env",
}


class env(Env[_Tensor, np.int64]):
    """One learner in `seat`, for a game or its name. An episode is a deal, or a whole match.

    `opponents` is one player or bot's name for all other seats, by default the shipped policy, or
    a list by seat. An illegal action ends the episode with the least reward, or with `strict`
    raises.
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
            _id_of(self._tables.game.name), kwargs=arguments | settings, **_ENTRY_POINTS
        )

    @property
    def batch(self) -> Batch:
        """The batch of one row that is being played. It shows all cards."""
        return self._tables.batch

    def reset(
        self, *, seed: Seed | None = None, options: _Info | None = None
    ) -> tuple[_Tensor, _Info]:
        """Start the first episode of a seed, or with no seed the next one.

        `options` may give the deal's "number".
        """
        seed, number = _read_seed(seed), read_number(options)
        super().reset(seed=seed)
        self._tables.reset(seed, number, self.np_random)
        return self._tables.observe()[0], {"action_mask": self.action_masks()}

    def step(self, action: SupportsIndex) -> tuple[_Tensor, float, bool, bool, _Info]:
        """Make the learner's move, and the opponents' up to its next."""
        if self._tables.finished[0]:
            raise error.ResetNeeded("the episode is over: call reset()")
        moves = self._tables.read_actions(as_array(action, "action", 1).reshape(-1))
        rewards, done, is_illegal = self._tables.step(moves)
        info = {"action_mask": self.action_masks(), "illegal_move": bool(is_illegal[0])}
        return self._tables.observe()[0], float(rewards[0]), bool(done[0]), False, info

    def action_masks(self) -> Flags:
        """Return which moves are legal. None is, once the episode is over."""
        mask: Flags = self._tables.legal()[0]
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
        """Start each row's first episode of a seed, or with no seed its next one.

        `options` may give the "number" of row 0's deal. Row i's is i higher.
        """
        seed, number = _read_seed(seed), read_number(options)
        super().reset(seed=seed)
        self._tables.reset(seed, number, self.np_random)
        self._goes_on[:] = True
        return self._tables.observe(), self._info()

    def step(self, actions: ArrayLike) -> tuple[_Tensor, NDArray[np.float64], Flags, Flags, _Info]:
        """Make the learner's move in each row, and the opponents' up to its next."""
        moves = self._tables.read_actions(actions)
        # In this order a step that raises can be made again, with the same result.
        self._tables.restart_finished()
        rewards, done, is_illegal = self._tables.step(moves, self._goes_on)
        self._goes_on = ~done
        info = self._info(illegal_move=is_illegal)
        return self._tables.observe(), rewards, done, np.zeros_like(done), info

    def action_masks(self) -> Flags:
        """Return which actions each row takes: its legal moves, or all if it just ended."""
        masks = self._tables.legal()
        masks[~self._goes_on] = True
        return masks

    def to_sb3(self) -> Any:
        """Return a Stable-Baselines3 `VecEnv` that logs episodes, to be used in place of this."""
        require("stable_baselines3", extra="sb3")
        from stable_baselines3.common.vec_env import VecMonitor

        from cardcore.gymnasium._sb3 import Sb3Env

        return VecMonitor(Sb3Env(self._tables, self.reset))

    def _info(self, **arrays: Flags) -> _Info:
        """Gymnasium pairs each key with a mask of the rows that have it."""
        arrays["action_mask"] = self.action_masks()
        return arrays | {f"_{key}": np.ones(self.num_envs, bool) for key in arrays}


def _read_seed(seed: Seed | None) -> int | None:
    """Gymnasium's own seeds may pass 64 bits."""
    return seed if seed is None or (isinstance(seed, int) and seed >= 2**64) else read_seed(seed)


def _make_vector_env(num_envs: int, render_mode: str | None = None, **arguments: Any) -> vector_env:
    """`vector_env`, with the arguments that `gymnasium.make_vec` passes."""
    if render_mode is not None:
        raise ValueError('a vector_env does not render: use vectorization_mode="sync"')
    return vector_env(size=num_envs, **arguments)


def _id_of(name: str) -> str:
    return f"cardcore/{name}-v0"


for _name in GAMES:
    register(_id_of(_name), kwargs={"game": _name}, **_ENTRY_POINTS)
