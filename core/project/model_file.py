"""Saves one model of a study as a model file that gives the same result on the command line."""

from itertools import count
from pathlib import Path

from core.data.files import load_survey
from core.project.atomic import replacing
from core.project.table import write_table
from core.results import InputError, Progress
from core.spec import Reading, Setup
from core.spec.file import write_spec
from core.study.opening import load_tables
from core.study.study import Study


def source_problem(study: Study, progress: Progress) -> str:
    """Why the files that the study came from no longer give its data; empty if they do."""
    try:
        names = study.survey.columns
        survey, tables = load_survey(study.setup.data, progress, names), load_tables(study.setup, progress, names)
    except InputError as error:
        return error.problems[0].cause
    pairs = (survey, study.survey), *((table, study.tables[name]) for name, table in tables.items())
    return (
        ""
        if all(now.digest == held.digest for now, held in pairs)
        else "The data has changed on disk since it was read."
    )


def free_data_path(path: Path) -> Path:
    """Beside the model file, and no file yet, since other model files may use an earlier copy."""
    names = (f"{path.stem}-data{'' if copy == 1 else copy}.parquet" for copy in count(1))
    return next(each for each in map(path.with_name, names) if not (each.exists() or _further(each, 1).exists()))


def _further(data_path: Path, number: int) -> Path:
    return data_path.with_stem(f"{data_path.stem}-{number}")


def save_model_file(study: Study, name: str, path: Path, data_path: Path | None, progress: Progress) -> None:
    """With `data_path`, the study's tables are written there and beside it, joins made, and the file names them."""
    if data_path:
        study = study.with_setup(_copied(study, data_path, progress))
    with replacing(path, progress) as draft:
        write_spec(study.spec(name), draft)


def _copied(study: Study, data_path: Path, progress: Progress) -> Setup:
    setup, plain = study.setup, Reading(decimal=".")
    copies = {name: _further(data_path, at) for at, name in enumerate(setup.tables, 1)}
    for copy, table in ({data_path: study.survey} | {copies[name]: study.tables[name] for name in copies}).items():
        with replacing(copy, progress) as draft, draft.open("wb") as file:
            write_table(table, file, progress)
    if network := setup.network:
        files = {role: str(copies[name]) for role, name in network.held.items()}
        setup = setup.but(network=network.but(**files, read=dict.fromkeys(files, plain)))
    forecast = setup.forecast
    for name, scenario in forecast.scenarios.items():
        if scenario.file:
            forecast = forecast.with_scenario(name, scenario.but(file=str(copies[scenario.file]), read=plain))
    return setup.but(forecast=forecast).with_data(file=str(data_path), read=plain, joins=())
