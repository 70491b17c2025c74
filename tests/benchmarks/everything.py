"""Times every analysis of every family, through the window's job runner and the command line, at two sizes.

Each model is fitted once and kept in FOLDER. Each cell is written to FOLDER/cells.jsonl as it ends, and the tables
are of the latest figure for each, so a run can be stopped, narrowed or repeated.
"""

import argparse
import gc
import io
import json
import math
import os
import sys
import threading
import time
import traceback
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
from measuring import ROOT, print_table

sys.path.insert(0, str(ROOT))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from every_family import FAMILIES, model_file
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from core.analyses import BY_NAME
from core.commands import cli
from core.project import open_project, save_project
from core.results import Cancelled, InputError, Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from gui.jobs import Jobs
from gui.render.press import press

SMALL, LARGE = 700, 70_000
COMMANDS = ("predict", "report")
_SLACK = 2  # work in proportion to the data slows a little once that no longer fits in the processor's cache


class Meter:
    """Watches one cell from another thread, and cancels it at the cap."""

    def __init__(self, cap):
        gc.collect()  # the job runner does this on a timer, which a command gives no turn
        self.cap, self.progress, self.first, self.fraction = cap, Progress(self.hear, watched=False), None, 0
        self._ended, self._process = threading.Event(), psutil.Process()
        self._start, self._used = time.perf_counter(), time.process_time()
        self._before = self._process.memory_info().rss
        self._peak = self._before
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def seconds(self):
        return time.perf_counter() - self._start

    def hear(self, step):
        self.fraction = step.fraction or self.fraction
        if step.rough and self.first is None:
            self.first = self.seconds

    def _watch(self):
        while not self._ended.wait(0.02):
            self._peak = max(self._peak, self._process.memory_info().rss)
            if self.seconds > self.cap:
                self.progress.cancel()

    def of(self, work):
        try:
            work(self)
            outcome = "done"
        except Cancelled:
            outcome = "capped"
        except InputError as error:
            outcome = f"refused: {error.problems[0].cause}"
        except Exception as error:
            traceback.print_exc()
            outcome = f"raised: {error!r}"
        self._ended.set()
        memory = {"peak": self._peak / 1e6, "added": (self._peak - self._before) / 1e6}
        times = {"seconds": self.seconds, "processor": time.process_time() - self._used, "first": self.first}
        return {"outcome": outcome, "fraction": self.fraction, **times, **memory}


def in_window(jobs, study, name, meter):
    loop, errors = QEventLoop(), []

    def work(progress):
        meter.progress = progress
        try:
            BY_NAME[name].run(study, "m", None, progress)
        except Exception as error:  # the runner would say nothing more of a cancelled job
            errors.append(error)

    jobs.start(name, work, lambda _: loop.quit(), stepped=meter.hear)
    loop.exec()
    if errors:
        raise errors[0]


def on_command_line(project, name, meter):
    own = {"predict": ["predict"], "report": ["report", "-o", str(project.with_suffix(".docx"))]}
    printed, said = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2))
    with patch.object(cli, "Progress", return_value=meter.progress), redirect_stdout(printed), redirect_stderr(said):
        code = cli.run([*own.get(name, ["analyse", name]), str(project)], press=press)
    if code:
        said.seek(0)
        raise InputError.of(said.read().strip())


def fit(family, size, project, meter):
    path = model_file(family, size, project.parent)
    study = open_model_file(path).renamed(path.stem, "m")
    save_project(study.with_result("m", estimate(study, "m", meter.progress)), project)


def applies(analysis, study):
    if analysis.reads not in ("either", "routes" if study.setup.network else "choices"):
        return False
    return analysis.of_all_models or not analysis.obstacle_to(study.results["m"].model)


def cells(family, size, options, jobs, known):
    project = options.folder / f"{family}-{size}.whichway"
    if not project.exists():
        model_file(family, size, options.folder)  # simulating is not part of its time
        yield "command", "estimate", Meter(options.cap).of(partial(fit, family, size, project))
    if not project.exists():
        return
    study = open_project(project)
    for name in options.analyses:
        if name in COMMANDS or applies(BY_NAME[name], study):
            if name not in COMMANDS:
                BY_NAME[name].load()
            ways = {"window": partial(in_window, jobs, study), "command": partial(on_command_line, project)}
            for way in options.ways:
                if (way == "command" or name not in COMMANDS) and (family, size, way, name) not in known:
                    yield way, name, Meter(options.cap).of(partial(ways[way], name))


def described(key, cell):
    outcome = f"capped at {cell['fraction']:.0%}" if cell["outcome"] == "capped" else cell["outcome"][:150]
    first = "" if cell["first"] is None else f"{cell['first']:.1f}"
    times, memory = (f"{cell[each]:.2f}" for each in ("seconds", "processor")), (cell["peak"], cell["added"])
    return [*map(str, key), *times, first, *(f"{each:,.0f}" for each in memory), outcome]


def read(log):
    return {tuple(each["key"]): each for each in map(json.loads, log.read_text().splitlines())}


def spread(found):
    groups = defaultdict(list)
    for (_, size, way, _), cell in found.items():
        if cell["outcome"] == "done":
            groups[size, way].append(cell["seconds"])
    for (size, way), times in sorted(groups.items()):
        yield [f"{size:,}", way, str(len(times)), *(f"{each:.2f}" for each in np.quantile(times, (0.5, 0.9, 1)))]


def summarise(found):
    header = ["Family", "Choices", "Way", "Analysis", "Seconds", "Of the processor", "First chart"]
    header += ["Peak MB", "Added MB", "Outcome"]

    def outgrows(key):
        small = found.get((key[0], SMALL, *key[2:]))
        return (
            small and found[key]["seconds"] > _SLACK * max(small["seconds"], 0.01) * key[1] / SMALL and key[1] > SMALL
        )

    tables = {
        "The slowest": sorted(found, key=lambda key: -found[key]["seconds"])[:25],
        "The most memory": sorted(found, key=lambda key: -found[key]["added"])[:10],
        f"Growing over {_SLACK} times as fast as the data": filter(outgrows, found),
        "Raised": (key for key in found if found[key]["outcome"].startswith("raised")),
    }
    print(f"\n{len(found):,} cells, of which {sum(each['outcome'] == 'capped' for each in found.values())} capped.")
    print_table("All cells", ["Choices", "Way", "Cells", "Median, s", "Nine in ten, s", "Slowest, s"], spread(found))
    for title, keys in tables.items():
        print_table(title, header, (described(key, found[key]) for key in keys))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--families", nargs="*", choices=FAMILIES, default=FAMILIES, metavar="NAME")
    parser.add_argument("--analyses", nargs="*", default=[*BY_NAME, *COMMANDS], metavar="NAME")
    parser.add_argument("--new", action="store_true", help="only the cells that have no figure yet")
    parser.add_argument("--sizes", nargs="+", type=int, default=[SMALL, LARGE], metavar="CHOICES")
    parser.add_argument("--ways", nargs="+", choices=["window", "command"], default=["window", "command"])
    parser.add_argument("--cap", type=float, default=math.inf, help="seconds, after which a cell is cancelled")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    jobs, log = Jobs(QApplication(["everything"])), options.folder / "cells.jsonl"
    log.touch()
    known = read(log) if options.new else {}
    for size in options.sizes:
        for family in options.families:
            for way, name, cell in cells(family, size, options, jobs, known):
                key = family, size, way, name
                print(*described(key, cell), sep="\t", flush=True)
                with log.open("a") as file:
                    print(json.dumps({"key": key, **cell}), file=file)
    jobs.shut_down()
    summarise(read(log))


if __name__ == "__main__":
    main()
