"""What an arena found, and its statistics."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import zip_longest
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._bindings.arguments import read_int
from cardcore._games.base import Game
from cardcore.errors import quote

# What two results must share to be parts of one run.
SETTINGS = ("game", "names", "seed", "seating", "matches")

# One for each player, or None for a player that goes by its name alone. Release 0.2 kept none.
Digests = tuple[str | None, ...]


@dataclass(frozen=True, eq=False, repr=False)
class ArenaResult:
    """What `arena` or `duel` found. Players are in the order given.

    `returns` has shape (deals, players): each player's mean return over the plays of a deal.
    `numbers` says which deal each row is. `seed` is the one given, or the one drawn for None.
    With `matches`, read "match" for "deal".
    """

    game: Game
    names: tuple[str, ...]
    seed: int
    returns: NDArray[np.float64]
    _: KW_ONLY
    numbers: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    seating: str = "fixed"
    matches: bool = False
    _digests: Digests = ()

    def __post_init__(self) -> None:
        returns = np.array(self.returns, np.float64).reshape(-1, len(self.names))
        numbers = np.array(self.numbers if len(self.numbers) else np.arange(len(returns)), np.int64)
        for name, array in (("returns", returns), ("numbers", numbers)):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @property
    def deals(self) -> int:
        """How many deals were played, each once for every rotation, or twice in a duel."""
        return len(self.returns)

    @property
    def means(self) -> tuple[float, ...]:
        """Each player's mean return. More is better in every game."""
        return tuple(map(_mean, self.returns.T))

    @property
    def errors(self) -> tuple[float, ...]:
        """The standard error of each mean, over deals. NaN after a single deal."""
        return tuple(map(_standard_error, self.returns.T))

    def margin(
        self, player: SupportsIndex, rival: SupportsIndex | None = None
    ) -> tuple[float, float]:
        """Return a player's mean lead over a rival, and its standard error, paired by deal.

        Both are given by their places. With no rival it is the lead over the mean of the others.
        Naming a rival warns if three or more players had a fixed seating.
        """
        last = len(self.names) - 1
        place = read_int(player, "player", 0, last)
        if rival is None:
            theirs = np.delete(self.returns, place, axis=1).mean(axis=1)
        else:
            theirs = self.returns[:, read_int(rival, "rival", 0, last)]
            if self.seating == "fixed" and last > 1:
                warnings.warn(
                    "with a fixed seating each player keeps its neighbours, so this margin "
                    'measures the seats as well as the players: use seating="mixed", or a duel',
                    stacklevel=2,
                )
        leads = self.returns[:, place] - theirs
        return _mean(leads), _standard_error(leads)

    def __add__(self, other: "ArenaResult") -> "ArenaResult":
        """Join two parts of one run, in the order of the deals."""
        if not isinstance(other, ArenaResult):
            return NotImplemented
        if difference := difference_of(self, other):
            raise ValueError(f"only parts of one run can be joined, and {difference}")
        both = np.concatenate([self.numbers, other.numbers])
        numbers, rows, counts = np.unique(both, return_index=True, return_counts=True)
        if len(numbers) < len(both):
            noun = "match" if self.matches else "deal"
            raise ValueError(f"the results overlap: both have {noun} {numbers[counts > 1][0]}")
        returns = np.concatenate([self.returns, other.returns])[rows]
        digests = tuple(a or b for a, b in zip_longest(self._digests, other._digests))
        return replace(self, returns=returns, numbers=numbers, _digests=digests)

    def __radd__(self, other: int) -> "ArenaResult":
        """`sum` starts from 0."""
        return self if type(other) is int and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ArenaResult):
            return NotImplemented
        return (
            all(getattr(self, name) == getattr(other, name) for name in SETTINGS)
            and np.array_equal(self.numbers, other.numbers)
            and np.array_equal(self.returns, other.returns)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        settings = {name: getattr(self, name) for name in (*SETTINGS, "_digests")}
        return restore_result, (settings, self.returns.tolist(), self.numbers.tolist())

    def __repr__(self) -> str:
        rows = zip(self.names, self.means, self.errors, strict=True)
        scores = ", ".join(f"{name!r} {mean:+.3f} +/- {error:.3f}" for name, mean, error in rows)
        return f"<ArenaResult of {self.game!r}, {count_of(self.deals, self.matches)}: {scores}>"


def restore_result(settings: dict[str, Any], returns: Any, numbers: Any) -> ArenaResult:
    """Pickles name this function."""
    return ArenaResult(returns=returns, numbers=numbers, **settings)


def difference_of(one: ArenaResult, other: ArenaResult) -> str:
    """Say why two results are not parts of one run, or return ""."""
    for name in SETTINGS:
        ours, theirs = getattr(one, name), getattr(other, name)
        if ours != theirs:
            return f"they differ in {name}: {quote(ours)} and {quote(theirs)}"
    if (place := changed_place(one._digests, other._digests)) is not None:
        return f"they differ in the weights or options of player {place}, {quote(one.names[place])}"
    return ""


def changed_place(ours: Iterable[str | None], theirs: Iterable[str | None]) -> int | None:
    """The first place whose player has a digest on both sides, and not the same."""
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((place for place, (a, b) in pairs if a and b and a != b), None)


def count_of(count: int, are_matches: bool) -> str:
    """Such as "1 deal" or "1,200 matches"."""
    nouns = ("match", "matches") if are_matches else ("deal", "deals")
    return f"{count:,} {nouns[count != 1]}"


def _mean(values: NDArray[np.float64]) -> float:
    return float(values.mean()) if len(values) else math.nan


def _standard_error(values: NDArray[np.float64]) -> float:
    return float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan
