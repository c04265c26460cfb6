"""Hearts, Jinx Hearts and Quinto. `rules` has the options as attributes."""

RANKS = "23456789TJQKA"
QUINT_VALUES = {"S": 5, "C": 10, "D": 15, "H": 20}


def suit(card):
    return None if card == "BJ" else card[-1]


def following(hand, trick):
    """What a seat may put on a trick that has been led."""
    return [card for card in hand if suit(card) and suit(card) == suit(trick[0])] or hand


def passing(hands, count, offset):
    picks = [[] for _ in hands]
    for seat, hand in enumerate(hands):
        for _ in range(count):
            card = yield seat, hand
            hand.remove(card)
            picks[seat].append(card)
    for seat, cards in enumerate(picks):
        hands[(seat + offset) % len(hands)] += cards


def one_trick(hands, leader, allowed, strength):
    """Returns the winner and the cards."""
    trick = []
    for step in range(len(hands)):
        seat = (leader + step) % len(hands)
        card = yield seat, allowed(hands[seat], trick)
        hands[seat].remove(card)
        trick.append(card)
    best = max(trick, key=lambda card: strength(card, trick[0]))
    return (leader + trick.index(best)) % len(hands), trick


def hearts(rules, hands, face_down, number, totals):
    seats = len(hands)
    left, *across, right = range(1, seats)
    directions = {"left": [left], "across": across, "right": [right]}
    offsets = [offset for way in rules.pass_order.split("-") for offset in directions[way]]
    offset = [*offsets, 0][number % seats]
    deck = [card for hand in hands for card in hand]
    opener = next(rank + "C" for rank in RANKS if rank + "C" in deck)
    if rules.passing and offset:
        yield from passing(hands, 3, offset)
    taken = [[] for _ in hands]

    def points(card):
        return 13 if card == "QS" else suit(card) == "H"

    def allowed(hand, trick):
        gone = [card for pile in taken for card in pile]
        if trick:
            cards = following(hand, trick)
            if rules.clean_first_trick and not gone:
                return [card for card in cards if not points(card)] or cards
            return cards
        if not gone:
            return [card for card in hand if suit(card) == "C"] if rules.open_any_club else [opener]
        is_broken = "H" in map(suit, gone) or (rules.queen_breaks_hearts and "QS" in gone)
        others = [card for card in hand if suit(card) != "H"]
        is_excused = not others or (rules.hearts_before_queen and others == ["QS"])
        return hand if is_broken or is_excused or not rules.must_break_hearts else others

    def strength(card, led):
        return suit(card) == suit(led), RANKS.index(card[0])

    leader = next(seat for seat, hand in enumerate(hands) if opener in hand)
    while hands[0]:
        leader, trick = yield from one_trick(hands, leader, allowed, strength)
        taken[leader] += trick
    scores = [sum(map(points, pile)) for pile in taken]
    moon = sum(map(points, deck))
    if moon not in scores or rules.moon == "off":
        scores = [s + rules.no_trick_bonus * (not p) for s, p in zip(scores, taken, strict=True)]
    elif rules.moon == "others":
        scores = [moon - score for score in scores]
    else:
        scores = [-score for score in scores]
    return [s + rules.jack_of_diamonds * ("JD" in p) for s, p in zip(scores, taken, strict=True)]


def jinx(rules, hands, face_down, number, totals):
    if rules.passing:
        yield from passing(hands, 2, 1)
    the_jinx = "6*" if rules.jinx == "extra" else rules.jinx
    scores = [0] * len(hands)
    is_first = True

    def allowed(hand, trick):
        if trick:
            return following(hand, trick)
        return [card for card in hand if not is_first or suit(card) != "H"] or hand

    def strength(card, led):
        return suit(card) == suit(led), int(card[:-1])

    leader = number % len(hands)
    while hands[0]:
        leader, trick = yield from one_trick(hands, leader, allowed, strength)
        for card in trick + (face_down if is_first else []):
            scores[leader] += 6 if card == the_jinx else suit(card) == "H"
        is_first = False
    return scores


def doubling(first):
    """Returns what a trick is worth."""
    value, doubler = 5, None
    for seat in range(first, first + 4):
        calls = ["pass"]
        if value == 5:
            calls.append("double")
        elif value == 10 and (seat - doubler) % 2:
            calls.append("redouble")
        if (yield seat % 4, calls) != "pass":
            value, doubler = 2 * value, seat
    return value


def quinto(rules, hands, face_down, number, totals):
    leader = (number + 1) % 4
    trick_value = (yield from doubling(leader)) if rules.doubling else 5
    points, tricks = [0, 0], [0, 0]

    def allowed(hand, trick):
        free = ["BJ"] if rules.free_joker and "BJ" in hand else []
        return {*following(hand, trick), *free} if trick else hand

    def strength(card, led):
        return (0, 0) if card == "BJ" else (QUINT_VALUES[suit(card)], RANKS.index(card[0]))

    def quints(cards):
        shapes = ["23", "A4", "5"] if rules.fives else ["23", "A4"]
        return 25 * ("BJ" in cards) + sum(
            value
            for letter, value in QUINT_VALUES.items()
            for ranks in shapes
            if all(rank + letter in cards for rank in ranks)
        )

    while hands[0]:
        leader, trick = yield from one_trick(hands, leader, allowed, strength)
        team = leader % 2
        for cards in [trick] if hands[0] else [trick, face_down]:
            tricks[team] += 1
            points[team] += quints(cards)
            if quints(cards) and totals[team] + points[team] >= rules.target:
                return points * 2
    return [points[team] + trick_value * tricks[team] for team in (0, 1)] * 2
