"""Whichway: with no subcommand, the window; with one, the same work without it."""

import gc
import sys

from core.commands import COMMANDS


def _press() -> object:
    """What draws a report's charts. Windows and macOS need no display for that, and have fonts only on their own."""
    from PySide6.QtWidgets import QApplication

    from gui.render.press import press

    if not QApplication.instance():
        QApplication(["whichway", *["-platform", "offscreen"] * (sys.platform == "linux")])
    return press()


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["--compile"]:  # the window's child process
        from gui.compiler import serve

        serve(arguments[1:])
        return 0

    if len(arguments) > 1 or any(each in COMMANDS or each.startswith("-") for each in arguments):
        from core.commands.cli import run

        gc.set_threshold(100_000)  # looking for cycles among the libraries' objects is a third of a short command
        code = run(arguments, press=_press)
        gc.freeze()  # and it would happen again on the way out
        return code

    from gui.app import run as show_window

    return show_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
