include "cardcore/belief/kernel.pxi"
include "instances/worlds.pxi"
