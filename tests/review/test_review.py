"""`cc.review` and `cardcore review`."""

import itertools
import json
import signal
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

import cardcore as cc
from bench import calibration
from cardcore._review import action_values, checked_judge, choices_in, judge
from cardcore._review.deals import ReviewedDeal, Summary
from cardcore.bots._flat import FlatBot
from cardcore.cli import main
from support import default_games, play_randomly, played_down_to

QUICK = "pimc:simulations=100"


class Noisy(FlatBot):
    """A move is truly worth `slope` times its id. Worlds differ much, and each has noise of 1."""

    slope = 0.0

    def __call__(self, view):
        return view.legal_moves()[0]

    def _open(self, view):
        rng = np.random.default_rng([self.seed, view.key()])
        worlds, noise = rng.normal(0, 50, (25, 1)), rng.normal(0, 1, (25, view.game.num_moves))
        picked = sum(view.passed) if view.phase == "pass" else 0
        worth = self.slope * (np.arange(view.game.num_moves) + picked)
        means = worlds - worlds.mean() + noise + worth
        return SimpleNamespace(group_means=lambda moves, groups: means[:, moves])


class Sloped(Noisy):
    slope = 3.0


def test_losses_and_their_errors_are_those_of_paired_worlds():
    misses = []
    for seed in range(16):
        state = play_randomly(cc.FourAFour().deal(seed), seed)
        views = {index: view for index, view, _ in choices_in(state, None)}
        for choice in cc.review(state, bot=Sloped(seed)):
            assert choice.best == max(views[choice.index].legal_moves())
            if choice.best == choice.played:
                assert choice.loss == choice.error == 0
            else:
                misses.append((choice.loss - 3 * (choice.best - choice.played)) / choice.error)
    assert abs(np.mean(misses)) < 0.25 and 0.85 < np.std(misses) < 1.2


def test_the_luckiest_of_equal_moves_is_not_taken_for_better():
    """On one sample the best of 13 would lead by 1.2 errors. Dropping gains leaves 0.4."""
    deals = [play_randomly(cc.Hearts().deal(seed), seed, moves=12) for seed in range(25)]
    losses = [choice.loss for state in deals for choice in cc.review(state, bot=Noisy(0))]
    assert min(losses) == 0 and np.mean(losses) < 0.5 * np.sqrt(2 / 25)


def test_a_total_over_equal_moves_is_not_biased():
    summary = Summary(0)
    for seed in range(60):
        state = play_randomly(cc.Hearts().deal(seed), seed, moves=12)
        summary.add(ReviewedDeal(seed, state, list(judge(state, None, Noisy(0)))))
    assert all(abs(total.loss) < 3 * total.error for total in summary.totals)


def test_errors_match_the_spread_over_seeds():
    """They include the noise of the inference."""
    policy, ratios = cc.Policy.default("hearts"), []
    for deal, cards in itertools.product(range(3, 9), (19, 27, 35)):
        state = played_down_to(cc.Hearts(), deal, cards)
        view = state.view(state.player)
        if len(view.distinct_moves()) > 1:
            worst = min(view.distinct_moves(), key=policy.chances(view).get)
            judges = [cc.bots.make("expert", seed, simulations=400) for seed in range(12)]
            found = np.array([action_values.value_moves(each, view, worst)[1:] for each in judges])
            if found.any():  # else the move loses nothing in any world
                ratios.append(found[:, 0].std(ddof=1) / np.sqrt((found[:, 1] ** 2).mean()))
    assert len(ratios) > 4 and 0.7 < np.mean(ratios) < 1.4


@pytest.mark.parametrize(
    "options",
    [
        {"simulations": 1},
        {"seconds": 1e-9},
        {"seconds": 1e-9, "policy": lambda tensors, legal: np.zeros(legal.shape)},
    ],
)
def test_the_smallest_budgets_give_values_and_errors(options):
    bot = cc.bots.make("expert", 0, **options)
    state = play_randomly(cc.Hearts().deal(1), 1, 24)
    judged = list(judge(state, 0, bot))
    valued = [each for one in judged for each in one.values]
    valued += action_values.advise(bot, cc.Hearts().deal(1).view(0), 3)
    assert np.isfinite([each[1:] for each in valued]).all()
    assert any(each.loss > 0 and each.error > 0 for each in valued)


def test_a_choice_among_touching_cards_loses_nothing():
    for card in "5D", "6D", "7D":
        hands = ["5D 6D 7D", "2D KD 3C", "9D 4C 5C", "AD 6C 7C"]
        state = cc.Hearts().from_position(hands, 0, points=[13, 7, 6, 0])
        state.play(card)
        [choice] = cc.review(state)
        assert (choice.best, choice.loss, choice.error) == (choice.played, 0, 0)


def test_a_pass_is_valued_as_a_whole():
    # No two of seat 0's cards touch.
    own = cc.Hearts().cards(range(0, 52, 4))
    rest = [card for card in range(52) if card not in own]
    state = cc.Hearts().from_hands([own, rest[:13], rest[13:26], rest[26:]])
    hand = list(state.hand(0))
    for left in (3, 2, 1):
        advice = action_values.advise(Sloped(0), state.view(0), 99)
        assert len({frozenset(each.moves) for each in advice}) == len(advice) == 1 + 10 * left
        for picks, value, loss, _ in advice:
            assert len(picks) == left
            assert value == pytest.approx(3 * sum((*picks, *state.picked(0))), abs=1.5)
            assert loss == pytest.approx(advice[0].value - value) and loss > -1.5
        assert max(advice[0].moves) == hand[-1]
        state.play(hand.pop(0))


def test_advice_seldom_leaves_the_bot_for_an_equal_move():
    views = [cc.FourAFour().deal(seed) for seed in range(40)]
    views = [state.view(state.player) for state in views]
    kept = [action_values.advise(Noisy(0), view, 5)[0].moves == (Noisy(0)(view),) for view in views]
    assert np.mean(kept) > 0.75


@default_games
@pytest.mark.parametrize("name", ["expert", "pimc", "ismcts"])
def test_every_move_that_was_not_forced_is_reviewed(game, name):
    state = play_randomly(game.deal(5), 5)
    before, replay, expected = state.clone(), game.deal(5), []
    for index, (seat, move) in enumerate(state.history()):
        if seat == 2 and len(replay.legal_moves()) > 1:
            expected.append((index, seat, move))
        replay.play(move)
    choices = cc.review(state, 2, cc.bots.make(name, 0, simulations=60))
    assert [choice[:3] for choice in choices] == expected and state == before
    assert choices[0]._fields == ("index", "seat", "played", "best", "loss", "error")
    assert all((choice.loss > 0) == (choice.best != choice.played) for choice in choices)


def test_a_review_knows_only_what_the_seat_knew():
    state = play_randomly(cc.Hearts().deal(2), 2, moves=22)
    other = state.view(1).sample(0)
    assert other.dealt_hands != state.dealt_hands
    bot = cc.bots.make("expert", 0, simulations=100)
    assert cc.review(state, 1, bot) == cc.review(other, 1, bot) != []


def test_a_blunder_with_a_touching_card_is_found():
    """The last seat could duck the queen of spades, and takes it with the ace."""
    hands = ["3C 4C", "5C 6C", "7C 8C", "2S KS AS"]
    state = cc.Hearts().from_position(hands, 3, trick="3S QS 4S", points=[3, 4, 3, 3])
    state.play("AS")
    [choice] = cc.review(state)
    assert state.game.move_name(choice.best) == "2S"
    assert (choice.loss, choice.error) == pytest.approx((13, 0))


def test_the_moon_try_is_valued_as_searching_rivals_let_it_come_out():
    """Random playouts promise +13 here. A moon comes off or not, so few worlds say little."""
    reviewer, experts = checked_judge(None), cc.bots.make("expert", 1, simulations=200)
    _, value, returns = calibration.moon_try(reviewer, cc.bots.make("policy"), worlds=1500)
    assert value == pytest.approx(np.mean(returns), abs=2)
    searched = np.mean(calibration.moon_try(reviewer, experts, worlds=36)[2])
    assert abs(value - searched) < (13 - searched) / 2


@pytest.mark.parametrize(
    ("arguments", "kind", "cause"),
    [
        ({"state": cc.Hearts().deal(0).view(0)}, TypeError, "must be a State"),
        ({"seat": 4}, ValueError, "seat"),
        ({"bot": cc.bots.make("heuristic", 0)}, TypeError, "values moves"),
        ({"bot": "expert"}, TypeError, "bots.make"),
        ({"bot": min}, TypeError, "values moves"),
    ],
)
def test_wrong_arguments_are_named(arguments, kind, cause):
    with pytest.raises(kind, match=cause):
        cc.review(**{"state": cc.Hearts().deal(0)} | arguments)


def test_a_subclass_with_its_own_arguments_reviews_as_its_base_does():
    class Quick(cc.bots.PimcBot):
        def __init__(self):
            super().__init__(1, simulations=40)

    state = play_randomly(cc.Hearts().deal(0), 0, moves=2)
    base = cc.bots.make("pimc", 1, simulations=40)
    assert cc.review(state, bot=Quick()) == cc.review(state, bot=base) != []


DEALS = [play_randomly(cc.JinxHearts(players=n).deal(n), n, moves=16) for n in (4, 3)]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    cc.write_records("deals", DEALS)

    def run(*args, status=0):
        assert main(["review", "--bot", QUICK + ",seed=1", *map(str, args)]) == status
        return capsys.readouterr()

    return run


def test_the_command_lists_the_worst_moves(command):
    bot = cc.bots.make("pimc", 1, simulations=100)
    choices = [(n, each) for n in (1, 2) for each in cc.review(DEALS[n - 1], bot=bot)]
    report = json.loads(command("deals", "--json").out)
    assert [row["loss"] for row in report["choices"]] == [each.loss for _, each in choices]
    rows = [line.split() for line in command("deals", "--worst", 3).out.splitlines()[3:7]]
    worst = sorted(choices, key=lambda pair: -pair[1].loss)[:3]
    assert [(*row[:3], row[-3]) for row in rows[:3]] == [
        (str(n), str(each.index + 1), str(each.seat), f"{each.loss:.2f}") for n, each in worst
    ]
    assert rows[3] == []
    some = json.loads(command("deals", "--json", "--deal", 2, "--seat", 1).out)["choices"]
    assert some == [row for row in report["choices"] if (row["deal"], row["seat"]) == (2, 1)]


def test_a_wrong_record_is_reported_and_the_rest_reviewed(command, tmp_path):
    name = tmp_path / ("[red]\x9b2J" if sys.platform == "win32" else "[red]\x1b[2J")
    name.write_text('{"game": "\\u001b[2J", "hands": []}\n' + (tmp_path / "deals").read_text())
    out, err = command(name, status=1)
    assert "line 1" in err and "in 2 deals" in out and "[red]" in out and "\x1b" not in out + err


def test_deals_that_the_policy_does_not_play_are_reported(command):
    cc.Policy.default("jinx").save("mine")
    cc.write_records("mixed", [play_randomly(cc.Hearts().deal(0), 0, moves=2), DEALS[0]])
    out, err = command("mixed", "--bot", QUICK + ",policy=mine", status=1)
    assert "deal 1 cannot be judged: this policy plays Jinx Hearts, not Hearts" in err
    assert "in 1 deal" in out


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["nothing"], 1, "No such file"),
        (["deals", "--deal", 3], 1, "no deal 3"),
        (["deals", "--deal", 2, "--seat", 3], 1, "no seat 3"),
        (["deals", "--bot", "heuristic"], 2, "cannot value moves"),
        (["deals", "--html", "deals"], 2, "would replace"),
        (["-", "--html", "deals"], 2, "no page of a review"),
        (["deals", "--html", "no/folder"], 1, "No such file"),
    ],
)
def test_a_wrong_call_changes_nothing(command, args, status, cause):
    out, err = command(*args, status=status)
    assert not out and cause in err and err.count("\n") == 1
    assert list(cc.read_records("deals")) == DEALS


def test_a_signal_keeps_what_has_been_reviewed(command, monkeypatch, tmp_path):
    calls = []

    def value_moves(*args):
        calls.append(args)
        if len(calls) == 4:
            signal.raise_signal(signal.SIGTERM)
        return action_values.value_moves(*args)

    monkeypatch.setattr("cardcore._review.value_moves", value_moves)
    out, _ = command("deals", "--html", "page", status=130)
    assert "3 choices in 1 deal" in out
    assert (tmp_path / "page").read_text("utf-8").count('class="values"') == 3


@pytest.mark.parametrize("name", ["page.html", "page.html.gz"])
def test_a_page_replaces_an_earlier_page(command, tmp_path, name):
    command("deals", "--html", name)
    before = (tmp_path / name).stat().st_size
    command("deals", "--html", name, "--deal", 2)
    assert 0 < (tmp_path / name).stat().st_size < before


def test_a_page_holds_one_deal_at_a_time_in_memory(command):
    def peak(deals):
        cc.write_records("many", [play_randomly(cc.Hearts().deal(0), 0, moves=4)] * deals)
        tracemalloc.start()
        try:
            command("many", "--html", "page", "--worst", 1, "--bot", "pimc:simulations=13")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    command("deals", "--html", "page", "--deal", 1)  # loads the templates
    assert peak(16) < 2 * peak(4)


def test_json_does_not_hold_the_choices_in_memory(command, monkeypatch, tmp_path):
    size = 10**6
    monkeypatch.setattr("cardcore.cli._review._rows_of", lambda deal: [str(deal.place % 10) * size])
    cc.write_records("many", [cc.Hearts().deal(0)] * 30)
    with open("out", "w") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        tracemalloc.start()
        try:
            command("many", "--json")
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    choices = json.loads((tmp_path / "out").read_text())["choices"]
    assert choices == [str(place % 10) * size for place in range(1, 31)]
    assert peak < 20 * size


def test_a_users_module_may_make_the_judge(command, tmp_path, monkeypatch):
    (tmp_path / "judges.py").write_text(
        "import cardcore as cc\n"
        "judge = cc.bots.make('expert', 1, simulations=20)\n"
        "broken = cc.bots.make('pimc', policy=lambda tensors, masks: 1 / 0)\n"
    )
    monkeypatch.setattr(sys, "path", list(sys.path))
    report = json.loads(command("deals", "--bot", "judges:judge", "--json", "--deal", 2).out)
    expected = cc.review(DEALS[1], bot=cc.bots.make("expert", 1, simulations=20))
    assert [row["loss"] for row in report["choices"]] == [each.loss for each in expected] != []
    assert "raised ZeroDivisionError" in command("deals", "--bot", "judges:broken", status=1).err


def test_a_position_is_reviewed_from_its_start(command, tmp_path):
    hands = ["QS 3C", "AS 4C", "2H 5C", "KH 6C"]
    state = cc.Hearts().from_position(hands, 0, points=[0, 5, 6, 0])
    state.play("QS")
    cc.write_records("position", [play_randomly(state, 0)])
    first, *_ = json.loads(command("position", "--json", "--html", "page").out)["choices"]
    assert (first["index"], first["played"], set(first["values"])) == (0, "QS", {"QS", "3C"})
    assert (tmp_path / "page").read_text("utf-8").count("<template data") == 9
