"""Builds a seat's tensor in plain Python, from the tables of the manual and a state's history."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from support import deck_of

PAGE = Path(__file__).parents[2] / "docs" / "observations.md"
PHASES = ["pass", "double", "play", "fork", "hook", "over"]
RANKS = [*"456789TJQKA23", "BJ", "RJ"]


@cache
def layout(title, players):
    """(field, start with four players, entries) for each row of a game's table."""
    section = PAGE.read_text(encoding="utf-8").split(f"\n## {title}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \| (\w+)(?: × (\d+))? \|", section, re.MULTILINE)
    return [
        (name, int(start), (players if count == "n" else int(count)) * int(each or 1))
        for name, start, count, each in rows
    ]


def split(game, tensor):
    """A tensor's fields by name."""
    entries = tensor.tolist()
    fields = {}
    for name, _, size in layout(game.title, game.players):
        fields[name], entries = entries[:size], entries[size:]
    assert not entries
    return fields


def expected_fields(state, seat):
    game = state.game
    if state.phase in ("fork", "hook") and state.player != seat:
        state = state.clone()
        state.play("pass")
    seats = [(seat + place) % game.players for place in range(game.players)]
    unit = 5 if game.name == "quinto" else 1
    fields = {
        "phase": [state.phase == phase for phase in PHASES],
        "player": marked(seats, state.player),
        "dealer": marked(seats, state.number % game.players),
        "hand_sizes": [len(state.hand(other)) for other in seats],
        "total_gaps": [in_units(state.totals[other] - state.totals[seat], unit) for other in seats],
    }
    if hasattr(game, "target"):
        fields["to_target"] = [in_units(game.target - state.totals[other], unit) for other in seats]
    if game.name == "4a4":
        return fields | four_a_four_fields(state, seats)
    return fields | trick_game_fields(state, seats, unit)


def marked(seats, chosen):
    return [seat == chosen for seat in seats]


def in_units(points, unit):
    return min(-(-abs(points) // unit), 127) * (1 if points > 0 else -1)


def steps(state):
    """Yield (position before the move, seat, move). The position is valid until the next."""
    before = state.game.from_hands(state.dealt_hands, state.number, state.totals)
    for seat, move in state.history():
        yield before, seat, move
        before.play(move)


@cache
def suits(game):
    """Each card's suit, as a set of cards. The joker has none."""
    letters = [game.card_name(card)[-1] for card in range(game.num_cards)]
    return [
        {card for card, other in enumerate(letters) if other == letter != "J"} for letter in letters
    ]


def shown_lacking(before, card):
    game = before.game
    deck = set(range(game.num_cards))
    hearts = suits(game)[game.parse_card("5H")]
    is_first_trick = sum(before.tricks_won) == 0
    lacks = set()
    if before.trick:
        suit_led = suits(game)[before.trick[0][1]]
        if card not in suit_led and not (game.card_name(card) == "BJ" and game.free_joker):
            lacks |= suit_led
    if game.name == "hearts":
        points = hearts | {game.parse_card("QS")}
        if is_first_trick and game.clean_first_trick and card in points:
            lacks |= deck - points
        is_early = game.must_break_hearts and not before.hearts_broken
        if is_early and not before.trick and card in hearts:
            lacks |= deck - (points if game.hearts_before_queen else hearts)
    if game.name == "jinx" and is_first_trick and not before.trick and card in hearts:
        lacks |= deck - hearts
    return lacks & set(deck_of(game))


def trick_game_fields(state, seats, unit):
    game = state.game
    played, picked, lacks = ({seat: set() for seat in seats} for _ in range(3))
    callers = {}
    for before, seat, move in steps(state):
        if before.phase == "pass":
            picked[seat].add(move)
        elif before.phase == "double":
            callers[game.move_name(move)] = seat
        else:
            played[seat].add(move)
            lacks[seat] |= shown_lacking(before, move)

    def planes(*sets):
        width = {"hearts": 52, "jinx": 37, "quinto": 53}[game.name]
        return [card in cards for cards in sets for card in range(width)]

    fields = {
        "hand": planes(set(state.hand(seats[0]))),
        "played": planes(*(played[seat] for seat in seats)),
        "trick": planes(*({card for by, card in state.trick if by == seat} for seat in seats)),
        "lacks": planes(*(lacks[seat] for seat in seats)),
        "leader": marked(seats, state.leader),
        "trick_winner": marked(seats, state.trick_winner),
        "tricks_won": [state.tricks_won[seat] for seat in seats],
        "scores": [state.scores()[seat] / unit for seat in seats],
    }
    if game.name == "quinto":
        return fields | {
            "doubler": marked(seats, callers.get("double")),
            "redoubler": marked(seats, callers.get("redouble")),
            "trick_value": [state.trick_value / unit],
        }
    fields["passed"] = planes(picked[seats[0]])
    fields["received"] = planes(() if state.phase == "pass" else picked[seats[-state.pass_offset]])
    winners = trick_winners(state)
    if game.name == "jinx":
        return fields | {"first_winner": marked(seats, winners[0][0] if winners else None)}
    points = Counter()
    for winner, cards in winners:
        names = [game.card_name(card) for card in cards]
        points[winner] += 13 * ("QS" in names) + sum(name.endswith("H") for name in names)
    return fields | {
        "pass_to": marked(seats, seats[state.pass_offset]),
        "card_points": [points[seat] for seat in seats],
        "hearts_broken": [state.hearts_broken],
    }


def trick_winners(state):
    """(winner, cards) of each finished trick of Hearts or Jinx Hearts."""
    game = state.game
    picks = sum(len(state.picked(seat)) for seat in range(game.players))
    plays = state.history()[picks:]
    winners = []
    for end in range(game.players, len(plays) + 1, game.players):
        seat_of = {card: seat for seat, card in plays[end - game.players : end]}
        suit_led = suits(game)[next(iter(seat_of))]
        winners.append((seat_of[max(suit_led & set(seat_of))], list(seat_of)))
    return winners


def ranks_in(text):
    return Counter(re.findall(r"[BR]J|[2-9TJQKA]", text))


def holding(*counts):
    return [
        count[rank] >= copies
        for count in counts
        for copies in (1, 2, 3, 4)
        for rank in (RANKS if copies == 1 else RANKS[:13])
    ]


def kind_of(name):
    ranks = ranks_in(name)
    copies = max(ranks.values())
    if name in ("BJRJ", "A44"):
        return 6 if name == "BJRJ" else 7
    return 1 + copies if len(ranks) > 1 else {1: 0, 2: 1, 3: 4, 4: 5}[copies]


def penalty(hand, played):
    is_doubled = (hand["A"] and hand["4"] >= 2) or (hand["BJ"] and hand["RJ"])
    return hand.total() * (2 if is_doubled else 1) * (1 if played else 2)


def four_a_four_fields(state, seats):
    game = state.game
    hands = [ranks_in(str(state.hand(seat))) for seat in seats]
    played = [
        ranks_in(str(state.dealt_hands[seat])) - hand
        for seat, hand in zip(seats, hands, strict=True)
    ]
    passes = 0
    for before, _, move in steps(state):
        if before.phase == "play":
            passes = passes + 1 if game.move_name(move) == "pass" else 0
    to_beat = "" if state.to_beat is None else game.move_name(state.to_beat)
    return {
        "hand": holding(hands[0]),
        "played": holding(*played),
        "unseen": holding(sum(hands[1:], Counter())),
        "to_beat": holding(ranks_in(to_beat)),
        "kind": marked(range(8), kind_of(to_beat) if to_beat else None),
        "last_player": marked(seats, state.last_player),
        "passes": [passes % 3],
        "opener": [game.parse_card("3H") in state.dealt_hands[seat] for seat in seats],
        "penalties": [penalty(*both) * state.is_over for both in zip(hands, played, strict=True)],
    }
