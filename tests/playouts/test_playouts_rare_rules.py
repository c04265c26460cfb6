"""The lanes restate the rules. These positions are built so that a rare rule moves the scores."""

import pytest

import cardcore as cc
from playout_support import LEAST_P, SAMPLES, assert_follows_mask_rules, least_p
from support import play_randomly


def suit(letter, ranks):
    return " ".join(rank + letter for rank in ranks)


def built(game, first_hands, moves="", number=0, totals=None, face_down=""):
    """Deal the other cards round the places that the given hands leave."""
    hands = [list(game.cards(hand)) for hand in first_hands]
    hands += [[] for _ in range(game.players - len(hands))]
    used = {card for pile in (*hands, game.cards(face_down)) for card in pile}
    rest = [card for card in range(game.num_cards) if card not in used]
    size = game.deal(0).hand_sizes[0]
    while short := [hand for hand in hands if len(hand) < size]:
        for hand in short:
            hand.append(rest.pop(0))
    state = game.from_hands(hands, number, totals)
    for move in moves.split():
        state.play(move)
    return state


LOW_HEARTS = suit("H", "23456789TJ")
HEARTS_HANDS = {
    "only hearts after the ace": f"AC {LOW_HEARTS} QH KH",
    "hearts and the queen": f"AC QS {LOW_HEARTS} QH",
    "hearts, the queen and the king": f"AC QS KS {LOW_HEARTS}",
    "hearts and the jack": f"AC JS {LOW_HEARTS} QH",
    "hearts and the king": f"AC KS {LOW_HEARTS} QH",
    "all points": f"QS {LOW_HEARTS} QH KH",
    "all hearts": suit("H", "23456789TJQKA"),
    "no club, spades round the queen": f"2S QS AS {LOW_HEARTS}",
    "no club, the queen lowest": f"QS KS AS {LOW_HEARTS}",
    "no club, one harmless card": f"JD QS {LOW_HEARTS} AH",
    "no club, no queen": f"JD KS AS {LOW_HEARTS}",
    "the two and the ace": "2C AC 2D 3D 4D 5D 2S 3S 4S QS 2H 3H 4H",
    "a likely moon": "AC KC QC AD KD QD AS KS QS AH KH QH JH",
}
HEARTS_OPTIONS = [
    {},
    {"hearts_before_queen": True, "open_any_club": True, "moon": "shooter", "no_trick_bonus": -5},
    {"queen_breaks_hearts": True, "clean_first_trick": False, "jack_of_diamonds": -10},
    {"must_break_hearts": False, "moon": "off", "no_trick_bonus": -26, "jack_of_diamonds": -26},
]


@pytest.mark.parametrize("options", HEARTS_OPTIONS, ids=str)
@pytest.mark.parametrize("hand", HEARTS_HANDS)
def test_hearts(hand, options):
    state = built(cc.Hearts(passing=False, **options), [HEARTS_HANDS[hand]])
    assert_follows_mask_rules(state)
    assert_follows_mask_rules(play_randomly(state, 0, moves=1 + len(hand) % 4))


@pytest.mark.parametrize(
    ("hand", "option"),
    [
        ("hearts and the queen", {"hearts_before_queen": True}),
        ("hearts and the jack", {"must_break_hearts": False}),
        ("no club, spades round the queen", {"clean_first_trick": False}),
        ("the two and the ace", {"open_any_club": True}),
        ("a likely moon", {"moon": "off"}),
    ],
    ids=str,
)
def test_the_built_hands_tell_rules_apart(hand, option):
    games = cc.Hearts(passing=False), cc.Hearts(passing=False, **option)
    samples = [built(game, [HEARTS_HANDS[hand]]).playouts(SAMPLES, seed=1) for game in games]
    assert least_p(*samples) < LEAST_P


def test_the_queen_breaks_hearts_only_by_the_option():
    # Seat 0 may lead QS and win with it. Then it holds KS and hearts.
    hands = [f"AC QS KS {LOW_HEARTS}", "2C 2S 3S AH", "3C 4S 5S KH", "4C 6S AS QH"]
    states = [
        built(cc.Hearts(passing=False, queen_breaks_hearts=breaks), hands, "2C 3C 4C AC")
        for breaks in (False, True)
    ]
    for state in states:
        assert_follows_mask_rules(state)
    assert least_p(*(state.playouts(SAMPLES, seed=1) for state in states)) < LEAST_P


@pytest.mark.parametrize("number", range(3))
def test_hearts_passes_in_each_direction(number):
    state = built(cc.Hearts(), [HEARTS_HANDS["a likely moon"]], "AS KS QS", number)
    assert_follows_mask_rules(state)


@pytest.mark.parametrize(
    ("players", "jinx", "hand", "face_down", "moves"),
    [
        (6, "6C", "1H 2H 3H 4H 11H 12H", "", ""),
        (6, "6C", "6C 2H 3H 4H 11H 12H", "", ""),
        (6, "6D", "12D 2H 3H 4H 11H 12H", "", ""),
        (6, "extra", "6* 2H 3H 4H 11H 12H", "1H", ""),
        (6, "extra", "6* 1C 1D 4H 11H 12H", "1H", "6*"),
        (6, "extra", "12C 1D 2D 4H 11H 12H", "6*", ""),
        (5, "6C", "12C 1D 2D 3D 4H 11H 12H", "6C", "12C"),
        (5, "extra", "12C 1D 2D 3D 4H 11H 12H", "6* 1H", ""),
        (3, "extra", " ".join(f"{rank}H" for rank in range(1, 13)), "6*", ""),
    ],
)
def test_jinx(players, jinx, hand, face_down, moves):
    game = cc.JinxHearts(players=players, jinx=jinx, passing=False)
    state = built(game, [hand], moves, face_down=face_down)
    assert_follows_mask_rules(state)
    assert_follows_mask_rules(play_randomly(state, 0, moves=players + 1))


@pytest.mark.parametrize("free_joker", [False, True])
@pytest.mark.parametrize(
    ("hand", "moves", "number"),
    [
        ("BJ 2S 3C 4D 5H AH KH 6S 7C 8D 9S TC", "", 0),
        ("BJ 2S 3C 4D 5H AH KH 6S 7C 8D 9S TC", "BJ", 3),
        (f"BJ {suit('H', '456789TJQKA')}", "", 1),
        (f"BJ {suit('S', '23456789TJQ')}", "", 2),
    ],
)
def test_quinto_joker(hand, moves, number, free_joker):
    assert_follows_mask_rules(built(cc.Quinto(free_joker=free_joker), [hand], moves, number))


@pytest.mark.parametrize("totals", [(0, 0), (245, 200), (210, 249), (300, 260), (226, 224)])
@pytest.mark.parametrize("cachette", ["BJ 2H 3H AD 4D", "5S 5C 5D 5H 2C", "2S 3C 4H AS KH"])
def test_quinto_target_and_cachette(cachette, totals):
    state = built(cc.Quinto(fives=True), [], totals=totals * 2, face_down=cachette)
    assert_follows_mask_rules(state)


@pytest.mark.parametrize(
    "calls",
    [
        "",
        "double",
        "pass double",
        "double pass",
        "double redouble",
        "pass pass double",
        "pass " * 3,
    ],
)
@pytest.mark.parametrize("number", [0, 1])
def test_quinto_doubling(calls, number):
    assert_follows_mask_rules(built(cc.Quinto(doubling=True), [], calls, number))
