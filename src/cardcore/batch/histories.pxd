# cython: language_level=3, cdivision=True
"""The job that lists the moves which a seat has seen in each of a batch's rows."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from cardcore.batch.vtable cimport BatchCall, row_number
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.vtable cimport Sampling
from cardcore.games.history cimport History

cdef struct HistoryCall:
    const BatchCall* batch
    const Sampling* sampling
    int max_length


cdef inline void write_histories(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const HistoryCall* call = <const HistoryCall*>context
    cdef const History* truth
    cdef History seen
    cdef InfoSet info
    cdef int16_t* out
    cdef uint64_t entry
    cdef int seat, index
    for entry in range(first, first + count):
        truth = &call.batch.rows[row_number(call.batch.chosen, entry)].history
        seat = truth.position.turn.player if call.batch.seats == NULL else call.batch.seats[entry]
        out = <int16_t*>call.batch.out + entry * call.max_length * 2
        memset(out, 0xFF, call.max_length * 2 * sizeof(int16_t))
        if seat >= 0:
            memset(&info, 0, sizeof(info))
            memset(&seen, 0, sizeof(seen))
            call.sampling.observe(&truth.position, truth, seat, &info, &seen, NULL)
            for index in range(min(info.length, call.max_length)):
                out[2 * index], out[2 * index + 1] = info.movers[index], info.moves[index]
