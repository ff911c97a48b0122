"""The command line: argument parsing and printing."""

import os
import signal
import sys

from harem.cli.program import run

_RUN_OTHER_PROGRAMS = {"tag", "watch", "audit"}


def _hang_up(number: int, frame: object) -> None:
    # A closing terminal and its shell each send one, and the second must not cut the unwinding short.
    signal.signal(number, lambda number, frame: None)
    raise KeyboardInterrupt


def main() -> None:
    # We do no linear algebra, whose idle threads would spin beside ours. Users' own programs may need theirs.
    if _RUN_OTHER_PROGRAMS.isdisjoint(sys.argv[1:2]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # A polite kill unwinds like Ctrl-C, so that drafts are removed and users' commands are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Those commands have sessions of their own, out of the terminal's reach. Under nohup we carry on.
    for name in "SIGHUP", "SIGQUIT":
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _hang_up)
    sys.exit(run(sys.argv[1:], os.path.splitext(os.path.basename(sys.argv[0]))[0]))
