"""Where the `phrasevec` command starts."""

import os
import signal


def main() -> None:
    if os.getpid() == 1:
        # A container's first process ignores any signal that it has no handler for, and imports take a while.
        signal.signal(signal.SIGTERM, lambda number, _: os._exit(128 + number))
    from service import cli

    cli.main()


if __name__ == "__main__":
    main()
