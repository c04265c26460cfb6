"""The strongest player: a policy, checked by playouts in worlds that fit how the others play."""

from typing import ClassVar

from cardcore.bots._flat import FlatBot
from cardcore.bots._flat_search import Tunables


class ExpertBot(FlatBot):
    """Plays the policy's likeliest moves out, and leaves the policy's choice only on evidence.

    Give `simulations` (playouts, for all moves together) or `seconds` for each move. With
    `simulations`, the move depends on the seed and the view alone. Worlds are inferred from how the
    others have passed and played, unless `beliefs` or a `sampler` gives them. Near the end of a
    match it plays for the match.
    """

    name = "expert"
    _default_simulations: ClassVar[int] = 1000
    _tunables = Tunables()
