"""What many test files need: the games under their options, and random deals."""

import os
import random
import subprocess
import sys
from contextlib import suppress

import pytest

import cardcore as cc
from cardcore._bindings.cpu import supported_paths
from cardcore._games import GAMES

DEFAULT_GAMES = [cls() for cls in GAMES.values()]

# Other seats and decks than release 0.2 has.
OTHER_TABLES = [
    cc.Hearts(players=3),
    cc.Hearts(players=5, pass_order="left-right-across", jack_of_diamonds=-10, no_trick_bonus=-5),
    cc.Hearts.preset("tiny"),
    cc.Hearts(deck="KJ9.AT742.QJ63.K865", open_any_club=True, moon="shooter", jack_of_diamonds=-5),
    cc.JinxHearts.preset("tiny"),
    cc.JinxHearts(players=3, jinx="extra", hand_size=4),
]

# Every value of every option at least once, alone and mixed with others.
ALL_GAMES = [
    *DEFAULT_GAMES,
    cc.Hearts(passing=False),
    cc.Hearts(pass_order="left-right-across"),
    cc.Hearts(clean_first_trick=False),
    cc.Hearts(open_any_club=True),
    cc.Hearts(must_break_hearts=False),
    cc.Hearts(queen_breaks_hearts=True),
    cc.Hearts(hearts_before_queen=True),
    cc.Hearts(jack_of_diamonds=-10),
    cc.Hearts(no_trick_bonus=-5),
    cc.Hearts(moon="shooter"),
    cc.Hearts(moon="off", target=30),
    cc.Hearts(
        passing=False,
        clean_first_trick=False,
        open_any_club=True,
        queen_breaks_hearts=True,
        hearts_before_queen=True,
        jack_of_diamonds=-26,
        no_trick_bonus=-26,
        moon="shooter",
    ),
    cc.JinxHearts(players=2),
    cc.JinxHearts(players=2, jinx="extra", passing=False),
    cc.JinxHearts(players=3, jinx="6D"),
    cc.JinxHearts(jinx="extra"),
    cc.JinxHearts(players=5),
    cc.JinxHearts(players=5, jinx="extra", passing=False),
    cc.JinxHearts(players=6, jinx="6D", passing=False),
    cc.JinxHearts(players=6, jinx="extra"),
    cc.Quinto(joker=False),
    cc.Quinto(free_joker=True),
    cc.Quinto(fives=True, target=60),
    cc.Quinto(doubling=True),
    cc.Quinto.preset("hoyle"),
    cc.FourAFour(settlement="winner"),
    cc.FourAFour(forks=False),
    *OTHER_TABLES,
]

every_game = pytest.mark.parametrize("game", ALL_GAMES, ids=repr)
# For what shows only in long deals, such as an edge over random play.
full_decks = pytest.mark.parametrize(
    "game", [game for game in ALL_GAMES if not game.options.get("deck")], ids=repr
)
default_games = pytest.mark.parametrize("game", DEFAULT_GAMES, ids=repr)
CPU_PATHS = supported_paths()


def play_randomly(state, seed, moves=None):
    """Make so many random moves, or finish the deal. Returns the same state."""
    rng = random.Random(seed)
    while not state.is_over and moves != 0:
        state.play(rng.choice(state.legal_moves()))
        moves = None if moves is None else moves - 1
    return state


def played_down_to(game, seed, cards):
    """A state in which the policy has played until the hands hold at most so many cards."""
    state, policy = game.deal(seed, seed), cc.Policy.default(game)
    while state.phase == cc.Phase.PASS or sum(state.hand_sizes) > cards:
        state.play(policy(state.view(state.player)))
    return state


def odd_moon_try():
    """Seat 2 is about to shoot the moon in a way of its own. Only seat 3's QC can stop it."""
    state = cc.Hearts(passing=False).from_hands(
        [
            "AH QH TH 9H 5H 4H 8C 7C 6C 5C 4C 3C 2C",
            "8S 7S 5S 3S 2S KH 7H 3H 7D 6D 5D 4D 2D",
            "AS KS QS JS TS AD KD QD JD TD AC JC TC",
            "9S 6S 4S JH 8H 6H 2H 9D 8D 3D KC QC 9C",
        ]
    )
    moves = """2C 7D TC KC  9S 4H 8S AS  AD 3D AH 5D  KD 8D QH 6D  QD 9D TH 4D  JD JH 9H 2D
        TD 8H 5H KH  KS 6S 8C 7S  QS 4S 7C 5S  JS 6H 6C 3S  TS 2H 5C 2S  AC"""
    for move in moves.split():
        state.play(move)
    return state


def every_position(state, seed):
    """Yield a copy of each position of one random deal, the first and the last too."""
    rng = random.Random(seed)
    state = state.clone()
    yield state.clone()
    while not state.is_over:
        state.play(rng.choice(state.legal_moves()))
        yield state.clone()


def endgame(game, seed, moves_left, totals=None):
    """A random deal, taken back so many moves from its end."""
    state = play_randomly(game.deal(seed, number=seed, totals=totals), seed)
    for _ in range(min(moves_left, len(state.history()))):
        state.undo()
    return state


def random_table(seed, most_cards=52):
    """Hearts or Jinx Hearts with random seats, options and deck."""
    rng = random.Random(seed)
    while True:
        players = rng.randint(2, 6)
        size = rng.randint(1, most_cards // players)
        options = {"players": players, "passing": rng.random() < 0.5}
        if seed % 3:
            flags = [name for name, value in cc.Hearts().options.items() if type(value) is bool]
            options |= {name: rng.random() < 0.5 for name in flags}
            # A small deck draws on few ranks, so that it often has QS and JD.
            ranks = range(max(0, 11 - players * size // 3), 13)
            pool = [card for card in range(52) if card % 13 in ranks]
            options |= {
                "deck": rng.sample(pool, players * size),
                "pass_order": rng.choice(["left-across-right", "left-right-across"]),
                "moon": rng.choice(["others", "shooter", "off"]),
                "jack_of_diamonds": rng.choice([0, -10]),
                "no_trick_bonus": rng.choice([0, -5]),
            }
        else:
            options |= {
                "deck": rng.sample(range(37), rng.randint(2, 37)),
                "jinx": rng.choice(["6C", "6D", "extra"]),
                "hand_size": size,
            }
        with suppress(cc.OptionError):
            return cc.game("hearts" if seed % 3 else "jinx", **options)


def deck_of(game):
    """The ids of the cards that a game is played with."""
    state = game.deal(0)
    return sorted(card for pile in (*state.dealt_hands, state.face_down) for card in pile)


def lopsided_deal(game, seed, number=0, totals=None):
    """A deal with long suits and voids, which brings up the rules that shuffles rarely meet."""
    rng = random.Random(seed)
    blur = rng.choice([0, 2, 5, 12])
    turn = rng.randrange(game.num_cards)
    cards = sorted(
        deck_of(game), key=lambda card: (card + turn) % game.num_cards + rng.gauss(0, blur)
    )
    sizes = game.deal(0).hand_sizes
    hands = [cards[sum(sizes[:seat]) :][:size] for seat, size in enumerate(sizes)]
    rng.shuffle(hands)
    return game.from_hands(hands, number, totals)


def hand_masks(state):
    return [sum(1 << card for card in state.hand(seat)) for seat in range(state.game.players)]


def run_python(code, cpu_path=None):
    """Run code in a new interpreter, on a CPU path if one is given, and return what it prints."""
    env = os.environ | ({"CARDCORE_CPU": cpu_path} if cpu_path else {})
    env["PYTHONPATH"] = os.path.dirname(__file__)
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def require_caps():
    """qemu pretends to set a cap on memory, and its own work counts against one on time."""
    capping = """if True:
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (2**40, 2**40))
        print(resource.getrlimit(resource.RLIMIT_AS))
    """
    if sys.platform != "linux" or str(2**40) not in run_python(capping):
        pytest.skip("this system does not enforce Linux's caps on memory")
