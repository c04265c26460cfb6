"""An OpenSpiel state: chance nodes that deal, and then a cardcore state."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pyspiel

from cardcore._bindings.arguments import read_int
from cardcore._bindings.state import State
from cardcore.errors import IllegalMove, quote

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """One deal. Chance picks its number, unless the game fixes that, and then deals card by card.

    OpenSpiel clones and serialises a state by its attributes, so their names and meanings are
    fixed, and the game is not among them.
    """

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._number: int | None = game.number
        self._cards = b""  # in the order dealt, round the table from the dealer's left
        self._deal: State | None = None

    @property
    def deal(self) -> State | None:
        """A copy of the `cardcore.State` in play, or None until all cards are dealt."""
        return None if self._deal is None else self._deal.clone()

    def current_player(self) -> int:
        """Return the seat to move, or OpenSpiel's id for chance or for the end."""
        if self._deal is None:
            return _CHANCE
        seat = self._deal.player
        return _TERMINAL if seat is None else seat

    def is_terminal(self) -> bool:
        """Return whether the deal is over."""
        return self._deal is not None and self._deal.is_over

    def returns(self) -> list[float]:
        """Return what `cardcore.State.returns` does."""
        return [0.0] * self.num_players() if self._deal is None else list(self._deal.returns())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Return the deal numbers, or the cards that are left, each with its chance."""
        if self._deal is not None:
            raise ValueError("this is no chance node: all cards are dealt")
        outcomes = self._outcomes()
        return [(outcome, 1 / len(outcomes)) for outcome in outcomes]

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "SpielState":
        """Return a state drawn exactly uniformly from the worlds that a seat cannot tell apart.

        Its history is whole and legal. `probability_sampler` gives floats in [0, 1).
        """
        seat = read_int(player_id, "player_id", 0, self.num_players() - 1)
        game = self.get_game()
        high, low = (int(probability_sampler() * 2**32) % 2**32 for _ in range(2))
        rng = random.Random(high << 32 | low)
        if self._deal is None:
            own = self._dealt_to(seat)
            unseen = [card for card in game.deck if card not in own]
            rng.shuffle(unseen)
            hands = [
                own if other == seat else [unseen.pop() for _ in self._dealt_to(other)]
                for other in range(self.num_players())
            ]
            return replay(game, self._number, hands, ())
        world = self._deal.view(seat).sample(rng.getrandbits(64))
        hands = [rng.sample(list(hand), len(hand)) for hand in world.dealt_hands]
        hands[seat] = self._dealt_to(seat)
        return replay(game, self._number, hands, (move for _, move in world.history()))

    def _outcomes(self) -> Sequence[int]:
        rules = self.get_game().rules
        if self._number is None:
            return range(rules.players)
        return [card for card in self.get_game().deck if card not in self._cards]

    def _dealt_to(self, seat: int) -> list[int]:
        if self._number is None:
            return []
        players = self.num_players()
        return list(self._cards[(seat - self._number - 1) % players :: players])

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._outcomes()) if self._deal is None else self._deal.legal_moves()

    def _apply_action(self, action: int) -> None:
        if self._deal is not None:
            self._deal.play(action)
            return
        game = self.get_game()
        rules = game.rules
        if self._number is None:
            if not 0 <= action < rules.players:
                raise IllegalMove(f"chance picks a deal number below {rules.players}, not {action}")
            self._number = action
            return
        if not 0 <= action < rules.num_cards:
            raise IllegalMove(f"there is no card {action}: the ids are 0 to {rules.num_cards - 1}")
        if action not in game.deck:
            raise IllegalMove(f"this game's deck has no {rules.card_name(action)}")
        if action in self._cards:
            raise IllegalMove(f"{rules.card_name(action)} has been dealt already")
        self._cards += bytes([action])
        if len(self._cards) == game.cards_to_deal:
            hands = [self._dealt_to(seat) for seat in range(rules.players)]
            self._deal = rules.from_hands(hands, self._number, game.totals)

    def _action_to_string(self, player: int, action: int) -> str:
        rules = self.get_game().rules
        if player != _CHANCE:
            return str(rules.move_name(action))
        return f"number {action}" if self._number is None else f"deal {rules.card_name(action)}"

    def _describe_dealing(self, seats: Iterable[int]) -> str:
        """The table before all cards are out, with the hands of these seats."""
        rules = self.get_game().rules
        if self._number is None:
            lines = [f"{rules.title}: no dealer yet"]
        else:
            lines = [f"{rules.title}, deal {self._number}: {len(self._cards)} dealt"]
        lines += [f"seat {seat}: {rules.cards(self._dealt_to(seat)) or '-'}" for seat in seats]
        return "\n".join(lines)

    def __str__(self) -> str:
        if self._deal is None:
            return self._describe_dealing(range(self.num_players()))
        return str(self._deal)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_state, (self.get_game(), self.history())


def replay(
    game: Any, number: int | None, hands: Sequence[Sequence[int]], moves: Iterable[int]
) -> SpielState:
    """Deal these hands, each in its order, and make these moves."""
    if number is None:
        return SpielState(game)
    actions = [number] if game.number is None else []
    for index in range(sum(map(len, hands))):
        actions.append(hands[(number + 1 + index) % len(hands)][index // len(hands)])
    return restore_state(game, [*actions, *moves])


def restore_state(game: Any, actions: Iterable[int]) -> SpielState:
    """Apply these actions to a new state, checking each. Pickles name this function."""
    state = game.new_initial_state() if isinstance(game, pyspiel.Game) else None
    if not isinstance(state, SpielState):
        raise TypeError(f"{quote(game)} is none of cardcore's OpenSpiel games")
    for action in actions:
        state.apply_action(action)
    return state
