"""What the `reset` of the Gymnasium and the PettingZoo environments share."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from cardcore.errors import quote

NUM_DEAL_NUMBERS = 2**63


def first_number(seed: int, players: int) -> int:
    """Return the deal number that a seed starts at, which sets the dealer and the pass.

    Each block of `players` seeds has every number once. A hash rotates the block, so that seeds
    with a stride, such as 0, 1000, 2000, are spread evenly too.
    """
    rotation = int(np.random.SeedSequence(seed // players).generate_state(1)[0])
    return (seed + rotation) % players


def read_options(options: object, known: Collection[str]) -> Mapping[str, Any]:
    """Return the options of a `reset`. One that would have no effect is refused."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise TypeError(f"options must be a dict, not {type(options).__name__}")
    # PettingZoo's api_test passes {"options": 1}.
    for key in options.keys() - {*known, "options"}:
        raise ValueError(f"reset has no option {quote(key)}: it takes {' and '.join(known)}")
    return options
