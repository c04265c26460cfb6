from libc.stdint cimport uint64_t

from cardcore._bindings.engine cimport Engine
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport History


cdef object play_out_from(Engine engine, const History* history, policy, n, seed, threads, out)
cdef dict evaluate_by_policy(
    Engine engine, const WorldSource* source, list moves, policy, uint64_t count, uint64_t seed,
    int threads,
)
