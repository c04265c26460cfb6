include "cardcore/playouts/random_playouts.pxi"
include "instances/playouts.pxi"
