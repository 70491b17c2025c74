"""What start.py can be asked to do."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

from environments import ensure_environment
from qt_libraries import require_libraries, require_screen, window_platforms

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PINS = ROOT / "packaging" / "pins.txt"


def main(arguments: list[str]) -> int:
    # Editable, so that a changed source file needs no second installation.
    wanted = ["--constraint", str(PINS), "--editable", f"{ROOT}[dev]"]
    python = str(ensure_environment(VENV, wanted, [PINS, ROOT / "pyproject.toml"]))
    match arguments:
        case ["test", *rest]:
            require_libraries(VENV, ["offscreen"])
            os.chdir(ROOT)
            return _become([python, "-m", "pytest", *workers(rest), *rest])
        case ["benchmark", *cases]:
            return _become([python, str(ROOT / "tests" / "benchmarks" / "run.py"), *cases])
        case ["bundle", *folder]:
            require_libraries(VENV, ["xcb"])
            return _become([python, str(ROOT / "packaging" / "bundle.py"), *folder])
        case _:
            if opens_window(arguments):
                require_libraries(VENV, window_platforms())
                require_screen()
            return _become([python, str(ROOT / "main.py"), *arguments])


def opens_window(arguments: list[str]) -> bool:
    commands = runpy.run_path(str(ROOT / "core" / "commands" / "__init__.py"))["COMMANDS"]
    return not arguments or not (arguments[0] in commands or arguments[0].startswith("-"))


def workers(pytest_arguments: list[str]) -> list[str]:
    """Two for the whole suite. For one file, starting them costs more than they save."""
    return [] if any(".py" in each for each in pytest_arguments) else ["-n", "2", "--dist", "loadfile"]


def _become(command: list[str]) -> int:
    if sys.platform != "win32":  # there, exec would return to the prompt at once
        os.execv(command[0], command)
    return subprocess.call(command)
