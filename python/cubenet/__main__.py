"""The `cubenet` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and gives its exit status."""
    # Python would look at Ctrl-C only when the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
