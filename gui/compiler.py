"""Keeps compiling out of the window's process, where it would cause pauses and could not be cancelled."""

import atexit
import subprocess
import sys
import time

from core.results import Progress
from core.spec import Model
from resources import FOLDER

_ONE_MODEL = """
import sys
from core.models.warm import load_kernels
from core.results import Progress
from core.spec import Model
load_kernels(Model.model_validate_json(sys.stdin.buffer.read()), Progress())
"""
_everything: "subprocess.Popen[bytes] | None" = None
_ready: set[str] = set()  # families


def start() -> None:
    """Compile every family's routines, unless they are cached."""
    global _everything
    from core.models.warm import compile_in_background

    _everything = compile_in_background()
    atexit.register(_everything.terminate)


def wait_for(model: Model, progress: Progress) -> None:
    """Until this model's routines are cached. They are compiled ahead of those of the other families."""
    if _everything is None or _everything.poll() is not None or model.family_name in _ready:
        return
    progress.report(f"Getting the {model.family_name.lower()} ready for this computer. This happens only once")
    with subprocess.Popen([sys.executable, "-c", _ONE_MODEL], cwd=FOLDER.parent, stdin=subprocess.PIPE) as child:
        try:
            assert child.stdin
            child.stdin.write(model.but(utilities={}).model_dump_json(by_alias=True).encode())
            child.stdin.close()
            while child.poll() is None and _everything.poll() is None:
                progress.check()
                time.sleep(0.05)
        finally:
            child.terminate()
    _ready.add(model.family_name)
