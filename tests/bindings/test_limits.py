"""Past a limit the refusal is quick and clear, also with little memory and time to spare."""

import sys

import pytest

from support import require_caps, run_python

pytestmark = [
    pytest.mark.measures_memory,
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
]

UNDER_CAPS = """
import itertools, resource
import numpy as np
import cardcore as cc

game = cc.Hearts()
state = game.deal(0)
view = state.view(0)
batch = cc.Batch(game, 2)
record, seen, huge = state.to_record(), view.to_record(), np.broadcast_to(0, 10**10)
with open("/proc/self/statm") as statm:
    in_use = int(statm.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 64 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
try:
    print({call})
except (ValueError, TypeError, MemoryError) as error:
    print("MemoryError" if isinstance(error, MemoryError) else error)
"""


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ("cc.simulate(game, 10**12 + 1)", "n must be from 0 to 1,000,000,000,000"),
        ("view.evaluate(10**100)", "n must be from 1 to 1,000,000,000,000"),
        ("cc.Batch(game, 2**22 + 1)", "size must be from 1 to 4,194,304"),
        ("state.playouts(1, threads=10**6)", "threads must be from 1 to 1,024"),
        ("game.deal(totals=[10**9 + 1] * 4)", "a total must be from -1,000,000,000"),
        ("game.deal(totals=range(10**15))", "totals must have 4 entries"),
        ("game.from_hands(itertools.repeat('2C'))", "there must be 4 hands"),
        ("game.cards(itertools.count())", "there is no card 52"),
        ("batch.legal(rows=range(10**10))", "rows can have at most 4,194,304 entries"),
        ("batch.take(range(10**30))", "rows can have at most 4,194,304 entries"),
        ("batch.take(np.broadcast_to(0, 10**10))", "from 1 to 4,194,304 rows"),
        ("batch.observe(seat=range(10**10))", "seat can have at most 2 entries"),
        ("batch.choose([[0] * 52, range(10**10)])", "logits can have at most 104 entries"),
        ("batch.step(np.broadcast_to(0, 10**10))", "moves must have shape (2,)"),
        ("batch.from_states(range(10**10))", "row 0: expected a State"),
        ("batch.from_hands(game, range(10**10))", "hands can have at most"),
        ("view.sample_hands(1, weights=range(10**10))", "weights can have at most 260 entries"),
        ("view.fit_weights([range(10**10)] * 5)", "chances can have at most 260 entries"),
        ("cc.search(range(10**10), max, 1)", "root 0 must be a View"),
        ("cc.search(itertools.repeat(view), max, 1)", "a search takes at most 4 GiB"),
        ("cc.search(cc.Batch(game, 70_000), max, 10**4)", "a search takes at most 4 GiB"),
        ("cc.search([view], lambda *_: range(10**10), 1)", "logits can have at most 52 entries"),
        ("cc.bots.program(range(10**10))", "each item of argv must be a string"),
        ("cc.from_record(record | {'moves': huge})", "moves can have at most 65,536 entries"),
        ("cc.view_from_record(seen | {'dealt': huge})", "dealt can have at most 65,536 entries"),
        ("cc.view_from_record(seen | {'scores': [huge] * 4})", "scores can have at most 65,536"),
        ("cc.view_from_record(seen | {'scores': range(10**10)})", "scores: it must be a list"),
        # Within the limits, but not within the memory.
        ("state.playouts(10**12)", "MemoryError"),
        ("view.sample_hands(10**9)", "MemoryError"),
        ("cc.Batch(game, 2**22)", "MemoryError"),
        # There is no room for so many threads' stacks, so fewer do the work.
        ("(cc.simulate(game, 10**6, 1, 1024) == cc.simulate(game, 10**6, 1)).all()", "True"),
    ],
)
def test_under_caps(call, outcome):
    if outcome == "MemoryError":
        require_caps()
    assert outcome in run_python(UNDER_CAPS.format(call=call))
