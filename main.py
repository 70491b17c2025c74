"""Whichway: with no subcommand, the window; with one, the same work without it."""

import gc
import sys

from core.commands import COMMANDS


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(each in COMMANDS or each.startswith("-") for each in arguments):
        from core.commands.cli import run

        gc.set_threshold(100_000)  # looking for cycles among the libraries' objects is a third of a short command
        code = run(arguments)
        gc.freeze()  # and it would happen again on the way out
        return code

    from gui.app import run as show_window

    return show_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
