"""What defines a run: all that a worker needs to play any of its deals."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

from cardcore._arena.result import Digests
from cardcore._arena.seating import Arrangement, cycle_of
from cardcore._arena.turns import Player
from cardcore._basics.players import ResolvedPlayer, name_of, resolve
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore.bots._bot import Bot
from cardcore.bots._policy import PolicyBot
from cardcore.bots._search import SearchBot


@dataclass(frozen=True)
class Settings:
    game: Game
    players: tuple[Player, ...]
    names: tuple[str, ...]
    seed: int
    seating: str
    matches: bool
    keeps_records: bool
    digests: Digests

    @property
    def cycle(self) -> tuple[Arrangement, ...]:
        return cycle_of(self.game, len(self.players), self.seating, self.seed)

    @cached_property
    def resolved(self) -> tuple[ResolvedPlayer, ...]:
        return tuple(resolve(player, self.game) for player in self.players)

    @property
    def is_in_step(self) -> bool:
        return any(player.is_batched for player in self.resolved)

    def __getstate__(self) -> dict[str, object]:
        """Each worker resolves its own copies of the players."""
        return {name: value for name, value in vars(self).items() if name != "resolved"}


def digest_of(player: Player, game: Game) -> str | None:
    """Hash a built-in player's weights and options, but for its seed. Other players have none.

    Saved runs and records hold digests, so only public names and values may go into one.
    """
    player = getattr(player, "__wrapped__", player)  # the command line's MODULE:NAME
    if isinstance(player, Policy):
        return player._digest
    if not isinstance(player, Bot):
        return None
    options = player._settings()
    options.pop("seed", None)
    if isinstance(player, PolicyBot | SearchBot) and options.get("policy") is None:
        options["policy"] = Policy.default(game)
    if isinstance(player, PolicyBot) and isinstance(options["policy"], Policy):
        return options["policy"]._digest
    # The user's own callables, such as models, go by their names.
    text = json.dumps(
        [player.name, options],
        sort_keys=True,
        default=lambda option: digest_of(option, game) or name_of(option),
    )
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
