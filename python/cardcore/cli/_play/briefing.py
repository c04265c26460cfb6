"""A game's rules in a few sentences, enough to play a first deal."""

from cardcore._games.base import Game
from cardcore.cli._output import counted


def briefing(game: Game, deals: int | None) -> list[str]:
    return [*game._briefing(), _end_of_match(game, deals)]


def _end_of_match(game: Game, deals: int | None) -> str:
    best = "highest" if game.score_sign > 0 else "lowest"
    after = f"After {counted(deals or 1, 'deal')} the {best} total wins."
    target = game.options.get("target")
    if game._target_cuts_play_short:
        race = f"The first {'team' if game._sides < game.players else 'seat'} to {target:,} wins."
        return race if deals is None else f"{after} Until then, {race.lower()}"
    if target is not None and deals is None:
        return f"When a total reaches {target:,}, the {best} wins."
    return after
