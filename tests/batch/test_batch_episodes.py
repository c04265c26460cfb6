"""Opponents, forced moves and matches, against the same episodes played out with states."""

import copy
import pickle

import numpy as np
import pytest

import cardcore as cc
from batches import assert_rows_show, states_of
from positions import can_be_cut, position_of
from support import default_games, endgame, every_game, every_position

RANDOM = cc.bots.make("random", seed=5)
BEST = cc.bots.make("policy", 0)
HEURISTIC = cc.bots.make("heuristic")


def lowest(view):
    return view.legal_moves()[0]


def table(game, *players):
    """The caller in seat 1, and these players in turn in the other seats."""
    return [None if seat == 1 else players[seat % len(players)] for seat in range(game.players)]


class Model:
    """One row, by the words of the manual."""

    def __init__(self, game, row, seed, opponents=None, skip_forced=False, matches=False):
        self.opponents = opponents or [None] * game.players
        self.skip_forced, self.matches, self.row = skip_forced, matches, row
        self.shuffles = cc.Batch(game, row + 1, seed)
        self.state = self.shuffles.state(row)
        self.go_on()

    def deal(self, totals=None):
        self.shuffles.reset()
        plain = self.shuffles.state(self.row)
        self.state = plain.game.from_hands(plain.dealt_hands, plain.number, totals)

    def go_on(self):
        """Return the returns of each episode that ends."""
        ended = []
        while True:
            state, legal = self.state, self.state.legal_moves()
            if state.is_over and self.matches and not state.match_winners:
                self.deal(np.add(state.totals, state.scores()))
            elif state.is_over:
                won = np.isin(range(state.game.players), state.match_winners)
                ended.append(won / won.sum() - 1 / len(won) if self.matches else state.returns())
                self.deal()
            elif self.opponents[state.player]:
                state.play(self.opponents[state.player](state.view(state.player)))
            elif self.skip_forced and len(legal) == 1:
                state.play(legal[0])
            else:
                return ended


def assert_follows_the_model(game, episodes, **settings):
    batch = cc.Batch(game, 2, seed=3, **settings)
    models = [Model(game, row, 3, **settings) for row in range(2)]
    while episodes > 0:
        assert_rows_show(batch, {model.row: model.state for model in models})
        moves = batch.choose()
        returns, done = batch.step(moves)
        for row, model in enumerate(models):
            model.state.play(moves[row])
            ended = model.go_on()
            assert done[row] == bool(ended)
            assert returns[row] == pytest.approx(ended[0] if ended else np.zeros(game.players))
        episodes -= done.sum()


@every_game
def test_opponents_move_as_they_do_alone(game):
    assert_follows_the_model(game, 3, opponents=table(game, BEST, lowest, HEURISTIC, BEST))


@default_games
@pytest.mark.parametrize("has_opponents", [False, True])
def test_forced_moves_are_skipped(game, has_opponents):
    opponents = table(game, BEST, BEST, lowest) if has_opponents else None
    assert_follows_the_model(game, 4, opponents=opponents, skip_forced=True)


@pytest.mark.parametrize(
    "game", [cc.Hearts(target=30), cc.Quinto(target=150), cc.JinxHearts(), cc.FourAFour()], ids=repr
)
@pytest.mark.parametrize("has_opponents", [False, True])
def test_an_episode_can_be_a_match(game, has_opponents):
    opponents = table(game, BEST, BEST, lowest) if has_opponents else None
    assert_follows_the_model(game, 3, opponents=opponents, matches=True, skip_forced=has_opponents)


def test_a_finished_match_stays_until_it_is_reset():
    batch = cc.Batch(cc.Hearts(target=40), 20, seed=1, auto_reset=False, matches=True)
    while (batch.players >= 0).any():
        batch.step(batch.choose())
    returns, done = batch.step(batch.choose())
    assert done.all()
    for row, state in enumerate(states_of(batch)):
        assert returns[row].tolist() == [(s in state.match_winners) - 0.25 for s in range(4)]
    assert batch.totals().any()
    batch.reset()
    assert not batch.totals().any()


def test_totals_stay_within_what_a_state_can_have():
    state = endgame(cc.Hearts(), 1, 0)
    tied = [10**9, 10**9, *(26 - 10**9 - score for score in state.scores()[2:])]
    batch = cc.Batch.from_states([endgame(cc.Hearts(), 1, 0, totals=tied)], matches=True)
    assert batch.totals().tolist() == [[10**9, 10**9, 26 - 10**9, 26 - 10**9]]


@pytest.mark.parametrize("player", [RANDOM, lowest], ids=["native", "python"])
def test_an_episode_with_no_choice_is_passed_over(player):
    game = cc.Hearts()
    states = [endgame(game, 1, 3), endgame(game, 1, 0)]
    settings = {"seed": 1, "opponents": table(game, player), "skip_forced": True}
    batch = cc.Batch.from_states(states, **settings)
    assert [(state.number, state.player) for state in states_of(batch)] == [(2, 1), (2, 1)]
    assert not batch.step(batch.choose())[1].any()
    kept = cc.Batch.from_states(states, auto_reset=False, **settings)
    assert states_of(kept) == [states[1]] * 2
    assert kept.step([None, None])[0].tolist() == [list(states[1].returns())] * 2


@every_game
def test_a_bot_that_does_not_draw_chooses_as_it_does_alone(game):
    states = list(every_position(game.deal(1, 1), 1))
    states[:0] = [position_of(state) for state in states[20:30] if can_be_cut(state)]
    batch = cc.Batch.from_states(states)
    for bot in (HEURISTIC, BEST, cc.bots.from_model(lambda tensors, legal: legal.cumsum(axis=1))):
        moves = [bot(state.view(state.player)) for state in states[:-1]]
        assert batch.choose(bot).tolist() == [*moves, -1]


def assert_drawn_by(moves, chances):
    shares = np.bincount(moves, minlength=max(chances) + 1)[list(chances)] / len(moves)
    assert shares == pytest.approx(np.array([*chances.values()]) / sum(chances.values()), abs=0.03)


@default_games
def test_a_policy_draws_by_its_chances(game):
    policy = cc.Policy.default(game)
    state = next(
        state
        for state in every_position(game.deal(1, 3), 1)
        if 0.3 < max(policy.chances(state.view(state.player)).values()) < 0.7
    )
    view, copies = state.view(state.player), [state] * 4000
    chances, batch = policy.chances(view), cc.Batch.from_states(copies, seed=1)
    assert_drawn_by(batch.choose(policy), chances)
    assert_drawn_by(batch.choose(policy, 4), {move: p**0.25 for move, p in chances.items()})
    assert set(batch.choose(policy, 0)) == {policy(view)}
    opponents = [policy if seat == view.seat else None for seat in range(game.players)]
    played = states_of(cc.Batch.from_states(copies, seed=1, opponents=opponents))
    assert_drawn_by([row.history()[len(state.history())][1] for row in played], chances)


@pytest.mark.parametrize("bot", [RANDOM, BEST], ids=["random", "policy"])
def test_a_bot_is_not_called_through_python_but_its_subclass_is(monkeypatch, bot):
    class Lowest(type(bot)):
        __call__ = staticmethod(lowest)

    monkeypatch.setattr(type(bot), "__call__", lambda *_: 1 / 0)
    batch = cc.Batch(cc.Hearts(), 20, seed=1, opponents=table(cc.Hearts(), bot))
    assert np.array_equal(batch.choose(Lowest()), batch.legal().argmax(axis=1))


@default_games
def test_threads_pickles_and_copies_change_nothing(game):
    opponents = table(game, cc.Policy.default(game), BEST, RANDOM)
    settings = {"opponents": opponents, "skip_forced": True, "matches": True}
    batch, threaded = (cc.Batch(game, 600, 1, threads, **settings) for threads in (1, 2))
    others = [threaded]
    for turn in range(20):
        if turn == 3:
            others += [pickle.loads(pickle.dumps(batch)), copy.copy(batch), copy.deepcopy(batch)]
        returns, _ = batch.step(batch.choose())
        for other in others:
            assert np.array_equal(other.step(other.choose())[0], returns)
    assert all(states_of(other) == states_of(batch) for other in others)
    taken = batch.take([0, 1, 2])
    taken.reset()
    assert (taken.players == 1).all()


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (lambda batch: 1 / 0, ZeroDivisionError, r"player of seat \d in row \d"),
        (lambda batch: exec("raise KeyboardInterrupt"), KeyboardInterrupt, None),
        (lambda batch: batch.legal(), RuntimeError, "in use"),
        (lambda batch: 99, cc.IllegalMove, r"^row \d: the player of seat \d: there is no move 99"),
        (lambda batch: None, TypeError, r"^row \d: the player of seat \d: .*NoneType"),
    ],
)
@pytest.mark.parametrize("call", ["step", "reset"])
def test_an_opponent_that_fails_changes_nothing(fault, error, message, call):
    patience = [10**6]

    def flaky(view):
        patience[0] -= 1
        return lowest(view) if patience[0] else fault(batch)

    game = cc.Hearts()
    batch, twin = (cc.Batch(game, 6, 1, opponents=table(game, bot)) for bot in (flaky, lowest))
    for _ in range(2):
        for each in (batch, twin):
            each.step(each.choose())
    rows = [5, 0, 2, 1]
    arguments = [batch.legal(rows=rows).argmax(axis=1)] if call == "step" else []
    patience[0] = 8
    with pytest.raises(error, match=message):
        getattr(batch, call)(*arguments, rows=rows)
    assert_rows_show(batch, dict(enumerate(states_of(twin))))
    for each in (batch, twin):
        getattr(each, call)(*arguments, rows=rows)
    assert states_of(batch) == states_of(twin)


def test_a_model_is_asked_about_many_rows_at_once():
    sizes = []

    def model(tensors, legal):
        sizes.append(len(tensors))
        return np.broadcast_to(-np.arange(52.0), legal.shape)

    game = cc.Hearts()
    bots = (cc.bots.from_model(model), lowest)
    batch, twin = (cc.Batch(game, 12, 1, opponents=table(game, bot)) for bot in bots)
    assert states_of(batch) == states_of(twin)
    assert max(sizes) >= 9


def test_a_model_that_fails_names_the_rows_that_it_was_asked_about():
    bot = cc.bots.from_model(lambda tensors, legal: np.full(legal.shape, np.nan))
    with pytest.raises(ValueError, match=r"(?s)is NaN.*rows \[5, 2\]"):
        cc.Batch(cc.Hearts(), 6).choose(bot, rows=[5, 2])


def test_an_illegal_move_of_a_player_names_the_rule():
    with pytest.raises(cc.IllegalMove, match=r"^row 0: the player of seat 0: .*does not hold"):
        cc.Batch(cc.Hearts(), 1, 1).choose(lambda view: min({*range(52)} - {*view.hand}))


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"opponents": RANDOM}, TypeError, "for each seat"),
        ({"opponents": [None, RANDOM]}, ValueError, "4 entries, not 2"),
        ({"opponents": [RANDOM] * 4}, ValueError, "at least one"),
        ({"opponents": [None, None, "random", None]}, TypeError, "seat 2 must be a policy"),
        ({"opponents": table(cc.Hearts(), cc.Policy.default("4a4"))}, ValueError, "plays 4A4"),
        ({"skip_forced": 1}, TypeError, "skip_forced must be True or False"),
        ({"matches": None}, TypeError, "matches must be True or False"),
    ],
)
def test_wrong_settings(settings, error, message):
    with pytest.raises(error, match=message):
        cc.Batch(cc.Hearts(), 1, **settings)


def test_a_game_of_forced_moves_alone_cannot_skip_them():
    with pytest.raises(ValueError, match="skip_forced would leave you no move"):
        cc.Batch(cc.JinxHearts(hand_size=1, passing=False), 1, skip_forced=True)
