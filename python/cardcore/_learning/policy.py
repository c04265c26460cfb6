"""A small network that the engine runs itself."""

import functools
import hashlib
import json
import math
import os
from importlib import resources
from typing import Any, Literal

import numpy as np

from cardcore._basics.arguments import MAX_COUNT, MAX_TOTAL, Model
from cardcore._basics.players import ResolvedPlayer
from cardcore._bindings.network import CompiledPolicy
from cardcore._bindings.view import View, best_move_in, chances_in
from cardcore._games import GAMES, game_class
from cardcore._games.base import Game
from cardcore._learning.policy_file import MOST_BYTES, Contents, decode, encode
from cardcore._records.destination import open_destination
from cardcore._wording.describe import counted
from cardcore.errors import printable, quote

Path = str | os.PathLike[str]
# A critic misjudges options that it has hardly met.
LEAST_DEALS_OF_CRITIC = 100_000


class Policy(CompiledPolicy):
    """A learned player of one game, under any options. It reads only what the mover's view holds.

    `Policy.default`, `Policy.load` and `cardcore.train` make one. It is immutable and picklable,
    and makes the same moves on every CPU.
    """

    _contents: Contents
    name = "policy"

    def __init__(self) -> None:
        raise TypeError("a policy comes from Policy.default, Policy.load or cardcore.train")

    @staticmethod
    def default(game: Game | str) -> "Policy":
        """Return the shipped policy for a game, or for the name of one."""
        if not isinstance(game, Game | str):
            raise TypeError(f"game must be a game such as cardcore.Hearts(), not {quote(game)}")
        return _shipped(game_class(game).name if isinstance(game, str) else game.name)

    @staticmethod
    def load(path: Path) -> "Policy":
        """Read a file that `save` wrote. It runs no code, and a bad one raises `ValueError`."""
        name = os.fsdecode(path)
        with open(name, "rb") as file:
            data = file.read(MOST_BYTES + 1)
        try:
            return policy_from(decode(data))
        except ValueError as error:
            raise ValueError(f"cannot load the policy {printable(name)}: {error}") from None

    def save(self, path: Path) -> None:
        """Write a .npz file under exactly this name. An old one is replaced whole or not at all."""
        data = self._encoded
        with open_destination(os.fsdecode(path)) as file:
            file.write(data)

    @property
    def training(self) -> list[dict[str, Any]]:
        """How it was trained: a new list with one dict for each run, the earliest first."""
        runs: list[dict[str, Any]] = json.loads(self._contents.training)
        return runs

    def __call__(self, view: View) -> int:
        """Return the likeliest move for the view's seat, and the lowest of equals."""
        move = best_move_in(view, self)
        if move is None:
            why = "the deal is over" if view.is_over else f"seat {view.seat} is not to move"
            raise ValueError(f"the policy has no move to make: {why}")
        return move

    def chances(self, view: View) -> dict[int, float]:
        """Return a dict from each legal move to its probability. It is empty out of turn."""
        chances = chances_in(view, self)
        total = math.fsum(chances.values())
        return {move: chance / total for move, chance in chances.items()}

    def can_value(self, view: View) -> bool:
        """Say whether the critic has learned the options and the totals of this view's deal."""
        if not isinstance(view, View):
            raise TypeError(f"can_value takes a View, not {quote(view)}")
        self._check_game(view.game)
        return max(view.totals) < self._critic_limit(view.game)

    def _critic_limit(self, game: Game) -> int:
        """The critic serves while all totals are below this: it does not know that play stops."""
        if (key := (game.name, game._values)) not in self._is_critic_trained:
            self._is_critic_trained[key] = self._deals_under(game) >= LEAST_DEALS_OF_CRITIC
        if not self._is_critic_trained[key]:
            return -MAX_TOTAL
        return game._least_total_to_stop()

    def _cardcore_resolve(self, game: Game) -> ResolvedPlayer:
        return ResolvedPlayer(self, policy=self if game.name == self._contents.game else None)

    def _deals_under(self, game: Game) -> float:
        """About how many deals taught its critic this game's options, whatever their target."""
        wanted = game.options | {"target": None}
        unset = {name: game._options[name].default for name in game._newer_options}
        return sum(
            deals * sum(unset | each == wanted for each in games) / len(games)
            for deals, games in self._runs
            if games
        )

    @functools.cached_property
    def _is_critic_trained(self) -> dict[object, bool]:
        """By options. Every call of `values` asks, and the runs take long to go through."""
        return {}

    @functools.cached_property
    def _runs(self) -> list[tuple[int, list[dict[str, Any]]]]:
        """Each run's deals, and the options that its critic learned, less the target.

        A file's record may hold any JSON.
        """
        runs = []
        for run in self.training:
            deals, games = run.get("deals"), run.get("games") if run.get("critic", True) else []
            if isinstance(deals, int) and isinstance(games, list):
                options = [each | {"target": None} for each in games if isinstance(each, dict)]
                runs.append((min(max(deals, 0), MAX_COUNT), options))
        return runs

    @functools.cached_property
    def _encoded(self) -> bytes:
        return encode(self._contents)

    @functools.cached_property
    def _digest(self) -> str:
        """A hash of the weights alone, by which saved runs and records tell policies apart."""
        digest = hashlib.blake2b(digest_size=8)
        for weights in self._contents.weights, self._contents.critic:
            # Without the rows of zeros, which each new version of the features adds.
            rows = weights[weights.any(axis=1)]
            digest.update(np.ascontiguousarray(rows, rows.dtype.newbyteorder("<")).data)
        return digest.hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_policy, (self._encoded,)

    def __copy__(self) -> "Policy":
        return self

    def __deepcopy__(self, memo: object) -> "Policy":
        return self

    def __eq__(self, other: object) -> bool:
        """Policies are equal if their weights are, however they were trained."""
        if not isinstance(other, Policy):
            return NotImplemented
        return np.array_equal(self._weights, other._weights) and np.array_equal(
            self._critic, other._critic
        )

    def __hash__(self) -> int:
        return hash(self._weights[0].tobytes())

    def __repr__(self) -> str:
        deals = counted(sum(deals for deals, _ in self._runs), "deal")
        title = GAMES[self._contents.game].title
        return f"<Policy for {title}, trained on {deals}{self._describe_options()}>"

    def _describe_options(self) -> str:
        """Such as " under players=3|4": all values of each option that ever left its default."""
        lists = (run.get("games") for run in self.training)
        games = [
            game for each in lists if type(each) is list for game in each if type(game) is dict
        ]
        changed = []
        for name, option in GAMES[self._contents.game]._options.items():
            values = list(dict.fromkeys(quote(game.get(name, option.default)) for game in games))
            if values != [quote(option.default)]:
                changed.append(f"{name}={'|'.join(values)}")
        return f" under {', '.join(changed) or 'the default options'}" if games else ""


AnyPolicy = Policy | Model | Literal["uniform"]


def policy_from(contents: Contents) -> Policy:
    policy = Policy.__new__(Policy)
    policy._set_weights(GAMES[contents.game](), contents.weights, contents.critic)
    policy._contents = contents._replace(weights=policy._weights, critic=policy._critic)
    return policy


# The arena sends its players to a worker with every task.
@functools.lru_cache(maxsize=4)
def restore_policy(data: bytes) -> Policy:
    """Pickles name this function."""
    return policy_from(decode(data))


@functools.cache
def _shipped(game: str) -> Policy:
    file = resources.files("cardcore._learning") / "shipped" / f"{game}.npz"
    return policy_from(decode(file.read_bytes()))
