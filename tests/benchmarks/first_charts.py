"""How soon each explanation has a chart to show, rough or final, with its libraries loaded."""

import contextlib
import sys
import time

from measuring import REFERENCES, ROOT, print_table

sys.path.insert(0, str(ROOT))

from core.analyses import EXPLANATION
from core.results import Cancelled, Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file

STUDIES = REFERENCES.parent / "studies"
CASES = {
    "Swissmetro, logit": (REFERENCES / "swissmetro-mnl.toml", "logit"),
    "Swissmetro, mixed logit": (REFERENCES / "swissmetro-panel.toml", "logit"),
    "Swissmetro, ASU-DNN": (STUDIES / "swissmetro-asu-dnn.toml", "asu_dnn"),
    "Swissmetro, boosted trees": (STUDIES / "swissmetro-asu-dnn.toml", "boosted_trees"),
    "London, logit": (STUDIES / "lpmc-base.toml", "logit"),
    "London, ASU-DNN": (STUDIES / "lpmc-base.toml", "asu_dnn"),
    "London, boosted trees": (STUDIES / "lpmc-base.toml", "boosted_trees"),
}


def first_chart(analysis, study):
    analysis.load()
    start, shown = time.perf_counter(), []

    def listen(step):
        if step.rough and not shown:
            shown.append(time.perf_counter())
            progress.cancel()

    progress = Progress(listen, watched=True)
    with contextlib.suppress(Cancelled):
        analysis.run(study, "m", None, progress)
    return min([*shown, time.perf_counter()]) - start


def row(title, path, family):
    study = open_model_file(path).renamed(path.stem, "m")
    study = study.with_model("m", study.models["m"].with_options(family=family))
    study = study.with_result("m", estimate(study, "m", Progress()))
    usable = [each for each in EXPLANATION if not each.obstacle(study.results["m"].model)]
    times = sorted(((first_chart(each, study), each.name) for each in usable), reverse=True)
    return [title, str(len(usable)), ", ".join(f"`{name}` {seconds:.1f}" for seconds, name in times[:3])]


if __name__ == "__main__":
    header = ["Model", "Explanations", "The slowest three, seconds"]
    print_table("First chart", header, (row(title, *case) for title, case in CASES.items()))
