"""The `lastmove` program."""

import signal
import sys

from ._native import run_program


def main() -> None:
    # Python's own handler would wait for the program to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_program(["lastmove", *sys.argv[1:]], [sys.executable, *sys.orig_argv[1:]]))


if __name__ == "__main__":
    main()
