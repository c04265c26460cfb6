include "cardcore/solver/alpha_beta.pxi"
include "instances/solver.pxi"
