"""A position that is cut out of a real deal behaves as the deal does."""

import json
import pickle
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import cardcore as cc
from cardcore import capi
from cardcore._pictures.scene import scene_of_state
from cardcore.bots._heuristic import _JUDGES
from positions import can_be_cut, hands_of, position_of
from support import (
    default_games,
    endgame,
    every_game,
    every_position,
    lopsided_deal,
    play_randomly,
)


def cuts(game, seed):
    totals = [game.target - 45, 10] * 2 if isinstance(game, cc.Quinto) and seed % 2 else None
    deal = lopsided_deal(game, seed, seed, totals) if seed % 2 else game.deal(seed, seed)
    return [state for state in every_position(deal, seed) if can_be_cut(state)]


def table_of(state):
    names = "phase player hand_sizes face_down trick leader trick_winner tricks_won"
    names += " hearts_broken trick_value to_beat last_player"
    members = [getattr(state, name, None) for name in names.split()]
    return members, state.legal_moves(), state.distinct_moves(), state.scores(), state.key()


@every_game
def test_a_cut_plays_on_as_the_deal_does(game):
    for seed in (0, 1):
        for real in cuts(game, seed):
            position = position_of(real)
            assert table_of(position) == table_of(real)
            assert position.history() == []
            assert list(position.dealt_hands) == hands_of(real)
            # Equal positions use their random numbers alike, in the lanes too.
            assert np.array_equal(position.playouts(64, 1), real.playouts(64, 1))
            if sum(real.hand_sizes) <= 10:
                assert cc.solve(position).move_values == cc.solve(real).move_values
            start, made = position.clone(), len(real.history())
            for _, move in play_randomly(real, seed).history()[made:]:
                position.play(move)
            assert table_of(position) == table_of(real)
            assert position.match_winners == real.match_winners
            assert position.history() == real.history()[made:]
            for _ in position.history():
                position.undo()
            assert position == start
            assert table_of(position) == table_of(start)
            with pytest.raises(IndexError):
                position.undo()


@every_game
def test_states_and_views_survive_pickles_records_and_sampling(game):
    rng = random.Random(1)
    for real in cuts(game, 2)[:2] + cuts(game, 3)[::5]:
        state = play_randomly(position_of(real), 1, moves=rng.choice([0, 0, 1, 3, 999]))
        assert pickle.loads(pickle.dumps(state)) == state
        assert cc.from_record(json.loads(json.dumps(state.to_record()))) == state
        view = state.view(rng.randrange(game.players))
        assert pickle.loads(pickle.dumps(view)) == view
        assert view.hand_sizes == state.hand_sizes
        assert view.world([*hands_of(state), state.face_down], 1).view(view.seat) == view
        world = view.sample(rng.randrange(99))
        again = cc.from_record(world.to_record())
        assert again == world
        assert table_of(again) == table_of(world)
        assert hash(world.view(view.seat)) == hash(view)
        assert np.array_equal(world.view(view.seat).tensor(), view.tensor())


def shares(cards, sizes):
    if not sizes:
        yield ()
        return
    for first in combinations(cards, sizes[0]):
        for rest in shares([card for card in cards if card not in first], sizes[1:]):
            yield (first, *rest)


def worlds_by_brute_force(state, seat):
    """Deal the unseen cards in every way, and keep those in which the seat would see the same."""
    game, view, record = state.game, state.view(seat), state.to_record()
    piles = [*state.dealt_hands, state.face_down]
    hidden = [pile for pile in range(len(piles)) if pile != seat]
    unseen = [card for pile in hidden for card in piles[pile]]
    facts = {**record["position"], "number": state.number, "totals": state.totals}
    movers = range(game.players) if "phase" in facts else [facts["player"]]
    for share in shares(unseen, [len(piles[pile]) for pile in hidden]):
        for pile, cards in zip(hidden, share, strict=True):
            piles[pile] = cards
        for mover in movers:
            try:
                world = game.from_position(
                    piles[:-1], **facts | {"player": mover, "face_down": piles[-1]}
                )
                for player, move in view.history():
                    asks_another = world.phase in ("fork", "hook") and world.player != seat
                    if asks_another and game.move_name(move) not in ("fork", "hook"):
                        world.play("pass")
                    if world.player != player:
                        raise ValueError
                    world.play(move)
            except ValueError:
                continue
            if not world.is_over:
                yield tuple(map(int, [*hands_of(world), world.face_down]))


def check_sampler(state, seat):
    view = state.view(seat)
    worlds = Counter(worlds_by_brute_force(state, seat))
    assert view.count_worlds() == worlds.total()
    bits = np.array(list(worlds))[:, :, None] >> np.arange(state.game.num_cards) & 1
    assert np.allclose(view.marginals(), np.average(bits, axis=0, weights=list(worlds.values())))
    drawn = view.sample_hands(30 * worlds.total(), 1)
    assert set(map(tuple, drawn.tolist())) == set(worlds)
    weights = np.random.default_rng(1).uniform(0.2, 1, bits.shape[1:])
    likelihoods = (weights**bits).prod(axis=(1, 2)) * list(worlds.values())
    assert np.allclose(view.marginals(weights=weights), np.average(bits, 0, likelihoods))


@pytest.mark.parametrize(
    ("game", "moves_left"),
    [
        (cc.Hearts(), 7),
        (cc.Hearts(), 6),
        (cc.JinxHearts(players=3, jinx="extra"), 7),
        (cc.JinxHearts(players=5), 7),
        (cc.Quinto.preset("hoyle"), 3),
    ],
    ids=repr,
)
def test_trick_samplers_against_brute_force(game, moves_left):
    for seed in range(4):
        state = play_randomly(position_of(endgame(game, seed, moves_left)), seed, moves=seed % 3)
        check_sampler(state, state.player)


@pytest.mark.parametrize(
    "facts",
    [
        {"player": 1},
        {"player": 3, "to_beat": "5", "last_player": 0},
        {"player": 2, "to_beat": "7", "last_player": 0, "phase": "fork"},
        {"player": 0, "to_beat": "9", "last_player": 3, "phase": "hook"},
    ],
)
def test_4a4_sampler_against_brute_force(facts):
    start = cc.FourAFour().from_position(["9S 4C", "3H 7S", "7C 7D 4D", "BJ"], **facts)
    for seat in range(4):
        check_sampler(start, seat)
        state = play_randomly(start.clone(), seat, moves=2)
        if not state.is_over:
            check_sampler(state, seat)


def test_a_view_does_not_show_who_is_asked_to_fork():
    game = cc.FourAFour()
    facts = {"to_beat": "7", "last_player": 0, "phase": "fork"}
    asked = game.from_position(["4C", "5C 6C", "7C 7D", "8C 9C"], 2, **facts)
    not_asked = game.from_position(["4C", "5C 7C", "6C 7D", "8C 9C"], 1, **facts)
    assert asked.legal_moves() == [game.parse_move("pass"), game.parse_move("fork")]
    assert asked.view(3) == not_asked.view(3)
    assert asked.view(3).player == 1


def test_3h_is_with_a_seat_that_has_played():
    game = cc.FourAFour()
    deal = game.deal(1)
    opener = deal.player
    deal.play(deal.legal_moves()[0])
    chances = position_of(deal).view(deal.player).marginals()
    assert chances[opener, game.parse_card("3H")] == 1


def test_the_first_trick_shows_who_has_2c():
    game = cc.Hearts(passing=False, open_any_club=True)
    deal = game.deal(1)
    leader = deal.player
    deal.play(deal.legal_moves()[-1])
    view = position_of(deal).view(deal.player)
    assert view.marginals()[leader, game.parse_card("2C")] == 1
    assert view.count_worlds() == deal.view(deal.player).count_worlds()


@default_games
def test_tensors_differ_from_the_deal_only_in_what_was_played(game):
    game = game.replace(passing=False) if "passing" in game.options else game
    real = next(state for state in cuts(game, 4)[21:] if state.phase == "play")
    ours, theirs = (state.view(real.player).tensor() for state in (position_of(real), real))
    width = 37 if game.name == "jinx" else game.num_cards
    first = width * (3 if "passing" in game.options else 1)
    played = slice(first, first + 4 * width)
    assert ours[played].sum() == len(getattr(real, "trick", ()))
    ours[played] = theirs[played]
    # What earlier tricks showed a seat to lack is forgotten, and so is who led first in 4A4.
    forgotten = (
        slice(-8, -4) if game.name == "4a4" else slice(first + 8 * width, first + 12 * width)
    )
    assert (ours[forgotten] <= theirs[forgotten]).all()
    ours[forgotten] = theirs[forgotten]
    assert np.array_equal(ours, theirs)


@default_games
def test_batches_step_positions_and_then_deal_whole_hands(game):
    states = [position_of(real) for real in cuts(game, 4)[5::9]]
    batch = pickle.loads(pickle.dumps(cc.Batch.from_states(states, seed=1)))
    while not any(state.is_over for state in states):
        tensors = [state.view(state.player).tensor() for state in states]
        assert np.array_equal(batch.observe(), tensors)
        moves = batch.legal().argmax(axis=1)
        returns, done = batch.step(moves)
        for state, move in zip(states, moves, strict=True):
            state.play(move)
        assert returns.tolist() == [list(state.returns()) for state in states]
    assert batch.state(done.argmax()).to_record()["format"] == 1


@default_games
def test_compiled_callers_and_datasets_take_a_position(game):
    state = position_of(cuts(game, 4)[-7])
    position = capi.position(state)
    tensors = []
    while not state.is_over:
        assert capi.key(position) == state.key()
        tensors.append(state.view(state.player).tensor())
        move = state.legal_moves()[-1]
        state.play(move)
        assert capi.play(position, move) >= 0
    assert np.array_equal(next(iter(cc.dataset([state])))["tensors"], tensors)


@default_games
@pytest.mark.parametrize("name", ["heuristic", "pimc", "ismcts", "expert"])
def test_bots_finish_a_position(game, name):
    bot = cc.bots.make(name, seed=1, **({} if name == "heuristic" else {"simulations": 40}))
    state = position_of(cuts(game, 4)[-10])
    while not state.is_over:
        view = state.view(state.player)
        assert set(view.evaluate(8, 1)) == set(state.legal_moves())
        state.play(bot(view))


@pytest.mark.parametrize("game", [cc.Hearts(passing=False), cc.Quinto(), cc.FourAFour()], ids=repr)
def test_a_position_with_nothing_played_is_an_ordinary_deal(game):
    deal = game.deal(3)
    assert game.from_position(deal.dealt_hands, deal.player) == deal


def test_positions_that_differ_only_in_earlier_play_are_told_apart():
    game = cc.Hearts()
    one, other = (
        game.from_position(["3C", "4C", "5C", "6C"], 0, points={0: 13, seat: 13}) for seat in (1, 2)
    )
    assert one != other
    assert one.view(0) != other.view(0)
    assert one.view(0).key() != other.view(0).key()


@default_games
def test_the_heuristic_knows_what_is_gone(game):
    game = game.replace(passing=False) if "passing" in game.options else game
    heuristic = _JUDGES[game.name]
    for real in cuts(game, 4):
        ours, theirs = (state.view(real.player) for state in (position_of(real), real))
        for move in real.legal_moves():
            assert heuristic(ours).priority(move) == heuristic(theirs).priority(move)


def history_tells_a_policy_more(real):
    """A policy reads voids, and who played spades in Hearts or high cards in 4A4."""
    game = real.game
    held = game.cards(sum(map(int, hands_of(real))))
    if game.name == "4a4":
        return not game.cards("A23.A23.A23.A23.BJRJ") <= held
    if game.name == "hearts" and not game.cards("AKQJT98765432...") <= held:
        return True
    suits = [game.card_name(card)[-1] for _, card in real.history()]
    return any(suit != suits[index // 4 * 4] for index, suit in enumerate(suits))


@default_games
def test_a_policy_knows_what_is_gone(game):
    game = game.replace(passing=False) if "passing" in game.options else game
    policy = cc.Policy.default(game)
    deals = [real for seed in range(0, 40, 2) for real in cuts(game, seed)[4:16]]
    alike = [real for real in deals if not history_tells_a_policy_more(real)]
    assert len(alike) >= 10
    for real in alike:
        ours, theirs = (state.view(real.player) for state in (position_of(real), real))
        assert policy.chances(ours) == policy.chances(theirs)


@default_games
def test_a_picture_shows_the_whole_last_play(game):
    for real in cuts(game, 4)[1::3]:
        position = position_of(real)
        move = real.legal_moves()[-1]
        position.play(move)
        real.play(move)
        ours, theirs = scene_of_state(position), scene_of_state(real)
        assert (ours.trick, ours.combination) == (theirs.trick, theirs.combination) or (
            game.move_name(move) == "pass"
        )
