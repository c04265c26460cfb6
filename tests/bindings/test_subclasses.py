"""Subclasses of games and bots can be copied and pickled, whatever their `__init__` takes."""

import copy
import pickle

import pytest

import cardcore as cc


class Club(cc.Hearts):
    def __init__(self, town):
        super().__init__(target=50)
        self.town = town


class Slotted(cc.Hearts):
    __slots__ = ("town",)

    def __init__(self, town="Leeds", **options):
        super().__init__(**{"target": 50} | options)
        self.town = town


class Fixed(cc.Hearts):
    town = "York"

    def __init__(self, **options):
        super().__init__(target=50, **options)


class Derived(cc.Hearts):
    def __init__(self, **options):
        super().__init__(**options)
        self.halfway = self.target // 2


@pytest.mark.parametrize("game", [Club("York"), Slotted("York"), Fixed()], ids=repr)
def test_copies_keep_the_class_the_options_and_the_attributes(game):
    view = pickle.loads(pickle.dumps(game.deal(1).view(0)))
    for twin in (copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game)), view.game):
        assert (type(twin), twin, twin.target, twin.town) == (type(game), game, 50, "York")
    changed = game.replace(passing=False)
    assert (type(changed), changed.town) == (type(game), "York")
    assert changed == cc.Hearts(target=50, passing=False)
    with pytest.raises(cc.OptionError, match="target must be"):
        game.replace(target=0)


def test_an_init_that_takes_only_options_runs_again_for_other_options():
    assert Derived().replace(target=40).halfway == 20


@pytest.mark.parametrize("error", [cc.OptionError, TypeError])
@pytest.mark.parametrize("fixed", [{}, {"target": 50}])
def test_replace_raises_what_the_subclass_does(error, fixed):
    class Strict(cc.Hearts):
        def __init__(self, **options):
            super().__init__(**fixed, **options)
            if not self.passing:
                raise error("we always pass")

    with pytest.raises(error, match="we always pass"):
        Strict().replace(passing=False)
    assert Strict().replace(target=30).target == 30


class Quick(cc.bots.IsmctsBot):
    def __init__(self, town):
        super().__init__(seed=3, simulations=10)
        self.town = town


def test_a_bot_with_its_own_init_can_be_pickled():
    twin = pickle.loads(pickle.dumps(Quick("York")))
    assert (type(twin), twin.seed, twin.simulations, twin.town) == (Quick, 3, 10, "York")
