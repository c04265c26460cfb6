"""The examples of an imitation: checks them, holds some out, and goes over the rest again."""

import os
import pickle
import tempfile
from collections.abc import Generator, Iterable, Iterator
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from cardcore._bindings.arguments import read_int
from cardcore._bindings.state import State
from cardcore._games.base import Game
from cardcore.errors import quote

Examples = Iterable[State | tuple[State, SupportsIndex | Iterable[SupportsIndex]]]

# Of the first shuffles, each tenth is held out, since an arena plays a shuffle more than once.
FIRST_SHUFFLES, HELD_OUT_EVERY = 2000, 10
MOST_HELD_OUT = 1000  # states that are kept to measure the accuracy
CHUNK = 4096  # examples that are shuffled together


class Example(NamedTuple):
    state: State
    seats: int = 0xFF  # a mask


class ExampleStream:
    """Reads its source once, and no further than it is asked to."""

    def __init__(self, source: Examples, game: Game) -> None:
        if isinstance(source, str | bytes | os.PathLike) or not isinstance(source, Iterable):
            raise TypeError(
                "examples must be an iterable of states, such as cardcore.read_records gives, "
                f"not {quote(source)}"
            )
        self.source, self.game = source, game
        self.held_out: list[Example] = []
        self.count = 0  # of the items that have been read
        self.is_read = False

    def passes(self, generator: np.random.Generator) -> Generator[Example, None, None]:
        """Yield the examples to train on: in order, and then for ever in shuffled passes.

        Full chunks wait in a temporary file, which the first of them creates, and not in memory.
        """
        with tempfile.SpooledTemporaryFile(max_size=1) as file:
            offsets: list[int] = []
            last: list[Example] = []
            for example in self._for_training():
                yield example
                last.append(example)
                if len(last) == CHUNK:
                    offsets.append(file.tell())
                    pickle.dump(last, file)
                    last = []
            self.is_read = True
            while offsets or last:
                for index in generator.permutation(len(offsets) + 1):
                    chunk = last
                    if index < len(offsets):
                        file.seek(offsets[index])
                        chunk = pickle.load(file)
                    yield from (chunk[place] for place in generator.permutation(len(chunk)))

    def _for_training(self) -> Iterator[Example]:
        is_held_out: dict[object, bool] = {}
        for item in self.source:
            try:
                example = self._checked(item)
            except (TypeError, ValueError) as error:
                raise type(error)(f"example {self.count}: {error}") from None
            self.count += 1
            shuffle = tuple(map(int, example.state.dealt_hands))
            if len(is_held_out) < FIRST_SHUFFLES:
                is_held_out.setdefault(shuffle, (len(is_held_out) + 1) % HELD_OUT_EVERY == 0)
            if not is_held_out.get(shuffle):
                yield example
            elif len(self.held_out) < MOST_HELD_OUT:
                self.held_out.append(example)

    def _checked(self, item: Any) -> Example:
        players = self.game.players
        is_pair = isinstance(item, tuple | list) and len(item) == 2
        state, seats = item if is_pair else (item, range(players))
        if not isinstance(state, State):
            raise TypeError(f"expected a State or (state, seats), not {quote(item)}")
        if state.game != self.game:
            raise ValueError(f"it is of {state.game!r}, and the run of {self.game!r}")
        listed = seats if isinstance(seats, Iterable) else [seats]
        mask = sum({1 << read_int(seat, "a seat", 0, players - 1) for seat in listed})
        # The source may go on to play in the state that it gave.
        return Example(state.clone(), mask)
