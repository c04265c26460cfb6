"""From a caller's weights to a sampler that follows them, and from chances to weights."""

import numpy as np

from libc.math cimport INFINITY

from cardcore._bindings.arguments cimport Output, open_output
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine
from cardcore._bindings.public_state cimport PublicState
from cardcore.base.bits cimport Mask, pop_lowest_bit
from cardcore.belief.sampler cimport FITS, OUT_OF_MEMORY, Sampler, Verdict
from cardcore.belief.vtable cimport Sampling
from cardcore.games.four_a_four.counting cimport RANKS, cards_of_rank
from cardcore.games.position cimport NUM_KINDS, AnyPosition, has_tricks
from cardcore.parts.turn cimport PHASE_OVER

from cardcore._basics.fitting import fit_weights
from cardcore._notation.weights import explain_bad_number, explain_no_weight, read_by_pile

cdef const Sampling* kernels[NUM_KINDS]
cdef int each_kind
for each_kind in range(<int>NUM_KINDS):
    kernels[each_kind] = <const Sampling*>kernel_vtable("worlds", each_kind)


cdef Output checked_copy(Engine game, object given, str name):
    shape = (game.shape.players + 1, game.shape.num_cards)
    cdef Output table = open_output(read_by_pile(given, name, shape), shape, float)
    cdef const double* numbers = <const double*>table.data
    cdef int index
    for index in range((game.shape.players + 1) * game.shape.num_cards):
        if not 0 <= numbers[index] < INFINITY:
            raise ValueError(explain_bad_number(game, name, index, numbers[index]))
    return table


cdef int weigh_worlds(
    PublicState view, const Sampler* uniform, object weights, Sampler** weighted
) except -1:
    cdef const AnyPosition* seen = &view.so_far.position
    cdef Output table = checked_copy(view.engine, weights, "weights")
    cdef Verdict verdict = FITS
    if seen.turn.phase != PHASE_OVER:
        verdict = kernels[seen.turn.kind].weigh(seen, uniform, <const double*>table.data, weighted)
    if verdict == OUT_OF_MEMORY:
        raise MemoryError
    if verdict != FITS:
        raise ValueError(explain_no_weight(view, table.array))
    return 0


cdef object groups_of_cards(Engine game):
    """Number the sets of cards of which every world has as many in the piles."""
    cdef Mask cards
    cdef int rank
    groups = np.arange(game.shape.num_cards)
    if not has_tricks(&game.blank):
        for rank in range(<int>RANKS):
            cards = cards_of_rank(rank)
            while cards:
                groups[pop_lowest_bit(&cards)] = rank
    return groups


cdef object fitted_weights(PublicState view, object chances):
    wanted = checked_copy(view.engine, chances, "chances").array
    return fit_weights(view.marginals, wanted, groups_of_cards(view.engine))
