"""The classes behind `cardcore.openspiel`."""

from cardcore._extras import require

require("pyspiel", extra="openspiel")
