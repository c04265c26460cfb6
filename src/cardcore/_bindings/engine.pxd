from libc.stdint cimport uint64_t

from cardcore.base.deck cimport Deal
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport Playouts, Rules
from cardcore.parts.turn cimport Shape


cdef class Engine:
    cdef const Rules* rules
    cdef const Playouts* playouts
    cdef AnyPosition blank  # holds the options and no deal
    cdef Shape shape
    cdef uint64_t options_hash
    cdef int match_target  # the total that ends a match, or 0 if there is none
    cdef object deck
    cdef readonly tuple _values


cdef Engine checked_engine(object game)
cdef int start_deal(Engine game, Deal* deal, object number, object totals) except -1
cdef int read_seat(Engine game, object seat) except -1
cdef int read_move(Engine game, object move) except -1
