"""`bots.make`, and the bots that do not search."""

import pickle
from collections import Counter

import pytest
from scipy.stats import chisquare

import cardcore as cc
from cardcore._arena.seating import sides_of
from cardcore.bots._bot import restore_bot
from support import default_games, every_game, every_position, full_decks, lopsided_deal, run_python

simple_bots = pytest.mark.parametrize("name", ["random", "heuristic"])


@every_game
@simple_bots
def test_moves_are_legal_and_repeat(game, name):
    bot = cc.bots.make(name, 5)
    twin = pickle.loads(pickle.dumps(bot))
    for start in (game.deal(1), lopsided_deal(game, 2, 1), lopsided_deal(game, 3, 2)):
        for state in every_position(start, 4):
            if not state.is_over:
                view = state.view(state.player)
                assert bot(view) in state.legal_moves()
                assert twin(view) == bot(view)


@simple_bots
def test_moves_are_the_same_in_another_process(name):
    code = (
        "import cardcore as cc\n"
        f"bot = cc.bots.make({name!r}, 9)\n"
        "moves = [bot(cc.Hearts().deal(seed).view(0)) for seed in range(30)]\n"
    )
    here = {}
    exec(code, here)
    assert run_python(code + "print(moves)").strip() == str(here["moves"])


def test_random_is_uniform_over_seeds_and_over_views():
    view = cc.Hearts().deal(1).view(0)
    over_seeds = Counter(cc.bots.make("random", seed)(view) for seed in range(2600))
    bot = cc.bots.make("random", 0)
    views = (cc.Hearts().deal(seed).view(0) for seed in range(2600))
    over_views = Counter(view.legal_moves().index(bot(view)) for view in views)
    for counts in (over_seeds, over_views):
        assert len(counts) == 13
        assert chisquare(list(counts.values())).pvalue > 1e-4


@simple_bots
def test_a_fresh_seed_is_drawn_once(name):
    bot = cc.bots.make(name)
    assert pickle.loads(pickle.dumps(bot)).seed == bot.seed != cc.bots.make(name).seed


@full_decks
def test_heuristic_beats_random(game):
    rivals = [cc.bots.make("random", seed) for seed in range(1, sides_of(game))]
    margin, error = cc.arena(game, [cc.bots.make("heuristic", 0), *rivals], 30, seed=1).margin(0)
    assert margin > 3 * error


def choices(view):
    return {view.game.move_name(cc.bots.make("heuristic", seed)(view)) for seed in range(8)}


def picks(game, hand):
    passed = []
    for _ in range(3):
        passed.append(cc.bots.make("heuristic", 0)(game.from_view(0, hand, passed=passed)))
    return game.cards(passed)


@pytest.mark.parametrize(
    ("hand", "passed"),
    [
        ("2S 3S QS KS AS 3C 4C AC 3D 4D AD 2H AH", "QS KS AS"),
        ("2S 3S JS 4C 5C 3D 4D 5D 6D 2H 3H 4H AH", "4C 5C AH"),
        ("2S 3S 4S 5S 6S 7S 2H 3H 7C 8C 9C TC JC", "9C TC JC"),
    ],
)
def test_hearts_passes_high_spades_makes_voids_and_keeps_low_hearts(hand, passed):
    assert picks(cc.Hearts(), hand) == cc.Hearts().cards(passed)


def test_hearts_keeps_a_jack_of_diamonds_that_scores():
    hand = "2S 3S 4S 5S 6S 7S 2H 3H 7C 8C 9C TC JD"
    assert "JD" in picks(cc.Hearts(), hand)
    assert "JD" not in picks(cc.Hearts.preset("omnibus"), hand)


def after(game, hands, moves):
    state = game.from_hands(hands)
    for move in moves.split():
        state.play(move)
    return state.view(state.player)


HEARTS_HANDS = [
    "2C AC KC QC JC TC AH KH QH JH 4H AD KD",
    "3C 4C 2H 3H TH 2D 3D 4D QD 2S 3S 4S 5S",
    "5C 6C 5H 6H 7H 5D 6D 7D 6S 7S 8S 9S TS",
    "7C 8C 9C 8H 9H 8D 9D TD JD JS QS KS AS",
]


def test_hearts_ducks_high_and_drops_the_queen():
    game = cc.Hearts(passing=False, must_break_hearts=False)
    assert choices(after(game, HEARTS_HANDS, "2C 3C 5C 7C JD KD")) == {"QD"}
    assert choices(after(game, HEARTS_HANDS, "2C 3C 5C 7C 8C AC 4C 6C KC 2D 5D 9C QC 3D 6D")) == {
        "QS"
    }


@pytest.mark.parametrize(("moon", "move"), [("others", "TH"), ("off", "3H")])
def test_hearts_stops_a_moon(moon, move):
    game = cc.Hearts(passing=False, must_break_hearts=False, moon=moon)
    moves = "2C 3C 5C 7C 8C AC 4C 6C KC 2D 5H 9C QC 3D 6H QS AH 2H 7H 8H 4H"
    assert choices(after(game, HEARTS_HANDS, moves)) == {move}


@pytest.mark.parametrize(("jinx", "card"), [("6C", "6C"), ("extra", "6*")])
def test_jinx_is_dropped_on_another_seat(jinx, card):
    game = cc.JinxHearts(players=6, jinx=jinx, passing=False)
    view = game.from_view(1, f"{card} 1C 12C 1H 11H 12H", [(0, "9D")])
    assert choices(view) == {card}


@pytest.mark.parametrize(
    ("trick", "move"),
    [("7S KS 8S", "BJ"), ("KS 7S 8S", "6C"), ("KS 7S 2H", "4H"), ("KS 7S AH", "6C")],
)
def test_quinto_feeds_its_partner_and_starves_its_rivals(trick, move):
    hand = "BJ 6C 7C 8C 9C 7D 8D 9D 4H 7H 8H 9H"
    assert choices(cc.Quinto().from_view(0, hand, list(enumerate(trick.split(), 1)))) == {move}


@pytest.mark.parametrize(
    ("hand", "call"),
    [
        ("AH KH QH JH TH 9H AD AC 2S 3S 4S 5S", "double"),
        ("2H 3D 4D 5D 6D 2C 3C 4C 2S 3S 4S 5S", "pass"),
    ],
)
def test_quinto_doubles_on_a_strong_hand(hand, call):
    assert choices(cc.Quinto(doubling=True).from_view(1, hand)) == {call}


@pytest.mark.parametrize(
    ("moves", "move"),
    [([], "45678"), ([(0, "4")], "T"), ([(0, "Q")], "fork"), ([(0, "33")], "pass")],
)
def test_4a4_keeps_its_dragons_and_bombs_whole_and_forks(moves, move):
    hand = f"4C 5C 6C 7C 8C TC QC QD 2C 2D 2S 3C BJ {'3D' if moves else '3H'}"
    view = cc.FourAFour().from_view(1, hand, moves, leader=0 if moves else 1)
    assert choices(view) == {move}


def test_make_lists_what_it_knows():
    for name in ("clever", None, 3):
        with pytest.raises(cc.OptionError, match="the bots are random, heuristic"):
            cc.bots.make(name)
    with pytest.raises(cc.OptionError, match="no option 'seconds': it takes seed"):
        cc.bots.make("heuristic", seconds=1)
    with pytest.raises(cc.OptionError, match="it takes seed, simulations, seconds"):
        cc.bots.make("ismcts", sims=1)
    assert cc.bots.make("pimc", 3, simulations=50).simulations == 50
    with pytest.raises(ValueError, match="seed"):
        cc.bots.make("random", -1)
    with pytest.raises(TypeError, match="no bot"):
        restore_bot(dict, {})
    assert repr(cc.bots.make(" Random ", 3)) == "RandomBot(seed=3)"


@default_games
@pytest.mark.parametrize("name", cc.bots.NAMES)
def test_a_bot_takes_only_the_view_of_the_mover(game, name):
    bot = cc.bots.make(name, 1)
    first, *_, last = every_position(game.deal(1), 1)
    assert bot(first.view(first.player)) in first.legal_moves()
    with pytest.raises(TypeError, match="takes a View"):
        bot(first)
    with pytest.raises(ValueError, match=f"seat {first.player} is to move"):
        bot(first.view((first.player + 1) % 4))
    with pytest.raises(ValueError, match="the deal is over"):
        bot(last.view(0))


@pytest.mark.parametrize(
    ("game", "menace", "higher"),
    [
        (cc.Hearts(passing=False, moon="off"), "QS", "KS"),
        (cc.JinxHearts(passing=False), "6C", "7C"),
    ],
    ids=repr,
)
def test_heuristic_drops_the_menace_under_a_higher_card_and_takes_no_trick(game, menace, higher):
    bot, met = cc.bots.make("heuristic", 0), 0
    menace, higher = game.parse_card(menace), game.parse_card(higher)
    for seed in range(600):
        for state in every_position(game.deal(seed), seed):
            is_last = len(state.trick) == 3 and (state.trick_winner, higher) in state.trick
            if is_last and {menace, higher + 1} <= set(state.legal_moves()):
                assert bot(state.view(state.player)) == menace
                met += 1
    assert met >= 3
