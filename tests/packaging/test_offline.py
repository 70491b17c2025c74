"""The program opens no network connection. An audit hook listens; nothing here tries to connect."""

import json
import os
import subprocess
import sys

import pytest
import tasks


@pytest.fixture
def python(tmp_path):
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), tmp_path)
    environment = os.environ | folders | {"PYTHONPATH": tasks.ROOT / "packaging", "QT_QPA_PLATFORM": "offscreen"}

    def run(*arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return run


def test_the_hook_hears_a_socket_being_made(python):
    code = "import selftest, socket; seen = selftest.watch_sockets(); socket.socket().close(); print(*seen)"
    assert python("-c", code).startswith("socket.__new__")


def test_the_main_job_in_the_window_uses_no_socket(python, tmp_path):
    python("-m", "selftest", "window", "out")
    facts = json.loads((tmp_path / "out" / "window.json").read_text())
    assert facts["sockets"] == []
    assert list(facts["log_likelihoods"]) == ["Mixed", "ASU-DNN"]


def test_no_command_uses_a_socket(python):
    code = """
import sys, selftest
seen = selftest.watch_sockets()
from core.commands import COMMANDS
from main import main
from resources.examples import FOLDER
more = {"analyse": ["elasticities"], "report": ["-o", "report.pdf"], "advise": ["-o", "new.toml", "--terms", "1"]}
for command in COMMANDS:
    sys.argv[1:] = [command, *more.get(command, []), str(FOLDER / "travel-mode.toml")]
    assert main() == 0
print(seen)
"""
    assert python("-c", code).splitlines()[-1] == "[]"
