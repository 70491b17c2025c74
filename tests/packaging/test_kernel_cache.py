"""A copy of the engine with one small kernel that calls a helper in another file."""

import os
import shutil
import subprocess
import sys

import pytest
import tasks

HELPER = "from core.estimation.compiled import inner\n@inner\ndef helper():\n    return {}\n"
KERNEL = """
from core.estimation.compiled import kernel
from core.helper import helper
@kernel
def answer():
    return helper()
"""


@pytest.fixture
def engine(tmp_path):
    folder = tmp_path / "program" / "core"
    shutil.copytree(tasks.ROOT / "core", folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "helper.py").write_text(HELPER.format(1))
    (folder / "sample.py").write_text(KERNEL)
    return folder


def launch(engine):
    """The kernel's answer, and whether it had to be compiled."""
    code = "from core.sample import answer; print(answer(), len(answer.stats.cache_misses))"
    home = engine.parents[1] / "home"
    environment = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    printed = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=engine.parent, env=environment)
    return tuple(map(int, printed.split()))


def test_a_kernel_is_compiled_again_when_its_helper_or_the_version_changes(engine):
    assert launch(engine) == (1, True)
    (engine / "helper.py").write_text(HELPER.format(2))
    assert launch(engine) == (2, True)
    (engine / "__init__.py").write_text('__version__ = "99"')
    assert launch(engine) == (2, True)


def test_an_installation_that_takes_no_files_caches_for_the_user_wherever_it_is_moved(engine, tmp_path):
    (engine / "__pycache__").touch()  # so that even root can make no such folder
    assert launch(engine) == (1, True)
    assert list((tmp_path / "home").rglob("sample.answer*.nbi"))
    assert launch(engine.parent.rename(tmp_path / "moved") / "core") == (1, False)
