include "cardcore/batch/loops.pxi"
include "instances/batch.pxi"
