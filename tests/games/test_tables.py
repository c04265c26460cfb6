"""Hearts for three and five, and both ducking games with other decks."""

import itertools
import math
import pickle
import random
import re
from collections import Counter, defaultdict

import numpy as np
import pytest

import cardcore as cc
from support import OTHER_TABLES, deck_of, every_position, play_randomly, random_table

TINY_HEARTS = cc.Hearts.preset("tiny")
TINY_JINX = cc.JinxHearts.preset("tiny")
other_tables = pytest.mark.parametrize("game", OTHER_TABLES, ids=repr)


def all_deals(game):
    def hands_from(cards, seats):
        if not seats:
            yield []
            return
        for hand in itertools.combinations(cards, game.deal(0).hand_sizes[0]):
            rest = [card for card in cards if card not in hand]
            yield from ([hand, *others] for others in hands_from(rest, seats - 1))

    return [game.from_hands(hands) for hands in hands_from(deck_of(game), game.players)]


def children(state):
    for move in state.legal_moves():
        child = state.clone()
        child.play(move)
        yield child


@pytest.mark.parametrize(("players", "absent", "size"), [(3, "2D", 17), (5, "2C 2D", 10)])
def test_three_and_five_leave_out_twos(players, absent, size):
    game = cc.Hearts(players=players)
    assert game.cards(set(range(52)) - set(deck_of(game))) == game.cards(absent)
    assert game.deal(1).hand_sizes == (size,) * players
    assert (game.deck, game.num_cards, game.num_moves) == (None, 52, 52)
    assert game.observation_shape == (163 + 167 * players,)


@pytest.mark.parametrize(
    ("players", "order", "offsets"),
    [
        (3, "left-across-right", [1, 2, 0]),
        (3, "left-right-across", [1, 2, 0]),
        (5, "left-across-right", [1, 2, 3, 4, 0]),
        (5, "left-right-across", [1, 4, 2, 3, 0]),
    ],
)
def test_the_passes_go_round(players, order, offsets):
    game = cc.Hearts(players=players, pass_order=order)
    assert [game.deal(0, number).pass_offset for number in range(2 * players)] == offsets * 2


def test_a_deck_is_given_in_any_form_and_reads_back_as_names():
    cards = TINY_HEARTS.cards(TINY_HEARTS.deck)
    for deck in (cards, int(cards), list(cards), cards.names(), "AKQ.AK2..AK2", str(cards).lower()):
        game = TINY_HEARTS.replace(deck=deck)
        assert game == TINY_HEARTS and game.deck == "2C KC AC 2H KH AH QS KS AS"
    assert cc.JinxHearts(deck=cc.JinxHearts().cards(2**36 - 1)).deal(3).dealt_hands == (
        cc.JinxHearts().deal(3).dealt_hands
    )


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("hearts", {"players": 6}, "players must be a whole number from 3 to 5"),
        ("hearts", {"deck": ""}, "a card for each of 4 seats, but has 0"),
        ("hearts", {"deck": "2C 2H"}, "a card for each of 4 seats, but has 2"),
        ("hearts", {"deck": "2C 3C 4C 5C 2H"}, "5 cards among 4 seats leave 1 over"),
        ("hearts", {"deck": "2C 3C 4C 2H"}, "hands of 4 cards or more, and these have 1"),
        ("hearts", {"deck": "2D 3D 4D 2H", "passing": False}, "must have a club"),
        ("hearts", {"deck": "2C 3C JD KS", "passing": False}, "must have a point card"),
        ("hearts", {"deck": "2C 2C"}, "deck: 2C is repeated"),
        ("hearts", {"deck": "2C BJ"}, "deck: 'BJ' is not in the 52-card deck"),
        ("hearts", {"deck": 1.5}, "deck: cards must be a string"),
        ("jinx", {"deck": "1C 2C 3C"}, "a card for each of 4 seats, but has 3"),
        ("jinx", {"deck": "1C 2C 3C 6*"}, "6* only with jinx='extra'"),
        ("jinx", {"hand_size": 0}, "hand_size must be a whole number from 1 to 18, or None"),
        ("jinx", {"hand_size": 10}, "at most 9 with 36 cards and 4 seats, not 10"),
        ("jinx", {"hand_size": 2}, "hands of 3 cards or more, and these have 2"),
    ],
)
def test_an_unplayable_table_is_refused_with_the_reason(name, options, reason):
    with pytest.raises(cc.OptionError, match=re.escape(reason)):
        cc.game(name, **options)


def test_a_card_that_the_deck_lacks_is_refused_wherever_cards_go_in():
    game, hands = TINY_HEARTS, ["2C KC AC", "2H KH AH", "QS KS AS"]
    for call in (
        lambda: game.from_hands([*hands[:2], "QS KS 3D"]),
        lambda: game.from_position(["KC", "KH", "3D"], 0),
        lambda: game.from_position(["", "KH", "KS"], 1, trick="3D"),
        lambda: game.from_view(0, "2C KC 3D"),
        lambda: game.from_view(0, hands[0], [(0, "2C"), (1, "3D")]),
        lambda: TINY_JINX.from_position(["5C", "6C"], 0, face_down="1H 3D"),
    ):
        with pytest.raises(ValueError, match=r"deck has no 3D|3D, which this game's deck lacks"):
            call()


def test_messages_name_the_decks_own_opening_card_and_moon():
    game = cc.Hearts(players=5, passing=False)
    state = game.deal(1)
    with pytest.raises(cc.IllegalMove, match="must lead 3C"):
        state.play(max(state.hand(state.player)))
    with pytest.raises(ValueError, match="has 3C, so it leads"):
        game.from_position(state.dealt_hands, (state.player + 1) % 5)
    assert "give each other seat 16" in " ".join(TINY_HEARTS._rules_summary())


def test_the_moon_is_the_decks_points():
    hands = ["2C AH AS", "KC 2H QS", "AC KH KS"]
    for moon, scores in [("others", (0, 16, 16)), ("shooter", (-16, 0, 0)), ("off", (16, 0, 0))]:
        state = TINY_HEARTS.replace(moon=moon).from_hands(hands)
        for card in ["2C", "KC", "AC", "KS", "AS", "QS", "AH", "2H", "KH"]:
            state.play(card)
        assert state.scores() == scores


def test_a_deal_in_pbn_has_a_hand_for_each_seat():
    state = TINY_HEARTS.from_hands(["2C KC AC", "2H KH AH", "QS KS AS"])
    assert TINY_HEARTS.from_hands("E:.AK2.. AKQ... -") == state
    assert TINY_HEARTS.from_view(2, "N:- - AKQ...", leader=0) == state.view(2)
    five = cc.Hearts(players=5, deck="2C 3C 4C 5C 2H", passing=False)
    assert five.from_hands("W:...2 ...3 ...4 ...5 .2..").hand(4) == five.cards("3C")
    with pytest.raises(cc.NotationError, match=r"has 5 hands .* not 4"):
        five.from_hands("N:...2 ...3 ...4 ...5")
    with pytest.raises(cc.NotationError, match="starts with N:, E: or S:, not 'W:'"):
        TINY_HEARTS.from_hands("W:.AK2.. AKQ... -")


@pytest.mark.parametrize(("game", "count"), [(TINY_HEARTS, 1680), (TINY_JINX, 90)], ids=repr)
def test_counts_and_marginals_are_those_of_enumeration(game, count):
    states = all_deals(game)
    assert len(states) == count
    rng = random.Random(0)
    while not states[0].is_over:
        worlds = defaultdict(list)
        for state in states:
            worlds[state.view(1)].append(state)
        for view in rng.sample(list(worlds), min(len(worlds), 60)):
            held = np.zeros((game.players + 1, game.num_cards))
            for state in worlds[view]:
                piles = [*map(state.hand, range(game.players)), state.face_down]
                for pile, cards in enumerate(piles):
                    held[pile, list(cards)] += 1
            assert view.count_worlds() == len(worlds[view])
            assert np.allclose(view.marginals(), held / len(worlds[view]))
            assert np.allclose(view.marginals(weights=np.ones_like(held)), view.marginals())
        states = [child for state in states for child in children(state)]


def test_the_largest_count_is_exact():
    view = cc.Hearts(players=5).deal(1).view(0)
    assert view.count_worlds() == math.factorial(40) // math.factorial(10) ** 4


def test_shuffles_of_a_deck_with_gaps_are_uniform():
    counts = Counter(TINY_JINX.deal(seed).dealt_hands for seed in range(9000))
    assert len(counts) == 90 and 60 < min(counts.values()) <= max(counts.values()) < 145


def paranoid_value(state, seat):
    if state.is_over:
        return state.returns()[seat]
    values = [paranoid_value(child, seat) for child in children(state)]
    return max(values) if state.player == seat else min(values)


def chances_of_scores(state):
    if state.is_over:
        return Counter({state.scores(): 1.0})
    chances = Counter()
    for child in children(state):
        for scores, chance in chances_of_scores(child).items():
            chances[scores] += chance / len(state.legal_moves())
    return chances


@pytest.mark.parametrize("seed", range(120))
def test_the_solver_the_lanes_and_the_bounds_agree_with_the_whole_tree(seed):
    game = random_table(seed, most_cards=12)
    state = game.deal(seed, seed)
    while state.phase == cc.Phase.PASS:
        play_randomly(state, seed, moves=1)
    play_randomly(state, seed, moves=seed % 2)
    for seat in range(game.players):
        assert cc.solve(state, seat).value == pytest.approx(paranoid_value(state, seat))
    chances, n = chances_of_scores(state), 4096
    counts = Counter(map(tuple, state.playouts(n, seed).tolist()))
    assert counts.keys() <= chances.keys()
    for scores, chance in chances.items():
        assert abs(counts[scores] - n * chance) < 5 * math.sqrt(n * chance) + 3
        returns = np.mean(scores) - np.array(scores)
        assert game.min_return - 1e-9 <= min(returns) <= max(returns) <= game.max_return + 1e-9


@pytest.mark.parametrize("seed", range(60))
def test_any_table_is_stored_viewed_and_played(seed):
    game = random_table(seed)
    policy, heuristic = cc.Policy.default(game), cc.bots.make("heuristic", seed=0)
    for state in list(every_position(game.deal(seed, seed), seed))[seed % 3 :: 3]:
        view = state.view(state.player or 0)
        assert cc.from_record(state.to_record()) == state == pickle.loads(pickle.dumps(state))
        assert cc.view_from_record(view.to_record()) == view == view.sample(0).view(view.seat)
        if not state.is_over:
            assert {policy(view), heuristic(view)} <= set(state.legal_moves())


@other_tables
def test_files_of_other_tables_name_an_option_that_release_0_2_refuses(game):
    usual, state = type(game)(), game.deal(1)
    newer = {"deck", "hand_size"} | ({"players"} if game.name == "hearts" else set())
    for rules in (state.to_record()["rules"], state.view(0).to_record()["rules"]):
        assert newer & rules.keys()
    assert newer & game.__reduce__()[1][1].keys()
    assert not newer & usual.deal(1).view(0).to_record()["rules"].keys()


@other_tables
def test_a_critic_counts_as_trained_only_at_its_own_tables(game):
    usual = type(game)()
    trained = cc.train(game, deals=256, seed=1)
    assert (trained._deals_under(game), trained._deals_under(usual)) == (256, 0)
    trained = cc.train(usual, deals=256, seed=1)
    assert (trained._deals_under(game), trained._deals_under(usual)) == (0, 256)
    assert cc.Policy.default(usual)._deals_under(usual) > 100_000


def test_a_views_key_tells_tables_apart():
    games = [TINY_JINX, TINY_JINX.replace(deck="5C 6C 7C 1D 1H 2H 3H")]
    assert len({game.from_view(0, "5C 6C").key() for game in games}) == 2
