include "cardcore/dealing/sampling.pxi"
