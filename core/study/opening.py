"""A model file and its data, opened as a study."""

from pathlib import Path

from core.data.files import load_survey, read_survey
from core.data.survey import Survey
from core.results import InputError, Progress
from core.spec import Setup
from core.spec.columns import expected_columns
from core.spec.file import read_spec
from core.study.study import Study


def open_model_file(path: Path, data_file: Path | None = None, progress: Progress | None = None) -> Study:
    """The study has one model, named after the file. `data_file` takes the place of the file's own."""
    spec = read_spec(path)
    setup = spec.setup.with_data(file=str(data_file.absolute())) if data_file else spec.setup
    if setup.network and not setup.data.file:
        raise InputError.of("No table of trips is named.", 'Add paths = "…" under [network].')
    survey = load_survey(setup.data, progress, expected_columns(spec), "read.paths" if setup.network else "read")
    return Study(survey, setup, {path.stem: spec.model}, tables=load_tables(setup, progress, survey.columns))


def load_tables(setup: Setup, progress: Progress | None = None, names: tuple[str, ...] = ()) -> dict[str, Survey]:
    """All but the survey, under the names that the study holds them by. `names` are the survey's columns."""
    later = {file: setup.data.but(file=file, read=reading) for file, reading in setup.forecast.files.items()}
    tables = {file: load_survey(data, progress, names) for file, data in later.items()}
    if network := setup.network:
        for role, name in network.held.items():
            tables[name] = read_survey(Path(getattr(network, role)), network.reading(role), progress, f"read.{role}")
    for table in tables.values():
        _ = table.digest  # the window compares them, and must not wait
    return tables
