"""Positions of trick games: the trick in play, the face-down cards and the tricks won."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, ClassVar

from cardcore._basics.arguments import is_list
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.state import State, replayed
from cardcore._games.positions.reader import Facts, PositionReader, Setup
from cardcore._notation.decks import words
from cardcore._notation.vocabulary import Vocabulary
from cardcore.errors import IllegalMove, NotationError, quote
from cardcore.phase import Phase


class TrickReader(PositionReader):
    """A game adds `settle`, and any keywords of its own in a `read` that calls this one."""

    # How many seats after the dealer the first leader sits, unless a card decides that.
    first_leader_place: ClassVar[int | None] = None

    def read(
        self,
        *,
        trick: object = (),
        taken: object = None,
        points: object = None,
        tricks_won: object = None,
        face_down: object = None,
    ) -> State:
        self.trick = self._read_trick(trick)
        self.leader = self._seat_in_trick(0, len(self.trick))
        self.finished = self._count_finished()
        gone = self.in_no_hand - self._read_face_down(face_down)
        self.in_finished_tricks = gone - self.game.cards(self.trick)
        self.won = self._read_won(tricks_won)
        if taken is not None and points is not None:
            raise ValueError("give either taken or points, since each follows from the other")
        self.taken = None if taken is None else self._read_taken(taken)
        if not self.finished:
            self.check_first_leader()
        won, scored, details = self.settle(
            None if points is None else self.counts(points, "points")
        )
        setup = Setup(int(gone), self.leader, self.trick, won, scored, details)
        self._check_trick(setup)
        if not gone:
            ordinary = replayed(self.game, self.hands, self.number, self.totals, ())
            if ordinary.phase == Phase.PLAY:
                return ordinary
        return self.start(setup, self.hands)

    def settle(self, points: list[int] | None) -> tuple[list[int], list[int], list[int]]:
        """Check and complete the tricks won, the points and the game's details of a `Setup`."""
        raise NotImplementedError

    @classmethod
    def facts(cls, start: State, setup: Setup) -> Facts:
        facts: Facts = {"tricks_won": list(setup.won), "points": list(setup.points)}
        if setup.trick:
            facts["trick"] = [start.game.card_name(card) for card in setup.trick]
        if start.face_down:
            facts["face_down"] = str(start.face_down)
        return facts

    @classmethod
    def moves_on_table(cls, game: Vocabulary, setup: Setup) -> list[tuple[int, int]]:
        return [(seat % game.players, card) for seat, card in enumerate(setup.trick, setup.leader)]

    def check_first_leader(self) -> None:
        if self.first_leader_place is None:
            return
        if not self.has_number:
            self.number = (self.leader - self.first_leader_place) % self.game.players
        first = (self.number + self.first_leader_place) % self.game.players
        if self.leader != first:
            raise ValueError(
                f"seat {first} leads the first trick of deal {self.number}, not seat {self.leader}"
            )

    def hands_before_trick(self) -> list[CardSet]:
        hands = list(self.hands)
        for index, card in enumerate(self.trick):
            hands[self._seat_in_trick(index, len(self.trick))] |= self.game.cards([card])
        return hands

    def tricks_for(self, cards: int) -> int:
        """The fewest tricks that hold so many cards."""
        return -(-cards // self.game.players)

    def _seat_in_trick(self, index: int, size: int) -> int:
        return (self.player - size + index) % self.game.players

    def _read_trick(self, trick: object) -> list[int]:
        if not isinstance(trick, str) and (not is_list(trick) or isinstance(trick, CardSet)):
            raise TypeError(f"trick must list cards in the order played, not {quote(trick)}")
        items: list[Any] = list(
            islice(words(trick) if isinstance(trick, str) else trick, self.game.players)
        )
        if len(items) == self.game.players:
            raise ValueError(f"a trick in play has at most {self.game.players - 1} cards")
        cards: list[int] = []
        for index, item in enumerate(items):
            if isinstance(item, tuple | list) and len(item) == 2:
                seat, item = self.seat(item[0], "a seat in trick"), item[1]
                if seat != (due := self._seat_in_trick(index, len(items))):
                    raise ValueError(
                        f"with seat {self.player} to play, trick[{index}] is by seat {due}, "
                        f"not by seat {seat}"
                    )
            cards += self.cards([item], "trick")
        if len(set(cards)) < len(cards):
            raise NotationError(
                f"trick: {self.game.card_name(max(cards, key=cards.count))} is repeated"
            )
        self._check_in_no_hand(self.game.cards(cards), "the trick")
        return cards

    def _check_in_no_hand(self, cards: CardSet, place: str) -> None:
        for seat, hand in enumerate(self.hands):
            if hand & cards:
                raise ValueError(f"{hand & cards} cannot be in both {place} and seat {seat}'s hand")

    def _count_finished(self) -> int:
        size, most = len(self.hands[self.player]), self.game._hand_size
        if size == 0:
            raise ValueError(f"seat {self.player} is to play, but has no cards")
        if size > most:
            raise ValueError(f"seat {self.player} has {size} cards, but a seat is dealt {most}")
        for seat, before in enumerate(self.hands_before_trick()):
            if len(before) != size:
                has_played = before != self.hands[seat]
                raise ValueError(
                    f"seat {seat} must have {size - has_played} cards, "
                    f"not {len(self.hands[seat])}: it has {'' if has_played else 'not '}played "
                    f"to the trick, and seat {self.player}, which is to play, has {size}"
                )
        return most - size

    def _read_face_down(self, given: object) -> CardSet:
        size = self.game._face_down_size
        in_trick = self.game.cards(self.trick)
        if given is None:
            if size and self.finished:
                raise ValueError(
                    f"face_down is needed: {size} of the cards in no hand were not dealt"
                )
            return self.in_no_hand - in_trick if size else self.game.cards()
        cards = self.cards(given, "face_down")
        self._check_in_no_hand(cards, "face_down")
        if cards & in_trick:
            raise ValueError(f"{cards & in_trick} cannot be in both face_down and the trick")
        if len(cards) != size:
            raise ValueError(f"face_down must have {size} cards, not {len(cards)}")
        return cards

    def _read_won(self, given: object) -> list[int] | None:
        if given is None:
            only_one_fits = self.finished <= 1
            return self.all_to(self.leader, self.finished) if only_one_fits else None
        won = self.counts(given, "tricks_won")
        if sum(won) != self.finished:
            raise ValueError(
                f"tricks_won must add up to {self.finished} with hands of this size, "
                f"not to {sum(won)}"
            )
        if self.finished and not won[self.leader]:
            raise ValueError(
                f"seat {self.leader} leads, so it won the last trick, but has won none"
            )
        return won

    def all_to(self, taker: int, amount: int) -> list[int]:
        return [amount * (seat == taker) for seat in self.seats]

    def _read_taken(self, given: object) -> list[CardSet]:
        taken: list[CardSet] = []
        for seat, item in enumerate(self.by_seat(given, "taken", absent="")):
            cards = self.cards(item, f"taken[{seat}]")
            if not_gone := cards - self.in_finished_tricks:
                raise ValueError(
                    f"seat {seat} cannot have taken {not_gone}: no finished trick had it"
                )
            for other, others in enumerate(taken):
                if cards & others:
                    raise ValueError(f"{cards & others} taken by both seat {other} and seat {seat}")
            taken.append(cards)
        return taken

    def check_room(self, least: Sequence[int], won: Sequence[int]) -> None:
        for seat in self.seats:
            if won[seat] < least[seat]:
                raise ValueError(
                    f"seat {seat} has won {won[seat]} tricks, "
                    f"but needs {least[seat]} for what it has taken"
                )

    def _check_trick(self, setup: Setup) -> None:
        """Let the rules judge each card of the trick."""
        before = setup._replace(gone=int(self.in_finished_tricks), trick=())
        state = self.start(before, self.hands_before_trick())
        for card in self.trick:
            try:
                state.play(card)
            except IllegalMove as error:
                name = self.game.card_name(card)
                raise ValueError(
                    f"seat {state.player} cannot have played {name}: {error}"
                ) from None
