"""Values that no release may change: seeded deals, and perft counts as the rules' fingerprints."""

import pytest

import cardcore as cc
from support import CPU_PATHS, run_python

SEEDED_DEALS = [
    (
        cc.Hearts(),
        0,
        0,
        [
            "2C 3C 6C 8C 3D 6D 9D 5H 8H 5S 9S QS KS",
            "4C 5C AC 5D JD 2H 3H JH 2S 3S 4S JS AS",
            "7C TC JC QC KC 4D 7D 8D QD AD KH AH TS",
            "9C 2D TD KD 4H 6H 7H 9H TH QH 6S 7S 8S",
        ],
    ),
    (
        cc.Hearts(),
        7,
        0,
        [
            "9C QC 4D 6D 7D TD 2H 3H 5H 7H QH 2S TS",
            "2C 3C 4C 2D QD 4H 6H 8H 3S 5S 9S JS AS",
            "6C 7C JC AC 8D 9D JD AD TH KH AH QS KS",
            "5C 8C TC KC 3D 5D KD 9H JH 4S 6S 7S 8S",
        ],
    ),
    (
        cc.Hearts(),
        2**64 - 1,
        2**63 - 1,
        [
            "TC 2D 3H 7H 8H QH AH 4S 7S 9S JS QS AS",
            "2C 6C JC QC 3D 6D 8D JD QD 4H 2S 6S KS",
            "7C 8C KC 7D 9D TD KD AD 6H 9H TH JH TS",
            "3C 4C 5C 9C AC 4D 5D 2H 5H KH 3S 5S 8S",
        ],
    ),
    (
        cc.JinxHearts(),
        7,
        1,
        [
            "1C 5C 6C 11C 7D 10D 12D 3H 4H",
            "3C 10C 12C 3D 8D 9D 1H 6H 8H",
            "4C 8C 9C 2D 4D 2H 5H 10H 11H",
            "2C 7C 1D 5D 6D 11D 7H 9H 12H",
        ],
    ),
    (
        cc.JinxHearts(players=5, jinx="extra"),
        7,
        2,
        [
            "5C 10C 5D 9D 6H 9H 10H",
            "4C 12C 1D 4D 11D 12D 11H",
            "8C 9C 2D 8D 2H 3H 4H",
            "1C 2C 11C 7D 10D 5H 7H",
            "3C 6C 7C 3D 6D 8H 6*",
        ],
    ),
    (
        cc.Quinto(),
        7,
        3,
        [
            "7C AC 4D 9D KD AD 4H 9H AH 3S 7S QS",
            "4C 6C 9C 2D 5D 6D TD QD 7H 5S 6S AS",
            "2C 3C 5C TC QC KC 8D JD 3H KH 8S JS",
            "8C JC 5H 6H TH JH QH 2S 4S 9S TS BJ",
        ],
    ),
    (
        cc.Quinto(joker=False),
        8,
        0,
        [
            "8C TC QC KC 5D 8D KD 5H 4S 7S JS AS",
            "3C 4C AC 6D 7D TD AD AH 2S 8S TS KS",
            "6C 7C 9C 2D QD 2H 9H JH KH 3S 5S 6S",
            "2C 3D 4D 9D JD 3H 4H 6H 7H 8H TH QH",
        ],
    ),
    (
        cc.FourAFour(),
        7,
        0,
        [
            "9C QC 5D 7D 8D JD 3H 4H 6H 8H AH 4S QS",
            "2C 3C 4C JC 3D 6D KD 9H 7S 9S TS JS KS RJ",
            "7C 8C 9D TD QD AD TH JH QH 2S 3S 6S 8S AS",
            "5C 6C TC KC AC 2D 4D 2H 5H 7H KH 5S BJ",
        ],
    ),
    (
        cc.FourAFour(),
        7,
        3,
        [
            "7C AC 4D 9D AD 2H 4H 5H 9H TH 2S 4S QS KS",
            "2C 3C 4C TC 2D 5D 7D JD KD 8H AH 3S TS AS",
            "5C 6C 9C JC QC KC QH 5S 6S 7S 8S 9S RJ",
            "8C 3D 6D 8D TD QD 3H 6H 7H JH KH JS BJ",
        ],
    ),
]

PERFT_OF_SEED_7 = [
    (cc.Hearts(), 6, 2_944_656),
    (cc.Hearts(passing=False), 12, 795_336),
    (cc.JinxHearts(), 6, 373_248),
    (cc.JinxHearts(players=5, jinx="extra", passing=False), 13, 2_224_836),
    (cc.Quinto(), 8, 353_604),
    (cc.Quinto(free_joker=True, fives=True, doubling=True), 11, 1_371_861),
    (cc.FourAFour(), 10, 1_478_619),
    (cc.FourAFour(forks=False), 10, 1_217_883),
]


@pytest.mark.parametrize(("game", "seed", "number", "hands"), SEEDED_DEALS)
def test_seeded_deals(game, seed, number, hands):
    assert [str(hand) for hand in game.deal(seed, number).dealt_hands] == hands


@pytest.mark.parametrize(("game", "depth", "count"), PERFT_OF_SEED_7, ids=repr)
def test_perft(game, depth, count):
    assert game.deal(7).perft(depth) == count


def test_deals_keys_and_perft_are_the_same_on_every_cpu_path_and_in_every_process():
    code = """
import random
import cardcore as cc
for name in ("hearts", "jinx", "quinto", "4a4"):
    state, rng = cc.game(name).deal(7), random.Random(7)
    while not state.is_over:
        print(state.key(), state.perft(3), state.distinct_moves())
        state.play(rng.choice(state.legal_moves()))
    print(state.to_record())
"""
    outputs = {run_python(code, path) for path in (*CPU_PATHS, CPU_PATHS[-1])}
    assert len(outputs) == 1
    assert "scores" in outputs.pop()
