"""What the readers of all games' positions share."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from cardcore._basics.arguments import is_list
from cardcore._bindings.arguments import read_int
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.state import State, set_up, shuffled
from cardcore._notation.hands import read_hands_left
from cardcore._notation.vocabulary import Vocabulary
from cardcore.errors import NotationError, quote

NOBODY = -1
# Keywords of `from_position`, as plain data for JSON.
Facts = dict[str, Any]


class Setup(NamedTuple):
    """The members of `Setup` in base/deck.pxd."""

    gone: int
    leader: int
    trick: Sequence[int]
    won: Sequence[int]
    points: Sequence[int]
    details: Sequence[int]


class PositionReader:
    """One call of `from_position`. The keywords of a subclass's `read` are those that it takes."""

    read: Callable[..., State]

    def __init__(
        self, game: Vocabulary, hands: object, player: object, number: object, totals: object
    ) -> None:
        self.game = game
        self.seats = range(game.players)
        self.deck = game.cards(game._deck_mask)
        masks = read_hands_left(hands, game._deck, game._deck_mask, game.players)
        self.hands = [game.cards(mask) for mask in masks]
        self.player = self.seat(player, "player")
        self.has_number = number is not None
        # Only to check the number and the totals, and to tell what follows from them.
        self.usual_deal = shuffled(game, 0, number if self.has_number else 0, totals)
        self.number = self.usual_deal.number
        self.totals = self.usual_deal.totals
        self.in_no_hand = self.deck - game.cards(sum(masks))

    def state(self, keywords: Mapping[str, object]) -> State:
        """A keyword that is None counts as left out."""
        given = {name: value for name, value in keywords.items() if value is not None}
        known = _keywords_of(type(self).__mro__)
        for name in given:
            if name not in known:
                raise TypeError(
                    f"a position of this game has no {quote(name)}: it has {', '.join(known)}"
                )
        return self.read(**given)

    @classmethod
    def facts(cls, start: State, setup: Setup) -> Facts:
        """The keywords that make this state again."""
        raise NotImplementedError

    @classmethod
    def moves_on_table(cls, game: Vocabulary, setup: Setup) -> list[tuple[int, int]]:
        """The (seat, move) pairs from before the position that it still shows."""
        raise NotImplementedError

    def start(self, setup: Setup, hands: Iterable[CardSet]) -> State:
        return set_up(self.game, list(map(int, hands)), self.number, self.totals, setup)

    def seat(self, seat: object, name: str) -> int:
        return read_int(seat, name, 0, self.game.players - 1)

    def cards(self, cards: Any, name: str) -> CardSet:
        try:
            found = self.game.cards(cards)
        except (NotationError, TypeError) as error:
            kind = NotationError if isinstance(error, NotationError) else TypeError
            raise kind(f"{name}: {error}") from None
        if absent := found - self.deck:
            raise ValueError(f"{name}: this game's deck has no {absent}")
        return found

    def by_seat(self, items: object, name: str, absent: object) -> list[Any]:
        """Read a list with an item for each seat, or a dict that may leave seats out."""
        players = self.game.players
        if isinstance(items, Mapping):
            found = {self.seat(seat, f"a seat in {name}"): item for seat, item in items.items()}
            return [found.get(seat, absent) for seat in self.seats]
        if not is_list(items):
            raise TypeError(f"{name} must be a list or a dict by seat, not {type(items).__name__}")
        given = list(islice(items, players + 1))
        if len(given) != players:
            count = "more" if len(given) > players else len(given)
            raise ValueError(f"{name} must have an entry for each of {players} seats, not {count}")
        return given

    def counts(self, counts: object, name: str) -> list[int]:
        given = self.by_seat(counts, name, absent=0)
        return [read_int(count, f"{name}[{seat}]", 0, 255) for seat, count in enumerate(given)]


@cache
def _keywords_of(classes: tuple[type, ...]) -> list[str]:
    """A `read` that has `**more` hands those on to the `read` of its base."""
    methods = [vars(cls)["read"] for cls in reversed(classes) if "read" in vars(cls)]
    parameters = (item for read in methods for item in inspect.signature(read).parameters.values())
    return [item.name for item in parameters if item.kind is item.KEYWORD_ONLY]
