"""The same tables as Stable-Baselines3's own kind of vector environment."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from cardcore._gymnasium.tables import Tables
from cardcore.errors import quote


class Sb3Env(VecEnv):  # type: ignore[misc]
    """The step that ends an episode also starts the next. All rows share their attributes."""

    render_mode = None

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        super().__init__(tables.size, tables.observation_space, tables.action_space)

    def reset(self) -> NDArray[np.int8]:
        self._tables.reset(self._seeds[0])
        self._reset_seeds()
        return self._tables.observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._moves = self._tables.read_actions(actions)

    def step_wait(self) -> VecEnvStepReturn:
        tables = self._tables
        rewards, done, is_replaced = tables.step(self._moves)
        infos: list[dict[str, Any]] = [{"illegal_move": flag} for flag in is_replaced.tolist()]
        last_seen = tables.batch.observe(rows=done, seat=tables.seat)
        for row, tensor in zip(np.flatnonzero(done), last_seen, strict=True):
            infos[row] |= {"terminal_observation": tensor, "TimeLimit.truncated": False}
        tables.restart_finished()
        return tables.observe(), rewards.astype(np.float32), done, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return self._tables.batch.legal()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"a row of a batch has no method {quote(method_name)}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Do nothing: the environment holds no resources."""
