"""The weakest baseline."""

from cardcore._bindings.view import View
from cardcore.bots._bot import Bot


class RandomBot(Bot):
    """Makes each legal move with equal chance, drawn from its seed and the view."""

    name = "random"
    _cardcore_extras = ("_uniform_seed",)

    def __call__(self, view: View) -> int:
        """Return a move for the view's seat."""
        return self._draw(view, self._moves_of(view))

    def _uniform_seed(self) -> int:
        """A batch draws by this seed and its own, without a call."""
        return self._seed
