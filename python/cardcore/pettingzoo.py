"""The games as PettingZoo environments, in which agents take turns and an episode is one deal."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import Seed
from cardcore._basics.episodes import NUM_DEAL_NUMBERS, first_number, read_options
from cardcore._basics.extras import require
from cardcore._bindings.arguments import read_seed
from cardcore._bindings.state import State
from cardcore._games import read_game
from cardcore._games.base import Game
from cardcore.errors import quote

require("pettingzoo", extra="pettingzoo")

from gymnasium import logger, spaces  # noqa: E402
from pettingzoo import AECEnv  # noqa: E402
from pettingzoo.utils import OrderEnforcingWrapper  # noqa: E402

__all__ = ["env", "raw_env"]

_RENDER_MODES = ("ansi", "human")


def env(game: Game | str, render_mode: str | None = None, **options: Any) -> Any:
    """Return an AEC environment for a game or its name. Keywords set options of the game.

    It is a `raw_env` inside PettingZoo's wrapper that refuses calls made before `reset`.
    """
    return OrderEnforcingWrapper(raw_env(game, render_mode, **options))


class raw_env(AECEnv):  # type: ignore[misc]
    """The environment without a wrapper. Agent `player_s` sits in seat s.

    `game` is the game, and `deal` the `State` in play, which shows all cards.
    """

    deal: State

    def __init__(self, game: Game | str, render_mode: str | None = None, **options: Any) -> None:
        super().__init__()
        self.game = read_game(game).replace(**options)
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise ValueError(
                f"render_mode must be None, 'ansi' or 'human', not {quote(render_mode)}"
            )
        self.render_mode = render_mode
        self.metadata = {
            "name": f"cardcore_{self.game.name}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self.observation_spaces = {
            agent: _observation_space(self.game) for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(self.game.num_moves) for agent in self.possible_agents
        }
        self.state_space = _state_space(self.game)
        # Drawn at the first reset, so that copies of a new environment get deals of their own.
        self._seed: int | None = None
        self._next_number = 0

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of an agent's `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """Return the space of an agent's actions, which are the game's move ids."""
        return self.action_spaces[agent]

    def reset(self, seed: Seed | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Start the first deal of a seed, or with no seed the next deal number of the last seed.

        The seed also picks the first number. `options` may give the deal's "number" and "totals".
        """
        options = read_options(options, ("number", "totals"))
        if seed is None and self._seed is not None:
            seed, number = self._seed, self._next_number
        else:
            seed = read_seed(seed)
            number = first_number(seed, self.game.players)
        self.deal = self.game.deal(seed, options.get("number", number), options.get("totals"))
        self._seed = seed
        self._next_number = (self.deal.number + 1) % NUM_DEAL_NUMBERS
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._show_turn()

    def step(self, action: SupportsIndex | str | None) -> None:
        """Make the selected agent's move. An illegal one raises `IllegalMove` and changes nothing.

        Once the deal is over, each agent leaves with the action None.
        """
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} must move: None is only for after the deal")
        self.deal.play(action)
        if self.deal.is_over:
            self.rewards = dict(zip(self.agents, self.deal.returns(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            for agent, score in zip(self.agents, self.deal.scores(), strict=True):
                self.infos[agent] = {"score": score}
            self._accumulate_rewards()
        self._show_turn()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        """Return the tensor of an agent's view, and the view's legal moves as a mask."""
        if agent not in self.possible_agents:
            known = ", ".join(self.possible_agents)
            raise ValueError(f"there is no agent {quote(agent)}: the agents are {known}")
        view = self.deal.view(self.possible_agents.index(agent))
        # The state's turn would give away that another seat is being asked to fork or hook.
        mask = np.zeros(self.game.num_moves, np.int8)
        mask[view.legal_moves()] = 1
        return {"observation": view.tensor(), "action_mask": mask}

    def state(self) -> NDArray[np.int8]:
        """Return all that there is to know, for a critic.

        That is the cards of each hand and the face-down ones, the mover, and each seat's tensor.
        """
        deal, seats = self.deal, range(self.game.players)
        piles = np.zeros((len(seats) + 1, self.game.num_cards), np.int8)
        for pile, cards in zip(piles, [*map(deal.hand, seats), deal.face_down], strict=True):
            pile[list(cards)] = 1
        mover = np.array([seat == deal.player for seat in seats], np.int8)
        return np.concatenate([piles.ravel(), mover, *(deal.view(seat).tensor() for seat in seats)])

    def render(self) -> str | None:
        """Give the table with all hands as text: returned for "ansi", and printed for "human"."""
        if self.render_mode == "ansi":
            return str(self.deal)
        if self.render_mode == "human":
            print(self.deal, end="\n\n")
        else:
            logger.warn("render() does nothing, since the environment has no render_mode")
        return None

    def close(self) -> None:
        """Do nothing: the environment holds no resources."""

    def _show_turn(self) -> None:
        # After the deal the agents leave in order of seat.
        self.agent_selection = self.possible_agents[self.deal.player or 0]
        if self.render_mode == "human":
            self.render()


def _state_space(game: Game) -> spaces.Box:
    size = (game.players + 1) * game.num_cards + game.players * (1 + game.observation_shape[0])
    return spaces.Box(-127, 127, (size,), np.int8)


def _observation_space(game: Game) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(-127, 127, game.observation_shape, np.int8),
        action_mask=spaces.Box(0, 1, (game.num_moves,), np.int8),
    )
