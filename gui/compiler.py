"""Keeps compiling out of the window's process, where it would cause pauses and could not be cancelled."""

import atexit
import os
import subprocess
import sys
import tempfile
import time
from typing import IO

from core.results import Progress
from core.spec import Model
from resources import FOLDER

_everything: "subprocess.Popen[bytes] | None" = None
_ready: set[str] = set()  # sets of kernels


def start() -> None:
    """Compile every family's routines, unless they are cached."""
    global _everything
    _everything = _compiling(subprocess.DEVNULL)
    atexit.register(_everything.terminate)


def wait_for(model: Model, progress: Progress) -> None:
    """Until this model's routines are cached. They are compiled ahead of those of the other families."""
    from core.models.warm import kernels_of

    names = kernels_of(model)
    if _everything is None or _everything.poll() is not None or _ready.issuperset(names):
        return
    family = model.family_name.lower()
    compiling = f"Getting the {family} ready for this computer. This happens only once"
    with tempfile.TemporaryFile() as said, _compiling(said, *names) as child:
        try:
            while child.poll() is None and _everything.poll() is None:
                progress.report(compiling if os.fstat(said.fileno()).st_size else f"Loading the {family}")
                time.sleep(0.05)
        finally:
            child.terminate()
    _ready.update(names)


def serve(names: list[str]) -> None:
    """The child's work. It prints only when it has had to compile."""
    from numba.core import event

    from core.models.warm import load

    class Herald(event.Listener):
        def on_start(self, _: event.Event) -> None:
            print("compiling", flush=True)

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Herald())
    load(names)


def _compiling(output: int | IO[bytes], *names: str) -> "subprocess.Popen[bytes]":
    script = [] if getattr(sys, "frozen", False) else [str(FOLDER.parent / "main.py")]  # a bundle is its own script
    return subprocess.Popen([sys.executable, *script, "--compile", *names], stdout=output)
