from cardcore._bindings.engine cimport Engine
from cardcore.games.history cimport History


cdef object play_out_from(Engine engine, const History* history, policy, n, seed, threads, out)
