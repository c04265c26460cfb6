include "cardcore/network/features.pxi"
include "instances/features.pxi"
