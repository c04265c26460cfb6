from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine
from cardcore._bindings.public_state cimport PublicState
from cardcore.belief.sampler cimport Sampler


# Checks the weights, and makes a sampler that needs `uniform`, the view's own, for as long as it is
# used. The caller releases it. None is made if the deal is over, since no card is then unseen.
cdef int weigh_worlds(
    PublicState view, const Sampler* uniform, object weights, Sampler** weighted
) except -1
cdef object fitted_weights(PublicState view, object chances)
# A double for each pile and card, finite and not negative.
cdef Output checked_copy(Engine game, object given, str name)
