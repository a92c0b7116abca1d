"""Being told to stop is a server's normal end."""

import signal
import sys


def exit_when_told() -> None:
    """Exits with 0 by an exception, so that temporary folders are removed on the way out.

    uvicorn takes these signals over while it serves, and raises them again once its calls have finished.
    """
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
