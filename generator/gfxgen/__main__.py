"""The entry point. It imports next to nothing before it can answer Ctrl-C."""

import signal
import sys


def main() -> None:
    # Leaving by an exception lets temporary files be removed.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    from gfxgen.cli import run

    run()


if __name__ == "__main__":
    main()
