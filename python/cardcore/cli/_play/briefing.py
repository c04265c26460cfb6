"""Each game's rules in a few sentences, enough to play a first deal."""

from cardcore._games import FourAFour, Hearts, JinxHearts, Quinto
from cardcore._games.base import Game
from cardcore.cli._output import counted

_FOLLOW = "Follow suit if you can; the highest card of the suit led takes the trick."


def briefing(game: Game, deals: int | None) -> list[str]:
    return [*_deal(game), _end_of_match(game, deals)]


def _end_of_match(game: Game, deals: int | None) -> str:
    if deals is None and isinstance(game, Hearts):
        return f"When a total reaches {game.target:,}, the lowest wins."
    best = "highest" if game.score_sign > 0 else "lowest"
    after = f"After {counted(deals or 1, 'deal')} the {best} total wins."
    if isinstance(game, Quinto):
        race = f"The first team to {game.target:,} wins."
        return race if deals is None else f"{after} Until then, {race.lower()}"
    return after


def _deal(game: Game) -> list[str]:
    if isinstance(game, Hearts):
        return _hearts(game)
    if isinstance(game, JinxHearts):
        return _jinx(game)
    if isinstance(game, Quinto):
        return _quinto(game)
    assert isinstance(game, FourAFour)
    return _four_a_four(game)


def _hearts(game: Hearts) -> list[str]:
    moon = {"others": "give each other seat 26", "shooter": "score -26"}.get(game.moon)
    lines = [_FOLLOW, "Points are bad: each heart is 1, and the queen of spades 13."]
    if moon:
        lines.append(f"Take all of them to shoot the moon, and {moon}.")
    if game.jack_of_diamonds:
        lines.append(f"The jack of diamonds is {game.jack_of_diamonds}.")
    if game.no_trick_bonus:
        lines.append(f"Taking no trick is {game.no_trick_bonus}.")
    return lines


def _jinx(game: JinxHearts) -> list[str]:
    jinx = "6*, a suit by itself" if game.jinx == "extra" else game.jinx
    return [
        _FOLLOW,
        f"Points are bad: each heart is 1, and the Jinx ({jinx}) is 6.",
        "Any cards that were not dealt go with the first trick.",
    ]


def _quinto(game: Quinto) -> list[str]:
    lines = [
        "Follow suit if you can. The highest card of the highest suit played takes the trick: "
        "spades < clubs < diamonds < hearts.",
        "A trick is worth 5, plus its quints: 2 and 3, or ace and 4, of one suit"
        + (", or a five" if game.fives else "")
        + ". They score 5 in spades, 10 in clubs, 15 in diamonds and 20 in hearts.",
    ]
    if game.joker:
        lines.append("The joker, BJ, never takes a trick, and is a quint of 25.")
    if game.doubling:
        lines.append("A double makes a trick worth 10, and a redouble 20.")
    return [
        *lines,
        "The last trick also takes the cards left face down, the cachette.",
    ]


def _four_a_four(game: FourAFour) -> list[str]:
    lines = [
        "Be the first to empty your hand. Ranks run 4 5 6 7 8 9 T J Q K A 2 3 BJ RJ.",
        "Lead a single (7), a pair (77), a dragon (789) or a double dragon (778899). Others play "
        "higher in the same shape, or pass. A double dragon beats any dragon.",
        "Bombs, from low to high: 777 (no match for a double dragon), 7777, BJRJ, A44.",
    ]
    if game.forks:
        lines.append(
            "Out of turn, a pair of its rank may fork a single, and the fourth card may hook "
            "that. Either wins the lead."
        )
    return [*lines, "Each card left in your hand costs you."]
