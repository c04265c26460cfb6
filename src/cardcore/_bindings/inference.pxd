from cardcore._bindings.view cimport View
from cardcore.batch.vtable cimport BatchCall


# Draws the histories of a batch's rows from the posterior, by the batch's seed.
cdef int infer_rows(
    View view, object policy, object weights, bint robust, const BatchCall* batch, int count,
    int threads,
) except -1
