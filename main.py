"""Whichway: with no subcommand, the window; with one, the same work without it."""

import sys

from core.commands import COMMANDS


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(each in COMMANDS or each.startswith("-") for each in arguments):
        from core.commands.cli import run

        return run(arguments)

    from gui.app import run as show_window

    return show_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
