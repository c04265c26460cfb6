include "cardcore/c_api/calls.pxi"
