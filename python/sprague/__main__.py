"""The `sprague` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command with the arguments of this process, and exits with its status."""
    # The command handles Ctrl-C itself, and prints what it knows so far.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["sprague", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
