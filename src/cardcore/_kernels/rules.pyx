include "cardcore/games/kernel.pxi"
include "instances/rules.pxi"
