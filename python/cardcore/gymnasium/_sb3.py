"""The same tables as Stable-Baselines3's own kind of vector environment."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from cardcore.errors import quote
from cardcore.gymnasium._tables import Tables, read_number


class Sb3Env(VecEnv):  # type: ignore[misc]
    """The step that ends an episode also starts the next."""

    render_mode = None

    def __init__(self, tables: Tables, reset: Callable[..., Any]) -> None:
        self._tables = tables
        self._reset = reset
        self._next_options: dict[str, Any] | None = None
        super().__init__(tables.size, tables.observation_space, tables.action_space)

    def reset(self) -> NDArray[np.int8]:
        tensors: NDArray[np.int8] = self._reset(seed=self._seeds[0], options=self._next_options)[0]
        self._reset_seeds()
        self._next_options = None
        return tensors

    def set_options(self, options: Any = None) -> None:
        """Keep options for the next `reset`: one dict for all rows, as `vector_env` takes it."""
        self._next_options = {"number": read_number(options)}

    def step_async(self, actions: NDArray[Any]) -> None:
        self._moves = self._tables.read_actions(actions)

    def step_wait(self) -> VecEnvStepReturn:
        tables = self._tables
        rewards, done, is_illegal = tables.step(self._moves)
        infos: list[dict[str, Any]] = [{"illegal_move": flag} for flag in is_illegal.tolist()]
        last_seen = tables.batch.observe(rows=done, seat=tables.seat)
        for row, tensor in zip(np.flatnonzero(done), last_seen, strict=True):
            infos[row] |= {"terminal_observation": tensor, "TimeLimit.truncated": False}
        tables.restart_finished()
        return tables.observe(), rewards.astype(np.float32), done, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return self._tables.legal()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"a row of a batch has no method {quote(method_name)}")
        return list(self.action_masks(*args, **kwargs)[self._rows(indices)])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._rows(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(
            f"cannot set {quote(attr_name)}: the settings of a batch are fixed, "
            "so make a new vector_env"
        )

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._rows(indices)]

    def close(self) -> None:
        """Do nothing: the environment holds no resources."""

    def _rows(self, indices: VecEnvIndices) -> NDArray[np.intp]:
        """A row that does not exist raises `IndexError`."""
        return np.arange(self.num_envs)[list(self._get_indices(indices))]
