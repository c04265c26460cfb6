"""4A4. A hand is a count of ranks."""

from collections import Counter
from typing import NamedTuple

RANKS = [*"456789TJQKA23", "BJ", "RJ"]
PLAIN = ("single", "pair", "dragon")
# What each kind beats, whatever the ranks.
BEATS = {
    "double dragon": ("dragon",),
    "small bomb": PLAIN,
    "big bomb": (*PLAIN, "double dragon", "small bomb"),
    "jokers": (*PLAIN, "double dragon", "small bomb", "big bomb"),
    "rocket": (*PLAIN, "double dragon", "small bomb", "big bomb", "jokers"),
}


class Combination(NamedTuple):
    kind: str
    ranks: list

    def beats(self, other):
        if self.kind != other.kind:
            return other.kind in BEATS.get(self.kind, ())
        is_higher = RANKS.index(self.ranks[0]) > RANKS.index(other.ranks[0])
        return is_higher and len(self.ranks) == len(other.ranks)

    def is_in(self, hand):
        return all(hand[rank] >= self.ranks.count(rank) for rank in self.ranks)


def combinations():
    for copies, kind in enumerate(("single", "pair", "small bomb", "big bomb"), start=1):
        yield from (Combination(kind, [rank] * copies) for rank in RANKS)
    for low in range(11):
        for end in range(low + 3, 12):
            yield Combination("dragon", RANKS[low:end])
            yield Combination("double dragon", [rank for rank in RANKS[low:end] for _ in "12"])
    yield Combination("jokers", ["BJ", "RJ"])
    yield Combination("rocket", ["A", "4", "4"])


BY_NAME = {"".join(combination.ranks): combination for combination in combinations()}


def four_a_four(rules, cards, face_down, number, totals):
    hands = [Counter(card if card in RANKS else card[0] for card in hand) for hand in cards]

    def ask(call, rank, copies, other_than):
        """Returns the seat that forked or hooked, if one did."""
        for seat, hand in enumerate(hands):
            can = seat != other_than and hand[rank] >= copies and all(hands)
            if can and (yield seat, [call, "pass"]) == call:
                hands[seat] -= Counter([rank] * copies)
                return seat
        return None

    seat = next(seat for seat, hand in enumerate(cards) if "3H" in hand)
    to_beat, passes = None, 0
    while all(hands):
        names = [
            name
            for name, combination in BY_NAME.items()
            if combination.is_in(hands[seat]) and (not to_beat or combination.beats(to_beat))
        ]
        name = yield seat, [*names, "pass"] if to_beat else names
        if name == "pass":
            passes += 1
            to_beat = None if passes == 3 else to_beat
        else:
            to_beat, passes = BY_NAME[name], 0
            hands[seat] -= Counter(to_beat.ranks)
        if rules.forks and name in RANKS:
            forker = yield from ask("fork", name, 2, other_than=seat)
            if forker is not None:
                hooker = yield from ask("hook", name, 1, other_than=forker)
                seat, to_beat = forker if hooker is None else hooker, None
                continue
        seat = (seat + 1) % 4

    penalties = [
        hand.total()
        * (2 if BY_NAME["A44"].is_in(hand) or BY_NAME["BJRJ"].is_in(hand) else 1)
        * (2 if hand.total() == len(dealt) else 1)
        for hand, dealt in zip(hands, cards, strict=True)
    ]
    if rules.settlement == "all":
        return [sum(penalties) - 4 * penalty for penalty in penalties]
    return [-penalty or sum(penalties) for penalty in penalties]
