include "cardcore/network/kernel.pxi"
