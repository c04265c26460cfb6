"""`from_view`, and all that can be wrong with what views are given."""

import pickle
import random
import re

import numpy as np
import pytest

import cardcore as cc
from support import default_games, every_game, full_decks, play_randomly
from view_support import piles_of, some_views


def rebuilt(view, moves=None):
    return view.game.from_view(
        view.seat,
        view.dealt,
        view.history() if moves is None else moves,
        passed=view.passed,
        received=view.received,
        leader=None if view.history() else view.player,
        sizes=view.dealt_sizes,
        number=view.number,
        totals=view.totals,
    )


@every_game
def test_from_view_rebuilds_a_view_from_its_members(game):
    for _, view in some_views(game, deals=4, step=3):
        if not view.is_over and (view.phase != "pass" or view.player == view.seat):
            twin = rebuilt(view)
            assert (twin, twin.key(), str(twin)) == (view, view.key(), str(view))
            assert np.array_equal(twin.tensor(), view.tensor())
            assert (twin.sample(0), twin.legal_moves()) == (view.sample(0), view.legal_moves())


@default_games
def test_from_view_takes_names_and_needs_no_more_than_it_must(game):
    view = play_randomly(game.deal(4, 2, [10] * 4), 4, moves=20).view(3)
    moves = ((np.int64(seat), game.move_name(move).lower()) for seat, move in view.history())
    passed = " ".join(map(game.card_name, view.passed))
    deal = {"received": str(view.received), "number": 2, "totals": [10] * 4}
    assert game.from_view(3, str(view.dealt), moves, passed=passed, **deal) == view
    arrays = np.array(view.history()), np.array(view.passed, int)
    assert game.from_view(3, int(view.dealt), arrays[0], passed=arrays[1], **deal) == view


@full_decks
def test_a_changed_move_either_fits_or_is_named(game):
    rng = random.Random(0)
    named = 0
    for _, view in some_views(game, deals=2, step=5):
        if view.is_over or not view.history():
            continue
        moves = view.history()
        index = rng.randrange(len(moves))
        seat = moves[index][0] if rng.random() < 0.8 else rng.randrange(game.players)
        moves[index] = (seat, rng.randrange(game.num_moves))
        try:
            changed = rebuilt(view, moves)
        except ValueError as error:
            first = int(re.match(r"moves\[(\d+)\]", str(error))[1])
            assert first >= index
            if first and "the deal is over" not in str(error):
                assert rebuilt(view, moves[:first]).count_worlds() > 0
            with pytest.raises(ValueError, match=re.escape(f"moves[{first}]")):
                rebuilt(view, moves[: first + 1])
            named += 1
        else:
            assert cc.from_record(changed.sample(0).to_record()).view(view.seat).history() == moves
    assert named


def history(text):
    return [(int(word[0]), word[1:]) for word in text.split()]


HEARTS = cc.Hearts(passing=False)
HAND = "2C 5C 9C 2D 3D 4D 2H 3H 4H 2S 3S QS AS"
NO_TWO = HAND.replace("2C", "3C")
CLIMBING = "4C 4D 5C 5D 6C 8C 9C TC JC QC KC AC 2C"
QUINTO = "AC KC QC AD KD QD AH KH QH AS KS QS"


@pytest.mark.parametrize(
    ("game", "hand", "moves", "message"),
    [
        (
            HEARTS,
            HAND,
            "02C 1AC 2AC",
            "moves[2], AC by seat 2, cannot be: seat 1 played AC already",
        ),
        (HEARTS, HAND, "02C 15C", "moves[1], 5C by seat 1, cannot be: seat 0 holds 5C"),
        (HEARTS, HAND, "02C 2AC", "moves[1], AC by seat 2, cannot be: it is seat 1's turn"),
        (HEARTS, HAND, "1AC", "moves[0], AC by seat 1, cannot be: the first lead is with seat 0"),
        (HEARTS, HAND, "05C", "moves[0], 5C by seat 0, cannot be: must lead 2C"),
        (HEARTS, NO_TWO, "1AC", "moves[0], AC by seat 1, cannot be: whatever seat 1 holds"),
        (HEARTS, NO_TWO, "32C 02D", "moves[1], 2D by seat 0, cannot be: must follow clubs"),
        (HEARTS, NO_TWO, "32C 0AC", "moves[1], AC by seat 0, cannot be: seat 0 does not hold"),
        (
            HEARTS,
            HAND,
            "02C 1AC 2AD 33C 1KC 2QC 3AH",
            "moves[5], QC by seat 2, cannot be: seat 2 showed out of clubs in moves[2]",
        ),
        # Ten clubs are out, so somebody has one.
        (HEARTS, HAND, "02C 1AD 2KD 3QD 0AS", "moves[3], QD by seat 3, cannot be: whatever"),
        # Only ten point cards are out, too few for a hand of nothing else.
        (HEARTS, HAND, "02C 1AH", "moves[1], AH by seat 1, cannot be"),
        (cc.Quinto(), QUINTO, "22C", "moves[0], 2C by seat 2, cannot be: the first lead is with"),
        (cc.Quinto(), QUINTO, "1pass", "moves[0], pass by seat 1, cannot be: must play a card"),
        (cc.Quinto(doubling=True), QUINTO, "1redouble", "only an opponent's double"),
        (cc.Quinto(target=5), QUINTO, "1BJ 22C 33C 0AC", "moves[3], AC by seat 0, ends the deal"),
        (
            cc.Quinto(target=5),
            QUINTO,
            "1BJ 22C 33C 0AC 0KC",
            "moves[4], KC by seat 0, cannot be: the deal is over",
        ),
        (cc.FourAFour(), CLIMBING, "1pass", "the leader may not pass"),
        (
            cc.FourAFour(),
            CLIMBING,
            "1444",
            "moves[0], 444 by seat 1, cannot be: seat 1 cannot hold",
        ),
        (cc.FourAFour(), CLIMBING, "1K 27", "moves[1], 7 by seat 2, cannot be: 7 does not beat K"),
        (cc.FourAFour(), CLIMBING, "14 27", "moves[1], 7 by seat 2, cannot be: seat 0 is asked"),
        (cc.FourAFour(), CLIMBING, "17 2pass 377", "77 does not beat 7"),
        (cc.FourAFour(forks=False), CLIMBING, "17 277", "77 does not beat 7"),
        (cc.FourAFour(), CLIMBING, "177 2fork", "moves[1], fork by seat 2, cannot be"),
        (cc.FourAFour(), CLIMBING, "17 3fork 3hook", "moves[2], hook by seat 3, cannot be"),
        (cc.FourAFour(), CLIMBING, "17 3pass", "moves[1], pass by seat 3, cannot be: it is seat 2"),
        (cc.FourAFour(forks=False), CLIMBING, "17 3fork", "moves[1], fork by seat 3, cannot be"),
        (
            cc.Hearts(),
            HAND,
            "02C",
            "moves[0], 2C by seat 0, cannot be: the passes have not arrived",
        ),
    ],
)
def test_an_impossible_table_names_its_first_move(game, hand, moves, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        game.from_view(0, hand, history(moves))


def test_a_passed_card_binds_its_taker():
    swap = {"passed": "9C QS AS", "received": "KH KD KS"}
    with pytest.raises(ValueError, match=r"moves\[2\], 9C by seat 2, cannot be: 9C was passed to"):
        cc.Hearts().from_view(0, HAND, history("02C 1AC 29C"), **swap)
    with pytest.raises(ValueError, match=r"moves\[1\], AD by seat 1, cannot be"):
        cc.Hearts().from_view(0, HAND, history("02C 1AD"), **swap)
    assert cc.Hearts().from_view(0, HAND, passed="2C QS AS", received="KH KD KS").player == 1


def test_a_finished_deal_has_no_view_from_one_hand():
    view = play_randomly(HEARTS.deal(0), 0).view(0)
    with pytest.raises(ValueError, match=r"moves\[51\], .* ends the deal"):
        rebuilt(view)
    with pytest.raises(ValueError, match=r"moves\[52\], .* the deal is over"):
        rebuilt(view, view.history() * 1000)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"seat": 4}, ValueError, "seat must be from 0 to 3"),
        ({"seat": None}, TypeError, "seat must be an int"),
        ({"dealt": "2C 3C"}, ValueError, "seat 0 is dealt 13 cards, not 2$"),
        ({"dealt": None}, TypeError, "cards must be"),
        ({"dealt": NO_TWO, "number": 3}, ValueError, "leader is needed .* seat 1 or 2 or 3"),
        ({"leader": 2, "number": 3}, ValueError, "leader cannot be 2"),
        (
            {"dealt": NO_TWO, "number": 3, "moves": [(1, "2C")], "leader": 2},
            ValueError,
            r"moves\[0\], 2C by seat 1, cannot be: `leader` says that seat 2 began",
        ),
        ({"leader": 9}, ValueError, "leader must be from 0 to 3"),
        ({"passed": "AC"}, ValueError, "does not hold AC"),
        ({"passed": "QS QS"}, ValueError, "QS is repeated"),
        ({"passed": "QS AS 2S 3S"}, ValueError, "passes 3 cards, not 4"),
        ({"passed": "QS AS 2S"}, ValueError, "receives 3 cards after the pass, not 0"),
        ({"passed": "QS", "received": "KH KD KS"}, ValueError, "passes 3 cards, not 1"),
        ({"passed": "QS AS 2S", "received": "KH KD QS"}, ValueError, "QS cannot be both"),
        ({"passed": "QS", "number": 3}, ValueError, "no cards are passed in deal 3"),
        ({"passed": b"ab"}, TypeError, "cards must be"),
        ({"sizes": [13, 13, 13]}, ValueError, "sizes must give 4 hands"),
        ({"sizes": [13, 14, 13, 12]}, ValueError, "sizes must give 4 hands"),
        ({"sizes": 13}, TypeError, "sizes must be a list"),
        ({"moves": "2C"}, TypeError, "moves must be a list"),
        ({"moves": ["2C"]}, TypeError, r"moves\[0\] must be a \(seat, move\) pair"),
        ({"moves": [(0, "2C"), (1, "1X")]}, cc.NotationError, r"moves\[1\]: cannot read"),
        ({"moves": [(0, 2**70)]}, ValueError, r"moves\[0\]: move must be from 0 to 51"),
        ({"moves": [(-1, 0)]}, ValueError, r"moves\[0\]: seat must be from 0 to 3"),
        ({"number": -1}, ValueError, "number must be"),
        ({"totals": [0]}, ValueError, "totals must have 4"),
    ],
)
def test_wrong_arguments_of_from_view(arguments, error, message):
    with pytest.raises(error, match=message):
        cc.Hearts().from_view(**{"seat": 0, "dealt": HAND, **arguments})


def test_the_long_hands_of_4a4_can_be_anywhere():
    game = cc.FourAFour()
    assert game.from_view(0, CLIMBING, leader=1).hand_sizes == (13, 14, 14, 13)
    assert (
        game.from_view(0, CLIMBING, leader=1, sizes=[13, 13, 14, 14]).sample().hand_sizes[3] == 14
    )
    with pytest.raises(ValueError, match=r"seat 1 is dealt 14 cards, not 13: .*`sizes`"):
        game.from_view(1, CLIMBING, leader=0)


def test_piles_that_do_not_fit():
    state = play_randomly(HEARTS.deal(0), 0, moves=4)
    view, piles = state.view(0), list(piles_of(state))
    lowest = piles[1] & -piles[1]
    for wrong, error, message in [
        (piles[:4], ValueError, "there must be 5 piles"),
        ([*piles, 0], ValueError, "there must be 5 piles"),
        ("2C", TypeError, "masks must be a list"),
        ([-1, *piles[1:]], ValueError, "seat 0's hand: the mask -1"),
        ([*piles[:4], None], TypeError, "the face-down pile: cards must be"),
        ([piles[1], piles[0], *piles[2:]], ValueError, "seat 0's hand cannot hold"),
        ([*piles[:2], piles[2] | lowest, *piles[3:]], ValueError, "cannot be in both"),
        ([piles[0], piles[1] ^ lowest, *piles[2:]], ValueError, "must have 12 cards, not 11"),
    ]:
        with pytest.raises(error, match=message):
            view.world(wrong)
    assert piles_of(view.world([str(HEARTS.cards(pile)) for pile in piles])) == tuple(piles)


@pytest.mark.parametrize("member", ["tensor", "sample_hands"])
def test_a_wrong_out_is_refused_before_anything_is_written(member):
    view = HEARTS.deal(0).view(0)
    fill = view.tensor if member == "tensor" else lambda out=None: view.sample_hands(4, 0, out)
    right = np.full_like(fill(), 99)
    read_only = right.copy()
    read_only.flags.writeable = False
    for out, message in [
        (right[1:], "shape"),
        (right.astype(np.float32), "dtype"),
        (read_only, "read-only"),
        (np.repeat(right, 2, axis=0)[::2], "strided"),
    ]:
        with pytest.raises(ValueError, match=message):
            fill(out)
        assert (out == 99).all()
    with pytest.raises(TypeError, match="NumPy array"):
        fill(right.tolist())
    assert fill(right) is right
    assert np.array_equal(right, fill())


def test_wrong_numbers():
    state = HEARTS.deal(0)
    view = state.view(state.player)
    for call in [
        lambda: state.view(4),
        lambda: state.view(-1),
        lambda: view.sample(-1),
        lambda: view.sample(2**64),
        lambda: view.sample_hands(-1),
        lambda: view.sample_hands(2**70),
        lambda: view.evaluate(0),
        lambda: view.evaluate(5, threads=0),
    ]:
        with pytest.raises(ValueError, match="must be"):
            call()
    for call in [lambda: state.view(None), lambda: view.evaluate(1.5), lambda: view.sample("7")]:
        with pytest.raises(TypeError, match="must be an int"):
            call()
    for call in [cc.View, lambda: cc.View.__new__(cc.View)]:
        with pytest.raises(TypeError, match="cannot create"):
            call()


@every_game
def test_a_damaged_pickle_raises_or_is_a_sound_view(game):
    rng = random.Random(0)

    def damaged(fact):
        if isinstance(fact, bytes):
            place = rng.randint(0, len(fact))
            return fact[:place] + bytes([rng.randrange(60)]) + fact[place + rng.randrange(2) :]
        if isinstance(fact, int):
            return rng.choice([fact + 1, fact - 1, fact ^ 1 << rng.randrange(64), 0, -1])
        return rng.choice([None, (), (200,) * game.players])

    refused = 0
    for _, view in some_views(game, deals=2, step=3):
        restore, facts = view.__reduce__()
        for index, fact in enumerate(facts):
            try:
                loaded = restore(*facts[:index], damaged(fact), *facts[index + 1 :])
            except (ValueError, TypeError):
                refused += 1
            else:
                assert pickle.loads(pickle.dumps(loaded.sample(0))).view(loaded.seat) == loaded
    assert refused
