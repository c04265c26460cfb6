"""Arguments of every wrong and right kind, and calls that take them without running for long."""

import contextlib
import inspect

import numpy as np
from hypothesis import strategies as st

import cardcore as cc
from support import ALL_GAMES, play_randomly

# What a wrong call may raise. Anything else, such as KeyError or SystemError, is a fault.
REFUSALS = (TypeError, ValueError, cc.SearchLimit, cc.PlayerError)


class Index:
    """An int in all but type."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value

    def __repr__(self):
        return f"Index({self.value!r})"


class Shifty(list):
    """A list whose length is a lie."""

    def __len__(self):
        return 4


TOO_LARGE = [2**63, 2**64, 2**64 + 1, 10**40, -(2**31) - 1, -(2**63) - 1]
EDGES = [255, 256, 2**31 - 1, 2**31, 2**32, 2**32 + 1, 2**52 - 1, 2**63 - 1, 2**64 - 1]
WORDS = ["", "2C", "QS", "6*", "BJ", "pass", "fork", "double", "A44", "hearts", "4a4", "random"]
ODDITIES = [None, True, 1.0, float("nan"), float("inf"), b"2C", 1j, ..., int, Index("x"), Shifty()]

small_ints = st.integers(-2, 5)
no_ints = st.sampled_from([*ODDITIES, *WORDS]) | st.text(max_size=6)
scalars = st.one_of(
    small_ints,
    st.integers(0, 140),
    st.sampled_from([*EDGES, *TOO_LARGE]),
    small_ints.map(np.int8),
    st.sampled_from([0, 3, 60, 2**70]).map(Index),
    no_ints,
)
arrays = st.builds(
    np.full,
    st.sampled_from([(), 0, 1, 3, 4, 5, (3, 4), (3, 5), (3, 52), (4, 4), (1, 1, 1)]),
    st.integers(0, 60),
    st.sampled_from([np.int8, np.int16, np.int64, np.uint64, bool, float, object, "U2"]),
)
games = st.sampled_from(ALL_GAMES)
states = st.builds(
    lambda game, seed, moves: play_randomly(game.deal(seed, seed), seed, moves),
    games,
    st.integers(0, 20),
    st.integers(0, 110),
)
views = st.builds(lambda state, seat: state.view(state.player or seat), states, st.integers(0, 1))
card_sets = states.map(lambda state: state.hand(0))
batches = st.builds(cc.Batch, games, st.integers(1, 4), st.just(0), st.just(1), st.booleans())
matches = st.builds(cc.Match, games, st.just(0), st.none() | st.just(2))
bots = st.sampled_from(["random", "heuristic"]).map(lambda name: cc.bots.make(name, 0)) | st.builds(
    cc.bots.make, st.sampled_from(["pimc", "ismcts"]), st.just(0), simulations=st.just(4)
)
objects = st.one_of(games, states, views, card_sets, batches, matches, bots)
anything = st.recursive(
    scalars | arrays | objects,
    lambda inner: st.one_of(
        st.lists(inner, max_size=5),
        st.tuples(inner, inner),
        st.dictionaries(st.sampled_from(["game", "hands", "moves", "rules", 0]), inner, max_size=3),
    ),
    max_leaves=6,
)

# Amounts of work are either small or refused.
amounts = st.one_of(small_ints, st.sampled_from(TOO_LARGE), no_ints.filter(lambda x: x is not None))
AMOUNTS = {"n", "size", "depth", "deals", "threads", "simulations", "max_nodes", "count", "rows"}
LIKELY = {
    "game": games,
    "state": states,
    "states": st.lists(states, max_size=3),
    "view": views,
    "seed": small_ints,
    "seat": small_ints,
    "number": small_ints,
    "out": arrays,
    "move": st.integers(0, 60),
    "moves": arrays | st.lists(st.tuples(small_ints, st.integers(0, 60)), max_size=4),
    "dealt": card_sets,
    "hands": states.map(lambda state: state.dealt_hands),
    "masks": views.map(lambda view: view.sample_hands(1, 0)[0]),
    "players": st.lists(bots, min_size=2, max_size=4),
    "record": states.map(lambda state: state.to_record()),
}


def argument(name):
    if name in AMOUNTS:
        return amounts
    if name == "bot":
        return bots | no_ints.filter(lambda x: x is not None)
    if name == "seconds":
        return st.sampled_from([0, -1, 1e-4, float("nan"), "1", None])
    if name == "path":
        # Never a name that could lead out of the test's folder, or to standard input.
        return st.sampled_from(["deals.jsonl", "deals.gz", "no/such/file", "", "\0", None, 1.5, []])
    return st.one_of(LIKELY[name], LIKELY[name], anything) if name in LIKELY else anything


def call_wildly(draw, function):
    """Call with arguments that are drawn for the function's parameters, and return its result."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return function(*draw(st.lists(amounts, max_size=3)))
    args, keywords = [], {}
    for parameter in parameters:
        is_needed = parameter.default is parameter.empty or parameter.name in ("max_nodes", "bot")
        if parameter.kind is parameter.VAR_KEYWORD:
            for name in draw(
                st.sets(st.sampled_from(["players", "passing", "target", "simulations"]))
            ):
                keywords[name] = draw(argument(name))
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            args.append(draw(argument(parameter.name)))
        elif parameter.kind is not parameter.VAR_POSITIONAL and (is_needed or draw(st.booleans())):
            keywords[parameter.name] = draw(argument(parameter.name))
    result = function(*args, **keywords)
    return list(result) if inspect.isgenerator(result) else result


@contextlib.contextmanager
def any_error():
    """For misuse of which nothing is asked but that the interpreter survives it."""
    try:
        yield
    except SystemError:
        raise
    except Exception:
        pass
