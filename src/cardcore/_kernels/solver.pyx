include "cardcore/solver/alpha_beta.pxi"
include "cardcore/solver/mtdf.pxi"
include "instances/solver.pxi"
