import json

import pytest

from core.commands.cli import run
from tests.core.report.studies import BlankPress


@pytest.fixture
def whichway(tmp_path, capfd, monkeypatch):
    """Runs a command in an empty folder, and gives its exit code, its output and its messages."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run(list(map(str, arguments)), press=BlankPress), *capfd.readouterr())


@pytest.fixture
def as_json(whichway):
    def command(*arguments):
        code, out, _ = whichway(*arguments, "--json")
        return code, json.loads(out)

    return command
