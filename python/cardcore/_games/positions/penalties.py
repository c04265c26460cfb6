"""Positions of games in which each heart counts 1, and one card, the menace, counts more."""

from collections.abc import Iterator

from cardcore._bindings.cardset import CardSet
from cardcore._games.positions.tricks import TrickReader


class PenaltyReader(TrickReader):
    """Shares out the points and the tricks."""

    def sole_winner(self) -> int | None:
        """The seat that has won all finished tricks, if one is known to."""
        return self.leader if self.won and self.won[self.leader] == self.finished else None

    def share_points(self, points: list[int] | None, menace: str, worth: int) -> list[int]:
        game = self.game
        self._menace = game.cards(menace) & self.in_finished_tricks
        self._worth = worth
        hearts = game.cards([name for name in self.in_finished_tricks.names() if name[-1] == "H"])
        scoring = hearts | self._menace

        def value(cards: CardSet) -> int:
            return len(cards & hearts) + worth * len(cards & self._menace)

        if points is not None:
            if sum(points) != value(scoring):
                raise ValueError(
                    f"points must add up to {value(scoring)}, for the cards that are gone "
                    f"({scoring or 'none that score'}), not to {sum(points)}"
                )
            if self._menace and max(points) < worth:
                raise ValueError(f"{menace} is gone, so some seat must have {worth} points or more")
            return points
        if self.sole_winner() is not None:
            return self.all_to(self.leader, value(scoring))
        taken = self.taken or [game.cards() for _ in self.seats]
        if unclaimed := scoring - game.cards(sum(map(int, taken))):
            raise ValueError(
                f"who took {unclaimed}? Give each seat's cards in taken, or its points"
            )
        return [value(cards) for cards in taken]

    def share_tricks(
        self, points: list[int], more_cards: list[int], at_least: list[int], none_matters: bool
    ) -> list[int]:
        """Check the tricks won. If they were left out, give each seat the fewest that it can have,
        and the leader the rest.

        Each seat has taken `more_cards` besides those for its points, and won `at_least` so many
        tricks. `none_matters` says that it bears on the scores whether a seat has any.
        """
        ways = [
            [
                max(self.tricks_for(cards[seat]), at_least[seat], self._leads_again(seat))
                for seat in self.seats
            ]
            for cards in self._cards_taken(points, more_cards)
        ]
        if (won := self.won) is not None:
            self.check_room(min(ways, key=lambda way: any(map(int.__gt__, way, won))), won)
            return won
        least = min(ways, key=sum)
        spare = self.finished - sum(least)
        if spare < 0:
            raise ValueError(
                f"what the seats have taken needs {sum(least)} tricks, "
                f"but only {self.finished} are finished"
            )
        if none_matters and spare and not all(least):
            raise ValueError("tricks_won is needed, since taking no trick scores")
        least[self.leader] += spare
        return least

    def _leads_again(self, seat: int) -> bool:
        return self.finished > 0 and seat == self.leader

    def _cards_taken(self, points: list[int], more_cards: list[int]) -> Iterator[list[int]]:
        """How many cards each seat has taken at least, for each seat that can have the menace."""
        known = [len(cards) for cards in self.taken] if self.taken else [0 for _ in self.seats]
        holders = [seat for seat in self.seats if points[seat] >= self._worth]
        for holder in holders if self._menace else [None]:
            yield [
                max(
                    known[seat],
                    points[seat] + more_cards[seat] - (self._worth - 1) * (seat == holder),
                )
                for seat in self.seats
            ]
