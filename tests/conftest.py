import ctypes
import signal
import sys

from hypothesis import HealthCheck, settings

# Seeded, with no database and no clock, so that a run does not depend on the last or on the load.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
# For a longer hunt with fresh seeds: pytest --hypothesis-profile=hunt
settings.register_profile(
    "hunt", settings.get_profile("seeded"), derandomize=False, max_examples=3000
)
settings.load_profile("seeded")

# A background job has SIGINT ignored, and `nohup` SIGHUP. Child processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform == "win32":
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
for name in "SIGTERM", "SIGHUP":
    if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        signal.signal(getattr(signal, name), lambda *_: None)  # a handler is not inherited
