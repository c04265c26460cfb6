from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine
from cardcore.base.bits cimport Mask


# A private int64 array of shape (n, players + 1), with n from 1 to a batch's limit. A table without
# the last column gets the rest of `cards` there.
cdef Output read_piles(Engine game, object hands, Mask cards)
# The same, for whole deals. A ValueError names the first row that is none.
cdef Output read_dealt_piles(Engine game, object hands)
