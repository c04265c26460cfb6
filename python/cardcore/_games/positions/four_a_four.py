"""Positions of 4A4. games/four_a_four/setup.pxd says how a fork or a hook is set up."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from cardcore._bindings.state import State, replayed
from cardcore._games.positions.reader import NOBODY, Facts, PositionReader, Setup
from cardcore._notation.combinations import RANKS, rank_of
from cardcore._notation.vocabulary import Vocabulary
from cardcore.errors import quote
from cardcore.phase import Phase

_SHORT_HAND = 13
_NOTHING = 0
_PHASES = (Phase.PLAY, Phase.FORK, Phase.HOOK)


def _details(setup: Setup) -> tuple[int, int, int, Phase]:
    to_beat, last_player, played, phase = setup.details
    # The details are signed bytes, and the last moves have higher ids.
    return to_beat % 256, last_player, played, list(Phase)[phase]


class FourAFourReader(PositionReader):
    game: Any  # a FourAFour, whose module imports this one

    def read(
        self,
        *,
        to_beat: object = None,
        last_player: object = None,
        has_played: object = None,
        phase: object = Phase.PLAY,
        face_down: object = "",
    ) -> State:
        if cards := self.cards(face_down, "face_down"):
            raise ValueError(f"face_down must have 0 cards, not {len(cards)}")
        if not isinstance(phase, str) or phase not in _PHASES:
            raise ValueError(f"phase must be play, fork or hook, not {quote(phase)}")
        self.phase = Phase(phase)
        self._check_sizes()
        self.ranks = self._read_to_beat(to_beat)
        self.last = self._read_last_player(last_player)
        played = self._read_has_played(has_played)
        if not self.in_no_hand:
            state = replayed(self.game, self.hands, self.number, self.totals, ())
            if state.player != self.player:
                raise ValueError(f"seat {state.player} has 3H, so it leads, not seat {self.player}")
            return state
        move = self.game.parse_move("".join(self.ranks)) if self.ranks else _NOTHING
        details = (
            move,
            self.last,
            sum(flag << seat for seat, flag in enumerate(played)),
            list(Phase).index(self.phase),
        )
        mover = self.player if self.phase == Phase.PLAY else (self.last + 1) % len(self.seats)
        zeros = [0 for _ in self.seats]
        state = self.start(
            Setup(int(self.in_no_hand), mover, (), zeros, zeros, details), self.hands
        )
        if state.player != self.player:
            raise ValueError(
                f"seat {self.player} cannot {self.phase} {self.ranks[0]}, "
                f"and it is seat {state.player} that moves next"
            )
        return state

    @classmethod
    def facts(cls, start: State, setup: Setup) -> Facts:
        to_beat, last_player, played, phase = _details(setup)
        facts: Facts = {"has_played": [bool(played >> seat & 1) for seat in range(4)]}
        if to_beat != _NOTHING:
            facts |= {"to_beat": start.game.move_name(to_beat), "last_player": last_player}
        if phase != Phase.PLAY:
            facts["phase"] = phase.value
        return facts

    @classmethod
    def moves_on_table(cls, game: Vocabulary, setup: Setup) -> list[tuple[int, int]]:
        to_beat, last_player, _, phase = _details(setup)
        if phase == Phase.HOOK:
            return [(NOBODY, to_beat), (last_player, game.parse_move("fork"))]
        return [] if to_beat == _NOTHING else [(last_player, to_beat)]

    def _check_sizes(self) -> None:
        sizes = [len(hand) for hand in self.hands]
        if 0 in sizes:
            raise ValueError(f"the deal is over: seat {sizes.index(0)} has no cards")
        if max(sizes) > _SHORT_HAND + 1 or sizes.count(_SHORT_HAND + 1) > 2:
            raise ValueError(f"the hands have {sizes} cards, but two are dealt 14 and two 13")

    def _read_to_beat(self, to_beat: object) -> list[str]:
        """The rank of each of its cards."""
        name = "" if to_beat is None else self.game.move_name(to_beat)
        if name in ("pass", "fork", "hook"):
            raise ValueError(f"to_beat must be a combination, not {name}")
        ranks: list[str] = re.findall("[BR]J|.", name)
        if self.phase != Phase.PLAY:
            if not self.game.forks:
                raise ValueError(f"phase cannot be {self.phase}: this game has no forks")
            if name not in RANKS[:-2]:
                raise ValueError(f"to_beat must be the single to {self.phase}, and no joker")
        needed = Counter(ranks * (3 if self.phase == Phase.HOOK else 1))
        if lacking := needed - Counter(map(rank_of, self.in_no_hand.names())):
            what = "forked" if self.phase == Phase.HOOK else "played"
            raise ValueError(
                f"{name} cannot have been {what}: the hands hold too many of {' '.join(lacking)}"
            )
        return ranks

    def _read_last_player(self, given: object) -> int:
        if not self.ranks:
            if given is not None:
                raise ValueError("last_player needs to_beat, the move that it made")
            return NOBODY
        if given is None:
            if self.phase != Phase.PLAY:
                raise ValueError(
                    f"last_player is needed, since a seat may {self.phase} out of turn"
                )
            return (self.player - 1) % len(self.seats)
        last = self.seat(given, "last_player")
        if last == self.player and self.phase != Phase.HOOK:
            raise ValueError(f"seat {last} does not answer its own move: leave out to_beat to lead")
        return last

    def _read_has_played(self, given: object) -> tuple[bool, ...]:
        """A seat with 13 cards has played one if it was dealt 14."""
        ways = list(self._ways_to_have_played())
        if given is not None:
            flags = self.by_seat(given, "has_played", absent=False)
            if not all(isinstance(flag, bool | np.bool_) for flag in flags):
                raise TypeError(f"has_played must hold True or False, not {quote(flags)}")
            ways = [way for way in ways if [count > 0 for count in way] == flags]
            if not ways:
                raise ValueError(f"has_played cannot be {flags} with hands of these sizes")
        fitting = [way for way in ways if self._fault_in(way) is None]
        if not fitting:
            raise ValueError(self._fault_in(max(ways, key=lambda way: way[self.last])))
        if (usual := self._cards_played(self.usual_deal.hand_sizes)) in fitting:
            fitting = [usual]
        found = {tuple(count > 0 for count in way) for way in fitting}
        if len(found) > 1:
            raise ValueError(
                f"has_played is needed: the 14s did not go after the dealer of deal {self.number}, "
                "so a seat with 13 cards may or may not have played"
            )
        return found.pop()

    def _cards_played(self, dealt: tuple[int, ...]) -> list[int]:
        return [size - len(hand) for size, hand in zip(dealt, self.hands, strict=True)]

    def _ways_to_have_played(self) -> Iterator[list[int]]:
        for long in combinations(self.seats, 2):
            counts = self._cards_played(tuple(_SHORT_HAND + (seat in long) for seat in self.seats))
            if min(counts) >= 0:
                yield counts

    def _fault_in(self, played: list[int]) -> str | None:
        """Why the seats cannot have played so many cards each."""
        if self.phase == Phase.HOOK:
            if played[self.last] < 2 or sum(played) == played[self.last]:
                return (
                    f"too few cards are gone for seat {self.last} to have forked another's single"
                )
        elif self.ranks and played[self.last] < len(self.ranks):
            return f"seat {self.last} holds too many cards to have played {''.join(self.ranks)}"
        if not any(played):
            return None
        if not self.ranks and not played[self.player]:
            return f"seat {self.player} has played no card, so it cannot have won the lead"
        for seat, hand in enumerate(self.hands):
            if "3H" in hand and not played[seat]:
                return f"seat {seat} has 3H, so it led first, but has played no card"
        return None
