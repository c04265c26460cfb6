"""Reads a table of masks, with a row for each deal and a column for each pile."""

import numpy as np

from cardcore._bindings.arguments cimport Output, as_array, open_output
from cardcore._bindings.engine cimport Engine
from cardcore.base.bits cimport Mask, count_bits

from cardcore._basics.arguments import MAX_BATCH_SIZE


cdef Output read_piles(Engine game, object hands, Mask cards):
    cdef int players = game.shape.players
    given = as_array(hands, "hands", MAX_BATCH_SIZE * (players + 1))
    if given.ndim != 2 or given.shape[1] not in (players, players + 1):
        raise ValueError(
            f"hands must have shape (n, {players + 1}), with a mask for each seat and one for the "
            f"face-down cards, or (n, {players}), not {given.shape}"
        )
    if not 1 <= len(given) <= MAX_BATCH_SIZE:
        raise ValueError(f"hands must have from 1 to {MAX_BATCH_SIZE:,} rows, not {len(given):,}")
    if given.dtype.kind not in "iu":
        raise TypeError(f"hands must be masks, which are ints below 2**63, not {given.dtype}")
    cdef Output table = open_output(None, (len(given), players + 1), np.int64)
    table.array[:, :given.shape[1]] = given
    if given.shape[1] == players:
        table.array[:, players] = cards & ~np.bitwise_or.reduce(table.array[:, :players], axis=1)
    return table


cdef Output read_dealt_piles(Engine game, object hands):
    cdef Output table = read_piles(game, hands, game.shape.deck)
    cdef const Mask* piles = <const Mask*>table.data
    cdef Py_ssize_t row
    for row in range(len(table.array)):
        fault = partition_fault(game, piles, game.shape.deck) or size_fault(game, piles)
        if fault is not None:
            raise ValueError(f"row {row}: {fault}")
        piles += game.shape.players + 1
    return table


cdef object partition_fault(Engine game, const Mask* piles, Mask cards):
    cdef Mask seen = 0
    cdef int pile
    for pile in range(game.shape.players + 1):
        if piles[pile] >> game.shape.num_cards:
            return f"the mask of pile {pile} has bits that are no cards of {game.deck}"
        if piles[pile] & ~cards:
            return f"pile {pile} has {game.deck.spell(piles[pile] & ~cards)}, which is not in play"
        if piles[pile] & seen:
            return f"{game.deck.spell(piles[pile] & seen)} is in pile {pile} and an earlier one"
        seen |= piles[pile]
    return None if seen == cards else f"no pile has {game.deck.spell(cards & ~seen)}"


cdef object size_fault(Engine game, const Mask* piles):
    """As in `game.from_hands`, any seats may have the long hands."""
    cdef int least = game.shape.hand_size
    cdef int long_hands = 0
    cdef int seat, size
    for seat in range(game.shape.players):
        size = count_bits(piles[seat])
        if not least <= size <= least + (game.shape.long_hands > 0):
            wanted = f"{least} or {least + 1}" if game.shape.long_hands else least
            return f"seat {seat} has {size} cards, not {wanted}"
        long_hands += size - least
    if long_hands != game.shape.long_hands:
        return f"{game.shape.long_hands} hands must have {least + 1} cards, not {long_hands}"
    return None
