"""Matches: the score sheet, and when they end."""

import pickle

import pytest

import cardcore as cc
from support import default_games, play_randomly


def finish(match):
    """Play the match at random, and return its deals."""
    states = [play_randomly(match.state, 0)]
    while not match.is_over:
        assert match.winners == ()
        states.append(play_randomly(match.next_deal(), len(states)))
    return states


@default_games
def test_deals_are_numbered_seeded_and_summed(game):
    match = cc.Match(game, seed=4, deals=3)
    totals = (0,) * game.players
    for number, state in enumerate(finish(match)):
        assert (state.number, state.totals) == (number, totals)
        assert state.dealt_hands == game.deal(4, number).dealt_hands
        totals = tuple(map(sum, zip(totals, state.scores(), strict=True)))
    assert match.totals == totals
    best = max(game.score_sign * total for total in totals)
    assert match.winners == tuple(s for s, t in enumerate(totals) if game.score_sign * t == best)


@pytest.mark.parametrize("game", [cc.Hearts(), cc.Quinto()], ids=repr)
def test_a_match_runs_to_the_target(game):
    for seed in range(20):
        match = cc.Match(game, seed)
        last = finish(match)[-1]
        assert max(match.totals) >= game.target
        assert match.winners == last.match_winners != ()


@pytest.mark.parametrize("game", [cc.JinxHearts(), cc.FourAFour()], ids=repr)
def test_a_match_of_one_deal(game):
    assert len(finish(cc.Match(game, 0))) == 1


def test_only_quintos_target_cuts_a_fixed_number_of_deals_short():
    assert len(finish(cc.Match(cc.Hearts(), 0, deals=30))) == 30
    assert len(finish(cc.Match(cc.JinxHearts(), 0, deals=30))) == 30
    assert len(finish(cc.Match(cc.Quinto(), 0, deals=30))) < 10


def test_totals_count_the_current_deal_only_once_it_is_over():
    match = cc.Match(cc.Hearts(), 0)
    scores = play_randomly(match.state, 0).scores()
    assert match.totals == scores
    match.state.undo()
    assert match.totals == (0, 0, 0, 0)


def test_next_deal_needs_a_finished_deal_and_an_open_match():
    match = cc.Match(cc.JinxHearts(), 0)
    with pytest.raises(ValueError, match="deal 0 is not finished"):
        match.next_deal()
    finish(match)
    with pytest.raises(ValueError, match="the match is over"):
        match.next_deal()


def test_a_pickled_match_goes_on_alike():
    match = cc.Match(cc.Hearts(), deals=3)
    play_randomly(match.state, 1, moves=20)
    assert finish(pickle.loads(pickle.dumps(match))) == finish(match)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="deals must be from 1"):
        cc.Match(cc.Hearts(), deals=0)
    with pytest.raises(TypeError, match="game must be a game"):
        cc.Match("hearts")
