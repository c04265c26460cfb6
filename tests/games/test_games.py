"""Games as values: options, presets, and what they refuse."""

import copy
import inspect
import pickle

import numpy as np
import pytest

import cardcore as cc
from building import suit
from support import ALL_GAMES, every_game

HANDS = [suit("C"), suit("D"), suit("H"), suit("S")]


@every_game
def test_a_game_is_a_value(game):
    for twin in (
        pickle.loads(pickle.dumps(game)),
        copy.deepcopy(game),
        cc.game(game.name, **game.options),
        eval(repr(game), {type(game).__name__: type(game)}),
    ):
        assert twin == game
        assert hash(twin) == hash(game)
        assert twin.options == game.options


def test_games_with_other_options_differ():
    assert len(set(ALL_GAMES)) == len(ALL_GAMES)


def test_a_game_cannot_be_changed():
    game = cc.JinxHearts()
    for name in ("players", "passing", "name", "num_cards", "anything"):
        with pytest.raises(AttributeError):
            setattr(game, name, 3)
    with pytest.raises(TypeError, match="cannot be changed"):
        game.__init__(players=3)
    game.options["players"] = 3
    assert (game.players, game.replace(players=3).players) == (4, 3)


def test_defaults():
    assert [str(inspect.signature(type(game))) for game in ALL_GAMES[:4]] == [
        "(*, passing=True, pass_order='left-across-right', "
        "clean_first_trick=True, open_any_club=False, must_break_hearts=True, "
        "queen_breaks_hearts=False, hearts_before_queen=False, jack_of_diamonds=0, "
        "no_trick_bonus=0, moon='others', target=100, players=4, deck=None)",
        "(*, players=4, jinx='6C', passing=True, deck=None, hand_size=None)",
        "(*, joker=True, free_joker=False, fives=False, doubling=False, target=250)",
        "(*, settlement='all', forks=True)",
    ]


def test_shapes():
    shapes = [(g.name, g.players, g.num_cards, g.num_moves, g.score_sign) for g in ALL_GAMES[:4]]
    assert shapes == [
        ("hearts", 4, 52, 52, -1),
        ("jinx", 4, 36, 36, -1),
        ("quinto", 4, 53, 56, 1),
        ("4a4", 4, 54, 139, 1),
    ]


def test_presets():
    assert cc.Hearts.preset("openspiel") == cc.Hearts(queen_breaks_hearts=True)
    assert cc.Hearts.preset("Omnibus", target=50) == cc.Hearts(jack_of_diamonds=-10, target=50)
    assert cc.Quinto.preset("hoyle") == cc.Quinto(free_joker=True, fives=True, doubling=True)


def test_numpy_values_and_letter_case_are_made_canonical():
    game = cc.game(" Jinx ", players=np.int64(3), jinx="6d", passing=np.False_)
    assert repr(game) == "JinxHearts(players=3, jinx='6D', passing=False)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cc.FourAFour(fork=False), "no option 'fork': its options are settlement, forks"),
        (lambda: cc.game("bridge"), "no game 'bridge': the games are hearts, jinx, quinto, 4a4"),
        (
            lambda: cc.Hearts.preset("hoyle"),
            "no preset 'hoyle': its presets are openspiel, omnibus",
        ),
        (lambda: cc.FourAFour.preset("x"), "it has none"),
        (lambda: cc.Hearts(passing="false"), "passing must be True or False, not 'false'"),
        (lambda: cc.Hearts(moon="sun"), "moon must be one of 'others', 'shooter', 'off'"),
        (lambda: cc.Hearts(jack_of_diamonds=10), "from -26 to 0, not 10"),
        (lambda: cc.Hearts(no_trick_bonus=-27), "from -26 to 0, not -27"),
        (lambda: cc.Hearts(target=0), "target must be a whole number from 1"),
        (lambda: cc.Quinto(target=True), "target must be a whole number"),
        (lambda: cc.Quinto(target=10**5000), "target must be a whole number .{,120}$"),
        (lambda: cc.JinxHearts(players=7), "players must be a whole number from 2 to 6, not 7"),
        (lambda: cc.JinxHearts(players=3.0), "players must be a whole number"),
    ],
)
def test_wrong_options(call, message):
    with pytest.raises(cc.OptionError, match=message):
        call()


@pytest.mark.parametrize(
    ("hands", "error", "message"),
    [
        (HANDS[:3], ValueError, "there must be 4 hands, not 3"),
        (HANDS * 2, ValueError, "there must be 4 hands, not more"),
        (HANDS[0], TypeError, "hands must be a list of 4 hands"),
        (
            [HANDS[0].replace("2C", "QS"), *HANDS[1:]],
            ValueError,
            "QS dealt to both seat 0 and seat 3; missing: 2C",
        ),
        ([HANDS[0][3:], *HANDS[1:]], ValueError, "seat 0 has 12 cards, not 13; missing: 2C"),
        ([HANDS[0].replace("2C", "3C"), *HANDS[1:]], ValueError, "seat 0's hand: 3C is repeated"),
        ([*HANDS[:3], "BJ"], cc.NotationError, "seat 3's hand: 'BJ' is not in the 52-card deck"),
        ([*HANDS[:3], [52]], cc.NotationError, "there is no card 52"),
        ([*HANDS[:3], None], TypeError, "seat 3's hand"),
        ([*HANDS[:3], cc.JinxHearts().cards("1C")], ValueError, "Jinx deck"),
    ],
)
def test_wrong_hands(hands, error, message):
    with pytest.raises(error, match=message):
        cc.Hearts().from_hands(hands)


def test_wrong_4a4_sizes():
    with pytest.raises(ValueError, match="2 must have 14 and the others 13; missing: BJ RJ"):
        cc.FourAFour().from_hands(HANDS)


def test_hands_in_every_form():
    game = cc.Hearts()
    mixed = [HANDS[0], game.cards(HANDS[1]), HANDS[2].split(), np.arange(39, 52)]
    assert game.from_hands(mixed) == game.from_hands(HANDS)


def test_a_name_may_be_a_keyword():
    assert cc.game(name="jinx", players=3) == cc.JinxHearts(players=3)
    assert cc.Hearts.preset(name="omnibus") == cc.Hearts(jack_of_diamonds=-10)


@pytest.mark.parametrize("name", ["6d", "6♦", "♦️6", " D6 "])
def test_the_jinx_is_named_as_any_card_is(name):
    assert cc.JinxHearts(jinx=name).jinx == "6D"


def test_a_card_set_of_a_larger_deck_names_the_card_that_does_not_fit():
    with pytest.raises(cc.NotationError, match="'RJ' is not in the 52-card deck"):
        cc.Hearts().cards(cc.FourAFour().cards("2C RJ"))
