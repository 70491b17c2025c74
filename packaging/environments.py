"""Virtual environments that are installed once, and again when what they should hold changes."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def ensure_environment(folder: Path, pip_arguments: list[str], files: list[Path], base: str = sys.executable) -> Path:
    """The Python of an environment that holds what pip installs from those arguments and files."""
    python, stamp = python_in(folder), folder / "installed.txt"
    wanted = hashlib.sha256(repr((pip_arguments, [file.read_bytes() for file in files])).encode()).hexdigest()
    if not python.exists():
        _create(folder, base)
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing packages in {folder}. The first time takes a few minutes.", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        # Standard output belongs to the command that follows, which may be writing JSON or CSV.
        if subprocess.call([str(python), "-m", "pip", "install", *pip_arguments], stdout=sys.stderr):
            sys.exit(
                "The packages could not be installed; pip gives the reason above. This step needs the "
                "internet and free disk space. Run the command again to carry on."
            )
        stamp.write_text(wanted)
    return python


def _create(folder: Path, base: str) -> None:
    if subprocess.call([base, "-m", "venv", "--clear", str(folder)], stdout=sys.stderr):
        shutil.rmtree(folder, ignore_errors=True)  # or the next run would take it for a whole one
        sys.exit(
            f"Python could not make {folder}. Check that you may write there. "
            "On Debian or Ubuntu, first run: sudo apt-get install python3-venv"
        )
