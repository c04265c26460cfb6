"""An OpenSpiel game: a cardcore game, and the number and totals of its deal."""

from collections.abc import Mapping
from typing import Any, ClassVar

import pyspiel

from cardcore._bindings.arguments import read_int
from cardcore._games import GAMES
from cardcore._games.base import Game
from cardcore._games.options import Number
from cardcore._pickles import give_stable_names
from cardcore.errors import OptionError, quote
from cardcore.openspiel._native_bots import guard_native_bots
from cardcore.openspiel._observer import Observer
from cardcore.openspiel._state import SpielState

BY_CHANCE = -1
NO_TOTALS = "none"
# What stands for None. A parameter has one type.
UNSET = {"deck": "none", "hand_size": 0}
# OpenSpiel's parameters are C ints.
MAX_NUMBER = 2**31 - 1


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """One deal of `rules`, a `cardcore.Game`. `number` is None where chance picks it."""

    _game_class: ClassVar[type[Game]]
    _type: ClassVar[Any]

    def __init__(self, params: Mapping[str, Any]) -> None:
        options = {name: value for name, value in params.items() if value != UNSET.get(name)}
        number = read_int(options.pop("number"), "number", BY_CHANCE, MAX_NUMBER)
        totals = _read_totals(options.pop("totals"))
        rules = self._game_class(**options)
        example = rules.deal(0, totals=totals)
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.num_moves,
            max_chance_outcomes=rules.num_cards,
            num_players=rules.players,
            min_utility=rules.min_return,
            max_utility=rules.max_return,
            utility_sum=0.0,
            max_game_length=rules.max_length,
        )
        super().__init__(self._type, info, dict(params))
        self.rules = rules
        self.deck = tuple(rules.cards(rules._deck_mask))
        self.number = None if number == BY_CHANCE else number
        self.totals = example.totals
        self.cards_to_deal = sum(example.hand_sizes)

    def new_initial_state(self) -> SpielState:
        """Return the state before any card is dealt."""
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Return the number of chance nodes, which all come first."""
        return self.cards_to_deal + (self.number is None)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        """Return an observer of all that one seat knows, with or without perfect recall.

        For any other type of observation it is None, as OpenSpiel asks.
        """
        # When it has no type to pass, OpenSpiel's C++ passes the parameters in its place.
        if isinstance(iig_obs_type, Mapping):
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"an observer takes no parameters, but got {quote(params)}")
        if iig_obs_type is None:
            return Observer(self.rules, perfect_recall=False)
        if not (
            iig_obs_type.public_info
            and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            return None
        return Observer(self.rules, iig_obs_type.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_game, (self._type.short_name, self.get_parameters())


def _read_totals(text: str) -> list[int] | None:
    if text == NO_TOTALS:
        return None
    try:
        return [int(total) for total in text.split()]
    except ValueError:
        raise OptionError(
            f"totals must be {NO_TOTALS!r} or an int for each seat, with spaces between, "
            f"not {quote(text)}"
        ) from None


def parameters_of(game: Game) -> dict[str, Any]:
    return {name: UNSET[name] if value is None else value for name, value in game.options.items()}


def name_of(game_class: type[Game]) -> str:
    return f"cardcore_{game_class.name}"


def register(game_class: type[Game]) -> None:
    """Tell OpenSpiel of a game, with a parameter for each of its options."""
    default = game_class()
    seats = game_class._options.get("players")
    game_type = pyspiel.GameType(
        short_name=name_of(game_class),
        long_name=f"cardcore {game_class.title}",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=seats.high if isinstance(seats, Number) else default.players,
        min_num_players=seats.low if isinstance(seats, Number) else default.players,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={
            **parameters_of(default),
            "number": BY_CHANCE,
            "totals": NO_TOTALS,
        },
    )
    # OpenSpiel drops what it is given after Python has shut down. A class outlives that, since it
    # refers to itself; a function would be freed then, and crash.
    members = {"_game_class": game_class, "_type": game_type, "__module__": __name__}
    pyspiel.register_game(game_type, type(f"Spiel{game_class.__name__}", (SpielGame,), members))


def restore_game(name: str, params: dict[str, Any]) -> Any:
    """Pickles name this function, so that loading one registers the games."""
    return pyspiel.load_game(name, params)


for _game_class in GAMES.values():
    register(_game_class)
guard_native_bots()
give_stable_names()
