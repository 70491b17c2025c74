"""Run a program and measure it. Import no numpy here: a child's peak memory starts at its parent's."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
REFERENCES = ROOT.parent / "shared" / "reference"
TIME_LIMIT = 600


class Run(NamedTuple):
    output: str
    seconds: float
    peak: int  # as getrusage gives it
    failure: str


def run(*command, folder=None, **environment):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=output, stderr=errors)
        limit = threading.Timer(TIME_LIMIT, child.kill)
        limit.daemon = True
        limit.start()
        _, status, usage = os.wait4(child.pid, 0)
        limit.cancel()
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if seconds >= TIME_LIMIT:
            failure = f"stopped after {TIME_LIMIT} s"
        elif child.returncode:
            last_words = errors.read().strip().rpartition("\n")[2][:120]
            failure = f"exit {child.returncode} {last_words}"
        else:
            failure = ""
        return Run(output.read(), seconds, usage.ru_maxrss, failure)


def script(name, *arguments):
    """What a script in this folder prints."""
    return subprocess.check_output([sys.executable, HERE / name, *map(str, arguments)], text=True)


def estimate(model, runs=3, **environment):
    """The fastest of some runs of `whichway estimate --json`, with its wall time and peak memory."""
    results = []
    for _ in range(runs):
        done = run(sys.executable, ROOT / "main.py", "estimate", model, "--json", **environment)
        if done.failure:
            return {"failure": done.failure}
        results.append({**json.loads(done.output), "wall": done.seconds, "peak": done.peak})
    # Only the first run can have compiled anything, so the last has the usual memory.
    return results[-1] | {key: min(each[key] for each in results) for key in ("seconds", "wall")}


def figures(result, *keys):
    if "failure" in result:
        return [result["failure"], *[""] * (len(keys) - 1)]
    return [FORMATS.get(key, significant)(result[key]) for key in keys]


def significant(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def megabytes(peak):
    return f"{peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:,.0f}"


FORMATS = {"peak": megabytes, "log_likelihood": "{:,.3f}".format}


def print_table(title, header, rows):
    """Markdown, a row at a time, since each can take minutes."""
    print(f"\n### {title}\n")
    print_row(header)
    print_row(["---"] * len(header))
    for row in rows:
        print_row(row)


def print_row(cells):
    print("| " + " | ".join(cell.replace("|", "/") for cell in cells) + " |", flush=True)
