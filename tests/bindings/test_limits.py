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
import cardcore as cc

game = cc.Hearts()
state = game.deal(0)
view = state.view(0)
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
