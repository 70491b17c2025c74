import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from core.results import Cancelled, Progress
from core.spec import Model, Nest
from gui import compiler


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
def test_only_once_is_said_only_while_compiling(monkeypatch, work, compiles):
    script = (
        "import time, numba, core.models.warm as warm, gui.compiler as compiler;"
        f"warm.load = lambda names: ({work}, time.sleep(0.3)); compiler.serve([])"
    )

    def child(output, *names):
        return subprocess.Popen([sys.executable, "-c", script], stdout=output, cwd=compiler.FOLDER.parent)

    monkeypatch.setattr(compiler, "_compiling", child)
    steps = []
    compiler.wait_for(Model(), Progress(steps.append))
    assert any("only once" in step.message for step in steps) == compiles


def test_cancelling_ends_the_compiler():
    before = psutil.Process().children()
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        compiler.wait_for(Model(), progress)
    assert psutil.Process().children() == before
