"""Keeps compiling out of the window's process, where it would cause pauses and could not be cancelled."""

import atexit
import subprocess
import sys
import time

from core.results import Progress
from core.spec import Model
from resources import FOLDER

_everything: "subprocess.Popen[bytes] | None" = None
_ready: set[str] = set()  # sets of kernels


def start() -> None:
    """Compile every family's routines, unless they are cached."""
    global _everything
    _everything = _compiling()
    atexit.register(_everything.terminate)


def wait_for(model: Model, progress: Progress) -> None:
    """Until this model's routines are cached. They are compiled ahead of those of the other families."""
    from core.models.warm import kernels_of

    names = kernels_of(model)
    if _everything is None or _everything.poll() is not None or _ready.issuperset(names):
        return
    progress.report(f"Getting the {model.family_name.lower()} ready for this computer. This happens only once")
    with _compiling(*names) as child:
        try:
            while child.poll() is None and _everything.poll() is None:
                progress.check()
                time.sleep(0.05)
        finally:
            child.terminate()
    _ready.update(names)


def _compiling(*names: str) -> "subprocess.Popen[bytes]":
    script = [] if getattr(sys, "frozen", False) else [str(FOLDER.parent / "main.py")]  # a bundle is its own script
    return subprocess.Popen([sys.executable, *script, "--compile", *names], stdout=subprocess.DEVNULL)
