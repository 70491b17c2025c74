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
    steps, model = [], Model(nests={"n": Nest(members=["a", "b"], lambda_="0.5")})
    for _ in range(2):
        compiler.wait_for(model, Progress(steps.append))
    assert ["nested logit" in step.message for step in steps] == [True]
    assert "Traceback" not in capfd.readouterr().err


def test_cancelling_ends_the_compiler():
    before = psutil.Process().children()
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        compiler.wait_for(Model(), progress)
    assert psutil.Process().children() == before
