"""Seatings, duels, matches, parts of runs, and whether the stated errors are true."""

import hashlib
import inspect
import json
import pickle
import warnings
from collections import Counter
from itertools import combinations, permutations
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.stats import binom

import cardcore as cc
from arena_players import InStep, highest_by_name, lowest
from cardcore._arena import settings_of
from cardcore._arena.running_stats import RunningStats
from support import DEFAULT_GAMES, run_python

HEARTS = cc.Hearts()
JINX = cc.JinxHearts(players=3, passing=False)
RANDOM = cc.bots.make("random", 1)
TABLES = [*DEFAULT_GAMES, *(cc.JinxHearts(players=count) for count in (2, 3, 5, 6))]


def records_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("game", TABLES, ids=repr)
def test_a_duel_has_every_arrangement_with_every_dealer(game, tmp_path):
    seats, players = range(game.players), [lowest, RANDOM]
    halves = [{0, 2}] if game.name == "quinto" else map(set, combinations(seats, len(seats) // 2))
    sides = {frozenset(side) for half in halves for side in (half, set(seats) - half)}
    deals = len(sides) // 2 * len(seats)
    result = cc.duel(game, *players, range(5, 5 + deals), 7, records=tmp_path / "all")
    records = records_in(tmp_path / "all")
    seen, returns = set(), np.zeros((deals, 2))
    for index, record in enumerate(records):
        number, places = 5 + index // 2, record["places"]
        state = game.deal(7, number)
        while (seat := state.player) is not None:
            state.play(players[places[seat]](state.view(seat)))
        assert cc.from_record(record) == state and record["deal_id"] == f"7:{number}"
        assert record["players"] == [("lowest", "random")[place] for place in places]
        assert places == [1 - place for place in records[index ^ 1]["places"]]
        seen.add((frozenset(seat for seat in seats if places[seat] == 0), state.dealer))
        np.add.at(returns[index // 2], places, state.returns())
    assert seen == {(side, dealer) for side in sides for dealer in seats}
    assert result.returns == pytest.approx(returns / len(seats))
    assert result.margin(0, 1)[0] == pytest.approx(result.means[0] - result.means[1])


@pytest.mark.parametrize("game", TABLES, ids=repr)
@pytest.mark.parametrize("matches", [False, True])
def test_a_player_leads_itself_by_nothing(game, matches):
    assert cc.duel(game, RANDOM, RANDOM, 3, matches=matches).margin(0, 1) == (0, 0)


def test_a_mixed_seating_has_every_order_with_every_dealer_and_pass(tmp_path):
    cc.arena(HEARTS, [lowest] * 4, 24, records=tmp_path / "all")
    seen = Counter((tuple(r["places"]), r["number"] % 4) for r in records_in(tmp_path / "all"))
    assert seen == {(order, dealer): 1 for order in permutations(range(4)) for dealer in range(4)}


def test_a_mixed_seating_ranks_no_player_above_itself():
    def passes_hearts(view):
        return view.legal_moves()[-(view.phase == "pass")]

    game, players = cc.JinxHearts(players=3), [passes_hearts, passes_hearts, lowest]
    with pytest.warns(UserWarning, match="neighbours") as caught:
        lead, error = cc.arena(game, players, 300, 7, seating="fixed").margin(0, 1)
    assert abs(lead) > 3 * error and caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        lead, error = cc.arena(game, players, 300, 7).margin(0, 1)
        cc.arena(game, players, 2, 7, seating="fixed").margin(0)
    assert abs(lead) < 2.5 * error


@pytest.mark.parametrize("game", [cc.Hearts(target=40), cc.Quinto(), JINX], ids=repr)
def test_matches_are_whole_and_scored_by_wins(game, tmp_path):
    result = cc.duel(game, lowest, RANDOM, 4, 7, matches=True, records=tmp_path / "all")
    records, returns, seeds = iter(records_in(tmp_path / "all")), np.zeros((4, 2)), set()
    for first in records:
        seed, number = int(first["deal_id"].split(":")[0]), int(first["match_id"].split(":")[1])
        match, record = cc.Match(game, seed), first
        while True:
            assert record["deal_id"] == f"{seed}:{match.state.number}"
            for move in record["moves"]:
                match.state.play(move)
            assert cc.from_record(record) == match.state and record["places"] == first["places"]
            if match.is_over:
                break
            match.next_deal()
            record = next(records)
        seeds.add((seed, number))
        shares = np.isin(range(game.players), match.winners) / len(match.winners)
        np.add.at(returns[number], first["places"], shares - shares.mean())
    assert len(seeds) == len(dict(seeds)) == result.deals == 4
    assert result.returns == pytest.approx(returns / game.players) and "4 matches" in repr(result)


def test_parts_of_a_run_join():
    def play(deals, game=JINX, one=lowest, seed=7, **keywords):
        return cc.duel(game, one, RANDOM, deals, seed, **keywords)

    start, middle, end = play(3), play(range(3, 5)), play(range(5, 9))
    ends = pickle.loads(pickle.dumps(end + start))
    assert ends.numbers.tolist() == [0, 1, 2, 5, 6, 7, 8]
    assert ends + middle == play(9)
    with pytest.raises(ValueError, match="both have deal 5"):
        ends + play(range(4, 7))
    changes = {"game": HEARTS, "one": highest_by_name, "seed": 8, "seating": "fixed"}
    for name, value in (changes | {"matches": True}).items():
        with pytest.raises(ValueError, match=f"differ in {name.replace('one', 'names')}"):
            start + play(range(3, 5), **{name: value})
    with pytest.raises(TypeError):
        start + 1


def test_an_interrupted_run_can_be_finished():
    def presses_ctrl_c(view):
        if view.number == stop_at:
            raise KeyboardInterrupt
        return lowest(view)

    def play(deals):
        return cc.duel(JINX, presses_ctrl_c, RANDOM, deals, 7)

    for stop_at in 0, 4:
        with pytest.raises(KeyboardInterrupt) as caught, warnings.catch_warnings(action="error"):
            play(9)
        part, stop_at = caught.value.result, None
        assert f"{part.deals} deals" in repr(part)
        assert part + play(range(part.deals, 9)) == play(9)


def test_a_run_stops_at_the_first_whole_cycle_that_is_sure_enough():
    def play(deals, **keywords):
        return cc.arena(JINX, [lowest, RANDOM, RANDOM], deals, 7, seating="mixed", **keywords)

    def worst_error(count):
        part = cc.ArenaResult(JINX, result.names, 7, result.returns[:count])
        return max(part.margin(place)[1] for place in range(3))

    result = play(range(5, 10**9), error=0.25)
    assert result == play(range(5, 5 + result.deals))
    assert result.deals > 102 and result.deals % 6 == 0 and worst_error(result.deals) <= 0.25
    assert all(worst_error(count) > 0.25 for count in range(102, result.deals, 6))
    assert [play(most, error=100).deals for most in (5, 1000)] == [5, 102]


def test_a_player_that_takes_many_views_gets_hundreds(tmp_path):
    def play(*players):
        result = cc.duel(JINX, *players, 300, 7, records=tmp_path / "all")
        return result, (tmp_path / "all").read_bytes()

    one, other = InStep(lowest), InStep(highest_by_name)
    assert play(one, other) == play(lowest, highest_by_name)
    assert np.mean(one.sizes) > 100 and np.mean(other.sizes) > 100


def test_a_player_with_its_own_call_is_not_bypassed():
    class Contrary(InStep):
        def __call__(self, view):
            return highest_by_name(view)

    class Namesake:
        __call__ = staticmethod(highest_by_name)
        _moves_for = choose = policy = release = pytest.fail

    expected = cc.duel(JINX, highest_by_name, RANDOM, 3, 7, names=["a", "b"])
    for player in Contrary(lowest), Namesake(), Mock(side_effect=highest_by_name):
        assert cc.duel(JINX, player, RANDOM, 3, 7, names=["a", "b"]) == expected


@pytest.mark.parametrize("name", cc.bots.NAMES)
def test_each_bot_makes_its_own_moves_in_an_arena(name):
    searches = "simulations" in inspect.signature(type(cc.bots.make(name))).parameters
    bot = cc.bots.make(name, 1, **({"simulations": 30} if searches else {}))
    direct, wrapped = (cc.duel(JINX, one, RANDOM, 4, 7) for one in (bot, lambda view: bot(view)))
    assert np.array_equal(direct.returns, wrapped.returns)


def test_a_model_is_called_on_hundreds_of_deals():
    def model(tensors, legal):
        sizes.append(len(tensors))
        return np.sin(tensors.sum(axis=1, keepdims=True) + np.arange(legal.shape[1]))

    sizes, player = [], cc.bots.from_model(model, temperature=1, seed=1)
    result = cc.duel(JINX, player, RANDOM, 200, 7)
    assert max(sizes) > 200 and len(sizes) <= JINX.max_length
    one_by_one = cc.duel(JINX, lambda view: player(view), RANDOM, 20, 7)
    assert np.array_equal(one_by_one.returns, result.returns[:20])


@pytest.mark.parametrize("game", [*TABLES, cc.Quinto.preset("hoyle")], ids=repr)
@pytest.mark.parametrize("name", ["policy", "random"])
def test_bots_play_natively_as_they_do_through_python(game, name, tmp_path, monkeypatch):
    def play(players):
        found, path = [], tmp_path / "all"
        for matches in False, True:
            keywords = {"names": ["a", "b"], "records": path, "overwrite": True, "matches": matches}
            found.append(cc.duel(game, *players, 4, 7, **keywords))
            found += [record | {"digests": None} for record in records_in(path)]
        return found

    other = cc.train(game, deals=1, seed=1)
    bot = cc.bots.make(name, 1)
    expected = play([lambda view: bot(view), lambda view: other(view)])
    assert play([bot, lambda view: other(view)]) == play([bot, InStep(other)]) == expected
    monkeypatch.setattr("cardcore._arena.scheduler.take_turn", None)
    assert play([bot, other]) == expected


def test_a_policy_of_another_game_is_blamed():
    with pytest.raises(cc.PlayerError, match="plays Hearts, not Jinx"):
        cc.duel(JINX, cc.bots.make("policy", policy="uniform"), cc.Policy.default(HEARTS), 1)


def test_a_player_that_fails_only_on_many_views_is_blamed():
    with pytest.raises(cc.PlayerError, match=r"MemoryError.*given 8 views at once") as caught:
        cc.duel(JINX, RANDOM, InStep(lowest, most=1), 4, 7)
    assert caught.value.index == 1 and isinstance(caught.value.__cause__, MemoryError)


def assert_cover_as_they_should(margins, truth):
    leads, errors = np.transpose(margins)
    for width, chance in (1, 0.6827), (1.96, 0.95):
        low, high = binom.interval(0.999, len(leads), chance)
        assert low <= np.sum(abs(leads - truth) <= width * errors) <= high


@pytest.mark.parametrize("stop", [{"deals": 42}, {"error": 0.5}], ids=str)
def test_errors_cover_the_truth_in_whole_runs(stop):
    def first_or_last(salt):
        return lambda view: view.legal_moves()[-(hash((view.key(), salt)) >> 20 & 1)]

    # Equal players with other draws, so the true lead is 0.
    game = cc.JinxHearts(players=2, passing=False)
    margins = [
        cc.duel(game, first_or_last(seed), first_or_last(~seed), seed=seed, **stop).margin(0, 1)
        for seed in range(100)
    ]
    assert_cover_as_they_should(margins, 0)


def test_errors_cover_the_truth_after_an_early_stop_on_skewed_returns():
    # Runs are drawn from many real deals of Hearts, whose mean is then the truth.
    pool = cc.duel(HEARTS, lowest, RANDOM, 1200, 7)
    assert_cover_as_they_should(resampled_margins(pool.returns, 0.5, 500), pool.margin(0, 1)[0])


def test_errors_cover_the_truth_when_most_deals_are_ties():
    leads = np.zeros(10_000)
    leads[:100] = np.random.default_rng(2).normal(0.5, 1.5, 100)
    margins = resampled_margins(np.transpose([leads, -leads]) / 2, 0.02, 100)
    assert all(error > 0 for _, error in margins)
    assert_cover_as_they_should(margins, leads.mean())


def resampled_margins(pool, error, runs):
    settings = settings_of(HEARTS, (lowest, RANDOM), None, 7, "mixed", False, False)
    draws, margins = np.random.default_rng(1), []
    for _ in range(runs):
        stats = RunningStats(settings, range(10**6), error)
        while not stats.stops_early:
            stats.add(draws.choice(pool, 12).ravel().tolist())
        margins.append(stats.result().margin(0, 1))
    return margins


def test_a_run_of_ties_stops_at_its_limit_and_says_so():
    policy = cc.Policy.default(JINX)
    with pytest.warns(UserWarning, match="10,000 deals, of which all but 0 were ties") as caught:
        assert cc.arena(JINX, [policy] * 3, error=1).deals == 10_000
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert cc.duel(JINX, policy, policy, 10_020, error=1).deals == 10_020


def test_parts_join_only_if_the_built_in_players_are_the_same():
    def play(number, one):
        result = cc.duel(JINX, one, RANDOM, range(number, number + 1), 7, names=["a", "b"])
        return pickle.loads(pickle.dumps(result))

    make, good, poor = cc.bots.make, cc.Policy.default(JINX), cc.train(JINX, deals=1, seed=1)
    same = [good, make("policy", 1), make("policy", 2, policy=good), lambda view: good(view)]
    joined = sum(play(number, player) for number, player in enumerate(reversed(same)))
    assert joined.deals == 4
    others = [poor, make("heuristic"), make("policy", policy="uniform")]
    others += [make("pimc", simulations=2), make("pimc", simulations=3)]
    others += [make("pimc", simulations=2, policy=poor)]
    for one, other in combinations([joined, *(play(*pair) for pair in enumerate(others, 4))], 2):
        with pytest.raises(ValueError, match="weights or options of player 0, 'a'"):
            one + other


def test_digests_are_the_same_in_every_process_and_release():
    code = (
        "import cardcore as cc;"
        "bots = cc.bots.make('pimc', simulations=2, policy='uniform'), cc.bots.make('policy');"
        "print(*cc.duel(cc.JinxHearts(), *bots, 1)._digests)"
    )
    text = b'["pimc", {"policy": "uniform", "simulations": 2}]'
    expected = [hashlib.blake2b(text, digest_size=8).hexdigest(), cc.Policy.default(JINX)._digest]
    assert run_python(code).split() == expected
