from cardcore.deck cimport Deal
from cardcore.rules.generic cimport AnyPosition
from cardcore.rules.turn cimport Shape
from cardcore.table cimport Playouts, Rules


cdef class Engine:
    cdef const Rules* rules
    cdef const Playouts* playouts
    cdef AnyPosition blank  # holds the options and no deal
    cdef Shape shape
    cdef object deck
    cdef readonly tuple _values


cdef Engine checked_engine(object game)
cdef int start_deal(Engine game, Deal* deal, object number, object totals) except -1
cdef int read_seat(Engine game, object seat) except -1
cdef int read_move(Engine game, object move) except -1
