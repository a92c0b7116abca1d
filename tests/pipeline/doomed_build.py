"""Runs builds that meet a disaster at their n-th file operation: one JSON order a line, on stdin.

Each build is a fork of this process, which spares it the imports, so a test can afford every moment.
"""

import itertools
import json
import os
import resource
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from indexer.cli import main
from search.errors import IndexUnavailableError
from tests.support import SAMPLE_CONFIG, build_index

DISASTERS = {
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "full disk": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
}


def build(arguments, disaster, moment):
    out, operations = arguments[arguments.index("--out") + 1], itertools.count()

    def strike(event, details):
        is_ours = event in ("os.remove", "os.rmdir") or (details and str(details[0]).startswith(out))
        if is_ours and next(operations) == moment:
            os.write(2, b"struck\n")
            DISASTERS[disaster]()

    sys.addaudithook(strike)
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
    return 99


if __name__ == "__main__":
    # Loads all that a build needs, and fails before tantivy starts threads, which a fork would lose.
    with suppress(IndexUnavailableError):
        build_index(Path(os.devnull), config=SAMPLE_CONFIG)
    for line in sys.stdin:
        reading, writing = os.pipe()
        if not (child := os.fork()):
            os.dup2(writing, 2)
            sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1)
            os._exit(build(**json.loads(line)))
        os.close(writing)
        with os.fdopen(reading) as pipe:
            output = pipe.read()
        print(json.dumps([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), output]), flush=True)
