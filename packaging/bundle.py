"""Builds the one-folder bundle, and puts it through its self-test."""

import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import licences
from PIL import Image
from PySide6.QtGui import QImage
from trial import self_test

from core import __version__
from resources import FOLDER

_HERE = Path(__file__).resolve().parent
_ICON = FOLDER / "icons" / "whichway.svg"
_WORTH_STRIPPING = 4 << 20  # bytes


def build(target: Path) -> Path:
    """The program, in `target`/dist."""
    _require_builder()
    work, folder = target / "build", target / "dist" / "whichway"
    work.mkdir(parents=True, exist_ok=True)
    QImage(str(_ICON)).save(str(work / "whichway.png"))
    Image.open(work / "whichway.png").save(work / "whichway.ico")
    places = ["--workpath", str(work), "--distpath", str(folder.parent)]
    if code := subprocess.call([sys.executable, "-m", "PyInstaller", "-y", *places, str(_HERE / "whichway.spec")]):
        sys.exit(code)
    if sys.platform == "darwin":
        return folder.with_name("Whichway.app") / "Contents" / "MacOS" / "whichway"
    shutil.copy(work / licences.FILE, folder)
    (folder / "VERSION.txt").write_text(f"{__version__}\n")
    if sys.platform == "win32":
        return folder / "whichway.exe"
    for file in (_ICON, _HERE / "linux" / "install.sh"):
        shutil.copy(file, folder)
    _strip(folder)
    return folder / "whichway"


def _require_builder() -> None:
    if any(each.name.startswith("nvidia") for each in metadata.distributions()):
        sys.exit(
            "This torch comes with CUDA, which would add several GB and is not free to hand on. "
            "See 'Building the bundle' in docs/installing.md."
        )
    tools = ("dpkg-query", "strip", "unshare", "xvfb-run") if sys.platform == "linux" else ()
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        sys.exit(f"The build lacks {', '.join(missing)}. On Debian or Ubuntu, run: sudo apt-get install binutils xvfb")


def _strip(folder: Path) -> None:
    """Of debugging symbols. Libraries in `*.libs` have been rewritten by auditwheel, and strip breaks those."""
    libraries = (file for file in folder.rglob("*.so*") if not file.is_symlink() and file.parent.suffix != ".libs")
    subprocess.run(["strip", *(str(file) for file in libraries if file.stat().st_size > _WORTH_STRIPPING)], check=True)


if __name__ == "__main__":
    where = Path(sys.argv[1]).absolute() if sys.argv[1:] else _HERE.parent
    program = build(where)
    self_test(program, where / "build" / "self-test")
    print(f"Whichway {__version__} is built and has passed its self-test: {program}")
