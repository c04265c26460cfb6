"""What all games have in common."""

import copy
import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self, SupportsIndex, cast, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import MAX_TOTAL, Seed
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.public_state import PublicState
from cardcore._bindings.state import State, replayed, shuffled
from cardcore._bindings.view import View, shape_of_tensor
from cardcore._games.constraints import Where, count_deals, sample_hands
from cardcore._games.options import Option, Value
from cardcore._games.positions import storing
from cardcore._games.positions.reader import PositionReader, Setup
from cardcore._games.view_input import Moves, build_view, reduce_view
from cardcore._games.view_output import view_fields
from cardcore._notation.vocabulary import Cards, Vocabulary
from cardcore._wording.describe import describe_state, describe_view, trick_lines
from cardcore._wording.refusals import explain_refusal
from cardcore.errors import OptionError, quote

RECORD_FORMAT = 1
# For a deal that starts from a position, which a reader of format 1 would take for a whole one.
POSITION_FORMAT = 2
FOLLOW_SUIT = "Follow suit if you can; the highest card of the suit led takes the trick."


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Game(Vocabulary):
    """A game and its options: an immutable, hashable and picklable value.

    This is the base of `Hearts`, `JinxHearts`, `Quinto` and `FourAFour`.
    """

    __slots__ = ()

    name: ClassVar[str]
    title: ClassVar[str]
    _folder: ClassVar[str]  # of its compiled parts, in src/cardcore/games
    _deck_family: ClassVar[str] = "standard"
    _position_reader: ClassVar[type[PositionReader] | None] = None
    _has_tricks: ClassVar[bool] = True
    _tricks_score: ClassVar[bool] = False
    _target_cuts_play_short: ClassVar[bool] = False
    _presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {}
    _options: ClassVar[Mapping[str, Option]] = {}
    # Release 0.2 refuses a file that names one of these, so they are stored only when they are set.
    _newer_options: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        declared = {name: item for name, item in vars(cls).items() if isinstance(item, Option)}
        cls._options = {**cls._options, **declared}
        cls.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
                for name, option in cls._options.items()
            ]
        )

    def __init__(self, /, **options: object) -> None:
        if not hasattr(self, "_folder"):
            raise TypeError("Game is only a base class: make a game such as cardcore.Hearts()")
        for name in options:
            if name not in self._options:
                raise self._unknown_option(name)
        known = self._options.values()
        values = tuple(option.checked(options.get(option.name, option.default)) for option in known)
        checked = dict(zip(self._options, values, strict=True))
        codes = {option.name: option.code(checked[option.name]) for option in known}
        codes |= self._table_codes(checked)
        self._configure(self._folder, tuple(codes.values()), values, self._deck_family)

    @classmethod
    def preset(cls, /, name: str, **options: object) -> Self:
        """Return the game with a named set of options. Keywords change single options of it."""
        chosen = cls._presets.get(name.strip().lower()) if isinstance(name, str) else None
        if chosen is None:
            known = f"its presets are {', '.join(cls._presets)}" if cls._presets else "it has none"
            raise OptionError(f"{cls.title} has no preset {quote(name)}: {known}")
        return cls(**{**chosen, **options})

    @property
    def options(self) -> dict[str, Value]:
        """Every option and its value, as a new dict."""
        return {name: getattr(self, name) for name in self._options}

    def replace(self, /, **options: object) -> Self:
        """Return a game like this one but for the given options."""
        options = {**self.options, **options}
        _, *takes = inspect.signature(type(self).__init__).parameters.values()
        named = (one.name for one in takes if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL))
        if options.keys() >= set(named):
            taken = dict(options)
            while True:
                try:
                    game = type(self)(**taken)
                    break
                except TypeError as error:
                    # Python's own error names an option that a subclass fixes or does not take.
                    fixed = re.search(r"\(\) got .* argument '(\w+)'", str(error))
                    if fixed is None or fixed[1] not in taken:
                        raise
                    del taken[fixed[1]]
            if taken == options:
                return game
        return cast(Self, copy.copy(_Changed(self, options)))

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        raise NotImplementedError

    @property
    def min_return(self) -> float:
        """A lower bound on a seat's return from one deal."""
        return self._return_bounds()[0]

    @property
    def max_return(self) -> float:
        """An upper bound on a seat's return from one deal."""
        return self._return_bounds()[1]

    @property
    def observation_shape(self) -> tuple[int]:
        """The shape of `View.tensor()`."""
        return shape_of_tensor(self)

    def deal(
        self,
        seed: Seed | None = None,
        number: SupportsIndex = 0,
        totals: Sequence[SupportsIndex] | None = None,
    ) -> State:
        """Shuffle and deal. The hands depend on `(seed, number)` alone, in every release.

        `number` counts the deals of a match from 0, and `totals` are the scores before this one.
        """
        return shuffled(self, seed, number, totals)

    def from_hands(
        self,
        hands: Iterable[Cards],
        number: SupportsIndex = 0,
        totals: Sequence[SupportsIndex] | None = None,
    ) -> State:
        """Start a deal with these hands as dealt, one for each seat. Other cards lie face down.

        `hands` may also be a deal in PBN, such as "N:AK32..QJT98.7654 ...", with North as seat 0.
        """
        return replayed(self, hands, number, totals, ())

    def sample_hands(
        self,
        n: SupportsIndex,
        seed: Seed | None = None,
        *,
        where: Where = (),
        number: SupportsIndex = 0,
    ) -> NDArray[np.int64]:
        """Return the masks of n deals, uniform among those that fit: shape (n, players + 1).

        `where` is a list of (pile, cards, count). `pile` is a seat, or `players` for the face-down
        cards. `cards` may be a suit's letter. `count`, an int or a range, is how many of those
        cards the pile is dealt. Raises `ValueError` if no deal fits.
        """
        return sample_hands(self, n, seed, where, number)

    def count_deals(self, where: Where = (), *, number: SupportsIndex = 0) -> int:
        """Return exactly how many deals fit the constraints, which are those of `sample_hands`."""
        return count_deals(self, where, number)

    def from_position(
        self,
        hands: Iterable[Cards],
        player: SupportsIndex,
        *,
        number: SupportsIndex | None = None,
        totals: Sequence[SupportsIndex] | None = None,
        **earlier: object,
    ) -> State:
        """Start from the cards that the seats still hold, with `player` to play.

        Keywords give what earlier play decided, and may be left out where the rest tells it:

        - trick games: `trick`, `taken` (each seat's scoring cards) or `points`, `tricks_won` and
          `face_down`. Hearts adds `jack_taker` and `hearts_broken`, Jinx Hearts `first_winner`, and
          Quinto `trick_value`, `doubler` and `redoubler`
        - 4A4: `to_beat`, `last_player`, `has_played` and `phase`

        The state's history starts here. An impossible position raises a `ValueError` saying why.
        """
        return self._reader()(self, hands, player, number, totals).state(earlier)

    def from_view(
        self,
        seat: SupportsIndex,
        dealt: Cards,
        moves: Moves = (),
        *,
        passed: Cards = (),
        received: Cards = (),
        leader: SupportsIndex | None = None,
        sizes: Sequence[SupportsIndex] | None = None,
        number: SupportsIndex = 0,
        totals: Sequence[SupportsIndex] | None = None,
    ) -> View:
        """Make a view from what a seat at a real table knows, while it picks or after the pass.

        `moves` are the (seat, move) pairs that `View.history()` would give. `leader`, who leads
        first, is needed only before that lead, and `sizes`, of the hands as dealt, only if 4A4's
        14s are not after the dealer. If no world fits, the `ValueError` names the first move that
        cannot be. In 4A4, `dealt` needs no suits.
        """
        return build_view(
            self,
            self.max_length,
            seat,
            dealt,
            moves,
            passed,
            received,
            leader,
            sizes,
            number,
            totals,
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return (self.name, self._values) == (other.name, other._values)

    def __hash__(self) -> int:
        return hash((self.name, self._values))

    def __repr__(self) -> str:
        changed = (f"{name}={value!r}" for name, value in self._changed_options().items())
        return f"{type(self).__name__}({', '.join(changed)})"

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The sides, each as a tuple of its seats. A seat that plays for itself is a side."""
        return tuple(tuple(range(side, self.players, self._sides)) for side in range(self._sides))

    def _least_total_to_stop(self) -> int:
        """From this total on, the target may cut a deal short."""
        return MAX_TOTAL + 1

    def __reduce__(self) -> tuple[Any, ...]:
        has_own_init = type(self).__init__ is not Game.__init__
        restore = restore_subclass if has_own_init else restore_game
        return restore, (type(self), self._changed_options()), self.__getstate__()

    @classmethod
    def _unknown_option(cls, name: object) -> OptionError:
        known = ", ".join(cls._options)
        return OptionError(f"{cls.title} has no option {quote(name)}: its options are {known}")

    def _changed_options(self) -> dict[str, Value]:
        options = self.options
        return {
            name: options[name]
            for name, option in self._options.items()
            if options[name] != option.default
        }

    def _stored_options(self) -> dict[str, Value]:
        """The options for a file that lists them in full."""
        options = self.options
        for name in self._newer_options:
            if options[name] == self._options[name].default:
                del options[name]
        return options

    def _deck_lines(self) -> list[str]:
        """A sentence that tells a deck which is not the full one, in the shorter way."""
        deck = self.cards(self._deck_mask)
        absent = self.cards(2**self.num_cards - 1) - deck
        if len(absent) >= len(deck):
            return [f"The deck is {deck}."]
        return [f"The deck has no {absent}."] if absent else []

    def _reader(self) -> type[PositionReader]:
        if self._position_reader is None:
            raise NotImplementedError(f"{self.title} cannot start from a position")
        return self._position_reader

    def _moves_seen(self, view: View) -> list[tuple[int, int]]:
        """The view's history, after any moves that were on the table of its position."""
        if view._setup is None:
            return view.history()
        return self._reader().moves_on_table(self, Setup(*view._setup)) + view.history()

    # What each game may do in its own way.

    @classmethod
    def _table_codes(cls, options: Mapping[str, Any]) -> dict[str, int]:
        """The codes that depend on other options. Raise `OptionError` for an unplayable table."""
        return {}

    def _return_bounds(self) -> tuple[float, float]:
        raise NotImplementedError

    def _check_totals(self, totals: Sequence[int]) -> None:
        """Raise `ValueError` for totals that no match can have."""

    def _cut_for_seats(self, seed: int) -> Sequence[tuple[int, int]]:
        """The card that each person draws and the seat that it gives, where a table cuts."""
        return ()

    def _rules_summary(self) -> list[str]:
        """The rules of a deal in a few sentences."""
        return [FOLLOW_SUIT, f"Points are {'good' if self.score_sign > 0 else 'bad'}."]

    def _points_in(self, cards: CardSet) -> int:
        """What the cards of one trick score. After the last, the scores hold more than that."""
        return 0

    def _taker_of_face_down(self, end: State, trick_winners: Sequence[int]) -> int | None:
        return None

    def _spell_hand(self, hand: CardSet) -> str:
        return str(hand)

    def _table_lines(self, table: PublicState) -> list[str]:
        return trick_lines(table)

    # The wording that the compiled State and View ask their game for.

    def _describe_state(self, state: State) -> str:
        return describe_state(state)

    def _describe_view(self, view: View) -> str:
        return describe_view(view)

    def _draw(self, table: State | View) -> str:
        from cardcore._pictures import draw  # most programs draw nothing

        return draw(table)

    def _reduce_view(self, view: View, picks_made: int, leader: int) -> tuple[Any, ...]:
        return storing.reduce_view(view) if view._setup else reduce_view(view, picks_made, leader)

    def _reduce_position(self, state: State) -> tuple[Any, ...]:
        return storing.reduce_state(self._reader(), state)

    def _record_of_view(self, view: View, picks_made: int, leader: int) -> dict[str, Any]:
        version = POSITION_FORMAT if view._setup else RECORD_FORMAT
        return {"format": version, **view_fields(view, picks_made, leader)}

    def _explain_refusal(self, rule: int, state: State, move: int) -> str:
        return explain_refusal(rule, state, move)

    def _record_of(self, state: State) -> dict[str, Any]:
        names = self._move_names
        record = {
            "format": RECORD_FORMAT,
            "game": self.name,
            "rules": self._changed_options(),
            "number": state.number,
            "totals": list(state.totals),
            "hands": [str(hand) for hand in state.dealt_hands],
            "moves": [names[move] for _, move in state.history()],
        }
        if state._setup:
            record |= {
                "format": POSITION_FORMAT,
                "position": storing.facts_of(self._reader(), state),
            }
        if state.is_over:
            record["scores"] = list(state.scores())
        return record


def check_hands(cards: int, players: int, hand_size: int, picks: int) -> None:
    """Raise `OptionError` unless a deck of so many cards gives hands that can pass `picks`."""
    if cards < players:
        raise OptionError(f"deck must have a card for each of {players} seats, but has {cards}")
    if hand_size > cards // players:
        raise OptionError(
            f"hand_size can be at most {cards // players} with {cards} cards and {players} seats, "
            f"not {hand_size}"
        )
    if hand_size <= picks:
        raise OptionError(
            f"the pass needs hands of {picks + 1} cards or more, and these have {hand_size}: "
            "give passing=False"
        )


def check_game(game: object) -> None:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a game such as cardcore.Hearts(), not {quote(game)}")


class _Changed(NamedTuple):
    """A copy of this is the game with other options, and with the attributes that it has now."""

    game: Game
    options: Mapping[str, object]

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_subclass, (type(self.game), self.options), self.game.__getstate__()


def _checked_class(cls: type[Game]) -> type[Game]:
    if not (isinstance(cls, type) and issubclass(cls, Game)):
        raise TypeError(f"{quote(cls)} is no game")
    return cls


def restore_game(cls: type[Game], options: dict[str, Value]) -> Game:
    """Pickles name this function."""
    return _checked_class(cls)(**options)


def restore_subclass(cls: type[Game], options: Mapping[str, object]) -> Game:
    """Skip the class's own `__init__`, which may take anything. Pickles name this function."""
    game = Game.__new__(_checked_class(cls))
    Game.__init__(game, **options)
    return game
