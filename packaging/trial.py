"""Runs the bundle's self-test as on an agency's computer: no Python, no network, and no right to write beside it."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from selftest import require

# In namespaces of its own it has no network, and its folder is read-only even to root.
_CONFINED = 'mount --bind -o ro "$1" "$1" && shift && PATH="$HOME/empty" exec "$@"'
_INHERITED = ("SYSTEMROOT", "WINDIR", "USERNAME", "USER", "LANG")


def self_test(program: Path, folder: Path) -> None:
    """`folder` is emptied, and then holds the home folder and all that the test wrote."""
    shutil.rmtree(folder, ignore_errors=True)
    home = folder / "home"
    home.mkdir(parents=True)
    installed = _files(program.parent, "*")

    first = _launch(program, "window", folder / "first", home)
    require(first["platform"] in ("xcb", "windows", "cocoa"), f"the window was only {first['platform']}")
    require(cached := _files(home, "*.nb?"), "no kernel was cached")
    second = _launch(program, "window", folder / "second", home)
    require(not second["compiled"], f"a second launch compiled {second['compiled']}")
    require(_files(home, "*.nb?") == cached, "a second launch compiled in the background")
    require(second["log_likelihoods"] == first["log_likelihoods"], "a second launch gave other results")
    frozen = _launch(program, "commands", folder / "commands", home)
    require(not any(name.startswith("shap.") for name in frozen["compiled"]), "shap compiled, and it caches nothing")
    require(_files(program.parent, "*") == installed, "the program changed its own folder")

    # A library that has lost a file may carry on with wrong numbers, as SciPy's Sobol draws do.
    source = folder / "source"
    subprocess.run([sys.executable, "-m", "selftest", "commands", source], cwd=Path(__file__).parent, check=True)
    for name, expected in json.loads((source / "commands.json").read_text())["log_likelihoods"].items():
        require(math.isclose(frozen["log_likelihoods"][name], expected), f"{name} fits otherwise than from source")


def _launch(program: Path, part: str, folder: Path, home: Path) -> dict[str, Any]:
    print(f"Self-test: {folder.name}", flush=True)
    folder.mkdir()
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "TEMP"), str(home))
    environment["PATH"] = str(home / "empty")
    command = [str(program), "--self-test", part, str(folder)]
    if sys.platform == "linux":
        namespaces = [
            "unshare",
            "--map-root-user",
            "--net",
            "--mount",
            "sh",
            "-c",
            _CONFINED,
            "sh",
            str(program.parent),
        ]
        command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24", *namespaces, *command]
        environment["PATH"] = os.defpath
    require(subprocess.call(command, cwd=folder, env=environment) == 0, "the reason is above")
    return json.loads((folder / f"{part}.json").read_text())


def _files(folder: Path, pattern: str) -> dict[Path, int]:
    return {file: file.lstat().st_mtime_ns for file in folder.rglob(pattern)}
