"""The classes behind `cardcore.openspiel`."""

from cardcore._basics.extras import require

require("pyspiel", extra="openspiel")
