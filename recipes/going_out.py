"""The last step for 4A4: a move that empties the hand is never worse than another.

Self-play hardly learns this, since a seat that could go out mostly wins either way.
"""

import numpy as np

from cardcore._bindings.network import SECOND_LAYER, WEIGHT_SCALE
from cardcore._learning.policy import Policy, policy_from

# The block CARDS_LEFT of games/four_a_four/features.pxd, after the table's head. It crosses the
# move's form, the cards that it leaves, and the fewest cards of a rival.
FIRST_ROW, SPANS = SECOND_LAYER + 2 + 3603, (9, 14, 6)
BONUS = 20  # in nats, by those slopes


def favour_going_out(policy: Policy) -> Policy:
    """Raise the rows of moves that leave no card, in the units that raise a score."""
    weights = policy._weights.copy()
    head = weights[: SECOND_LAYER + 2] / WEIGHT_SCALE
    second, direct, outputs = head[:SECOND_LAYER], head[SECOND_LAYER], head[-1, SECOND_LAYER:]
    # The slope of the score in each unit, while the second layer is off and once the unit rules it.
    slopes = np.minimum(direct, direct + outputs @ np.maximum(second, 0)).clip(0)
    block = weights[FIRST_ROW : FIRST_ROW + np.prod(SPANS)].reshape(*SPANS, -1)
    block[1:, 0] += np.rint(WEIGHT_SCALE * BONUS * slopes / (slopes @ slopes)).astype(np.int16)
    return policy_from(policy._contents._replace(weights=weights))
