"""Where a session can come from, beside the data sets."""

from aah_app.core.config import OWN_ORIGINS

TRACE = "trace"
"""Another program recorded it, for the user."""
ORIGINS = (*OWN_ORIGINS, TRACE)
