"""A rollout policy of one's own for Hearts, in Numba.

    python examples/rollout_numba.py

The policy ducks: it follows suit with its highest card that loses to the trick so far, and if it
has none it moves at random. rollout_cython.pyx is the same in Cython.
"""

import numba
import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

import cardcore as cc
from cardcore import capi

Bytes = NDArray[np.uint8]
Rng = NDArray[np.uint64]
Floats = NDArray[np.float64]


@numba.njit(nogil=True, locals={"card": numba.uint8, "losers": numba.int64})
def play_out(position: Bytes, rng: Rng, trick: Bytes) -> int:
    """Finish the deal. Return 0, or a negative error code."""
    while capi.phase(position.ctypes) == capi.PHASE_PASS:
        if capi.play(position.ctypes, capi.random_move(position.ctypes, rng.ctypes)) < 0:
            return capi.ILLEGAL_MOVE
    already_played = capi.trick(position.ctypes, trick.ctypes)
    legal = capi.legal_mask(position.ctypes)
    while legal > 0:
        suit = losers = 0
        for turn in range(4):
            if turn < already_played:
                card = trick[turn]
            else:
                if legal & losers:
                    card = 63 - leading_zeros(legal & losers)  # type: ignore[call-arg]
                else:
                    card = capi.random_move(position.ctypes, rng.ctypes)
                legal = capi.play(position.ctypes, card)
            if turn == 0:
                suit = 0x1FFF << (card // 13 * 13)
            # A card of the suit led beats all lower ones.
            losers |= suit & ((1 << card) - 1) * (suit >> card & 1)
        already_played = 0
    return int(legal)


@numba.njit(nogil=True)
def total_returns(start: Bytes, is_sampler: bool, n: int, rng: Rng) -> Floats:
    position = np.empty(capi.POSITION_SIZE, np.uint8)
    trick = np.empty(capi.MAX_SEATS, np.uint8)
    returns = np.empty(capi.MAX_SEATS)
    totals = np.zeros(4)
    for _ in range(n):
        if is_sampler:
            code = capi.sample(position.ctypes, start.ctypes, rng.ctypes)
        else:
            code = capi.copy(position.ctypes, start.ctypes)
        if code < 0 or play_out(position, rng, trick) < 0:
            raise ValueError("a call of cardcore.capi failed")
        capi.returns(position.ctypes, returns.ctypes)
        for seat in range(4):
            totals[seat] += returns[seat]
    return totals


def mean_returns(start: cc.State | cc.View, n: int, seed: int) -> list[float]:
    """Play a state out n times, or n worlds that fit a view, and return each seat's mean return."""
    if not isinstance(start.game, cc.Hearts) or start.game.players != 4:
        raise ValueError("this policy plays Hearts for four")
    buffer = capi.position(start) if isinstance(start, cc.State) else capi.sampler(start)
    totals = total_returns(buffer, not isinstance(start, cc.State), n, capi.rng(seed))
    return [float(total) / n for total in totals]


if __name__ == "__main__":
    state = cc.Hearts(passing=False).deal(seed=7)
    print(state)
    print("with all cards known:", mean_returns(state, 100_000, seed=1))
    print("as seat 0 sees it:", mean_returns(state.view(0), 100_000, seed=1))
