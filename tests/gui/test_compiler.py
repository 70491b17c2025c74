import os
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from core.results import Cancelled, Progress
from core.spec import Model, Nest
from gui import compiler
from tests.gui.kit import PATIENCE


@pytest.fixture(autouse=True)
def still_compiling(monkeypatch):
    monkeypatch.setattr(compiler, "_everything", SimpleNamespace(poll=lambda: None))
    monkeypatch.setattr(compiler, "_ready", set())


def test_a_family_is_waited_for_once(capfd):
    steps, counts, model = [], [], Model(nests={"n": Nest(members=["a", "b"], lambda_="0.5")})
    for _ in range(2):
        compiler.wait_for(model, Progress(steps.append))
        counts.append(len(steps))
    assert "nested logit" in steps[0].message
    assert counts[0] == counts[1]
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize(("work", "compiles"), [("numba.njit(lambda: 1)()", True), ("None", False)])
def test_only_once_is_said_only_while_compiling(monkeypatch, tmp_path, work, compiles):
    script = (
        "import time, numba, core.models.warm as warm, gui.compiler as compiler;"
        f"warm.load = lambda names: ({work}, open('loaded', 'x'), time.sleep({PATIENCE})); compiler.serve([])"
    )

    def child(output, *names):
        environment = os.environ | {"PYTHONPATH": str(compiler.FOLDER.parent)}
        return subprocess.Popen([sys.executable, "-c", script], stdout=output, cwd=tmp_path, env=environment)

    def hear(step):
        if (tmp_path / "loaded").exists():
            heard.append(step.message)
        if len(heard) == 2:  # the first may have been worded just before
            progress.cancel()

    monkeypatch.setattr(compiler, "_compiling", child)
    heard, progress = [], Progress(hear)
    with pytest.raises(Cancelled):
        compiler.wait_for(Model(), progress)
    assert ("only once" in heard[-1]) == compiles


def test_cancelling_ends_the_compiler():
    before = psutil.Process().children()
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        compiler.wait_for(Model(), progress)
    assert psutil.Process().children() == before
