from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine
from cardcore.base.bits cimport Mask

# Returns None if a row's piles fit, and else the reason why not. They hold each card once.
ctypedef object (*PileCheck)(Engine game, const Mask* piles, object context)


# A private int64 array of shape (n, players + 1), with n from 1 to a batch's limit. A table without
# the last column gets the rest of `cards` there. A ValueError names the first row that does not
# share out exactly `cards`, or that `check` refuses.
cdef Output read_piles(Engine game, object hands, Mask cards, PileCheck check, object context)
# The same, for whole deals.
cdef Output read_dealt_piles(Engine game, object hands)
