"""The bundle's size, and how soon it answers beside a checkout. Linux only; it needs xdotool.

xvfb-run -a -s -noreset python tests/benchmarks/bundle.py dist/whichway
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measuring import ROOT

MODEL = ROOT / "resources" / "examples" / "commuters.toml"


def until_it_ends(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def until_the_window_shows(command):
    start = time.perf_counter()
    with subprocess.Popen(command, start_new_session=True) as program:
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(program.pid), "--name", "Whichway"]
        while subprocess.run(search, capture_output=True).returncode:
            assert program.poll() is None
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        os.killpg(program.pid, 15)
    return seconds


def main(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()]
    print(f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB in {len(files)} files")
    programs = {"bundle": [folder / "whichway"], "checkout": [sys.executable, ROOT / "main.py"]}
    cases = {
        "window": (until_the_window_shows, []),
        "--version": (until_it_ends, ["--version"]),
        "estimate": (until_it_ends, ["estimate", MODEL]),
    }
    for case, (measure, arguments) in cases.items():
        for name, program in programs.items():
            seconds = [measure([*program, *arguments]) for _ in range(6)]
            print(f"{case}, {name}: first {seconds[0]:.2f} s, then a median of {median(seconds[1:]):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        main(Path(sys.argv[1]).absolute())
