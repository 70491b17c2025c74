"""A small fitted study. Run as a module, it saves the test files of the current format."""

from dataclasses import replace
from pathlib import Path

from core.analyses import ESTIMATION
from core.data.survey import Survey
from core.project import FORMAT, SUFFIX, save_project
from core.report.standard import standard
from core.results import Column, Finding, Progress, Table, floats
from core.spec.file import parse_spec
from core.spec.forecast import Scenario
from core.study.fitting import estimate
from core.study.opening import open_model_file
from resources.examples import FOLDER
from tests.core import kit
from tests.core.models.families import EXTENDED, FAMILIES, LEARNED, MODES, learned_text, text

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


def families_study():
    """One small model of each kind, with its probabilities as a finding: a later release must give them again."""
    texts = {name: FAMILIES[name] for name in ("box-cox", "network", "correlated", "truncated", "classes", "probit")}
    texts |= EXTENDED | {each: text(tables=f'[model]\nmethod = "{each}"') for each in ("lasso", "variational")}
    texts["sampled influence"] = EXTENDED["influence"].replace("[influence]", "[influence]\nsurveyed = 0.2")
    texts["calibrated"] = text(tables="[calibration]\na = 0.4\nb = 0.3\nc = 0.1\nd = 0.2")
    small = "width = 4\nmembers = 2\nepochs = 3\ndepth = 2"
    texts |= {name: learned_text(name, learning=small, modes=MODES) for name in LEARNED}
    study = kit.study_of(kit.logit_survey(120, 4, modes=MODES), texts["asu_dnn"]).without("m")
    for name, each in texts.items():
        study = study.with_model(name, parse_spec(each).model)
        study = study.with_result(name, estimate(study, name, Progress()))
        rows = tuple(map(floats, study.results[name].model.probabilities(study.choices())[:, :8].T))
        table = Table("probabilities", "", tuple(Column(mode, mode) for mode in MODES), rows)
        study = study.with_finding(name, "check", Finding("", "", (table,)))
    return study


def reported_study(example, **scenarios):
    """With its standard report. Its files are named without their folders."""
    study = open_model_file(FOLDER / f"{example}.toml")
    setup = study.setup.with_data(file=Path(study.setup.data.file).name)
    setup = setup.but(network=setup.network and setup.network.with_paths(lambda file: Path(file).name))
    tables = {Path(file).name: table for file, table in study.tables.items()}
    for name, file in scenarios.items():
        setup = setup.but(forecast=setup.forecast.with_scenario(name, Scenario(file=file)))
        tables[file] = Survey(study.survey.frame.iloc[:400], file)
    return standard(replace(study, setup=setup, tables=tables), Progress())


if __name__ == "__main__":
    SAVED.mkdir(exist_ok=True)
    save_project(reported_study("travel-mode", Later="later.csv"), SAVED / f"forecast-{FORMAT}{SUFFIX}")
    save_project(reported_study("town"), SAVED / f"routes-{FORMAT}{SUFFIX}")
    save_project(sample_study(), SAVED / f"format-{FORMAT}{SUFFIX}")
    save_project(families_study(), SAVED / f"families-{FORMAT}{SUFFIX}")
