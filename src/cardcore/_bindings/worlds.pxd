from cardcore._bindings.arguments cimport Output
from cardcore._bindings.view cimport View
from cardcore.batch.vtable cimport BatchCall


# A private table of masks, with a row for each world and a column for each pile.
cdef Output read_world_piles(View view, object hands)
# Writes each row's history, by the batch's seed. A ValueError names the first that does not fit.
cdef int complete_worlds(View view, Output piles, const BatchCall* batch) except -1
