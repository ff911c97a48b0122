"""The command line: argument parsing and printing."""

import gc
import os
import signal
import sys


def main() -> None:
    # Our objects form few cycles, and looking for them would take a tenth of the time.
    gc.set_threshold(1_000_000)
    # Once glibc has taken back a block this large, it reuses freed arrays instead of asking the system for new pages.
    bytes(30 << 20)
    # Starting the linear algebra's threads costs more than they ever save here. Users' programs keep theirs.
    if "OPENBLAS_NUM_THREADS" not in os.environ:
        os.environ["OPENBLAS_NUM_THREADS"] = os.environ["HAREM_ONE_THREAD"] = "1"
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # A polite kill unwinds like Ctrl-C, so that drafts are removed and users' commands are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from harem.cli.program import run

    status = run(sys.argv[1:], os.path.splitext(os.path.basename(sys.argv[0]))[0])
    gc.freeze()
    sys.exit(status)
