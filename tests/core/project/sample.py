"""A small fitted study. Run as a module, it saves the test file of the current format."""

from dataclasses import replace
from pathlib import Path

from core.analyses import ESTIMATION
from core.project import FORMAT, SUFFIX, save_project
from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from resources.examples import FOLDER

SAVED = Path(__file__).with_name("saved")


def sample_study():
    """Travel mode has a result and a finding. Changed has a result that is out of date, and New has none."""
    study = open_model_file(FOLDER / "travel-mode.toml").renamed("travel-mode", "Travel mode")
    labels = {"column_labels": {"ttme": "Wait <b>at</b> the terminal"}, "value_labels": {"psize": {1.0: "Alone"}}}
    study = replace(study, survey=replace(study.survey, **labels))
    study = study.with_setup(study.setup.with_data(file="travel-mode.csv"))
    model = study.models["Travel mode"]
    result = estimate(study, "Travel mode", Progress())
    study = study.with_result("Travel mode", result)
    main = ESTIMATION[0]
    study = study.with_finding("Travel mode", main.key(), main.run(study, "Travel mode", None, Progress()))
    changed = model.with_parameter(next(iter(model.parameters)), fixed=0.0)
    return study.with_model("Changed", changed).with_result("Changed", result).with_model("New", model)


if __name__ == "__main__":
    SAVED.mkdir(exist_ok=True)
    save_project(sample_study(), SAVED / f"format-{FORMAT}{SUFFIX}")
