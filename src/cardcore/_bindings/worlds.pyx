"""Makes worlds of a view from a table of masks."""

from cardcore._bindings.arguments cimport Output
from cardcore._bindings.piles cimport read_piles
from cardcore._bindings.view cimport View, Worlds, worlds_of
from cardcore.base.bits cimport Mask
from cardcore.base.interrupt cimport check_interrupt
from cardcore.base.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.batch.vtable cimport BatchCall

from cardcore._notation.piles import explain_misfit


cdef Output read_world_piles(View view, object hands):
    piles = view.sample_hands(1, 0)[0].tolist()
    return read_piles(view.engine, hands, sum(piles) if piles[view.engine.shape.players] else 0)


cdef int complete_worlds(View view, Output piles, const BatchCall* batch) except -1:
    cdef Worlds worlds = worlds_of(view, None)
    cdef const Mask* masks = <const Mask*>piles.data
    cdef Py_ssize_t row
    cdef Rng rng
    for row in range(len(piles.array)):
        check_interrupt()
        seed_rng(&rng, batch.seed, FOR_WORLDS, row)
        if not worlds.sampler.complete(worlds.sampler, masks, &rng, &batch.rows[row].history):
            given = piles.array[row].tolist()
            if any([mask >> view.engine.shape.num_cards for mask in given]):
                raise ValueError(f"row {row}: a mask has bits that are no cards of the game")
            raise ValueError(f"row {row}: {explain_misfit(view, given)}")
        masks += view.engine.shape.players + 1
    return 0
