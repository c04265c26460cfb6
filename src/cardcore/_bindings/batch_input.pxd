from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine


cdef bint read_flag(object value, str name) except -1
cdef list read_of_one_game(object items, type kind, str place, int most)
cdef bint is_same_game(Engine game, Engine other) except -1
cdef Output read_rows(object rows, int size, bint may_repeat)
cdef Output read_seats(Engine game, object seat, int size)
cdef Output read_streams(object streams, int size)
cdef object copy_of_moves(Engine game, object moves, int size, dict unreadable)
cdef object in_row(int index, object error, str who=*)
cdef object illegal_move_error(object state, object move)
cdef list one_for_each_row(object given, str name, tuple shape)
cdef Output read_logits(Engine game, object logits, int size)
cdef double read_temperature(object temperature) except -1
