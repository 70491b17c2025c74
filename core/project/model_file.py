"""Saves one model of a study as a model file that gives the same result on the command line."""

from itertools import count
from pathlib import Path

from core.data.files import load_survey
from core.project.atomic import replacing
from core.project.table import write_table
from core.results import InputError, Progress
from core.spec import Reading
from core.spec.file import write_spec
from core.study.study import Study


def source_problem(study: Study, progress: Progress) -> str:
    """Why the files that the study came from no longer give its data; empty if they do."""
    try:
        survey = load_survey(study.setup.data, progress)
    except InputError as error:
        return error.problems[0].cause
    return "" if survey.digest == study.survey.digest else "The data has changed on disk since it was read."


def free_data_path(path: Path) -> Path:
    """Beside the model file, and no file yet, since other model files may use an earlier copy."""
    names = (f"{path.stem}-data{'' if copy == 1 else copy}.parquet" for copy in count(1))
    return next(each for each in map(path.with_name, names) if not each.exists())


def save_model_file(study: Study, name: str, path: Path, data_path: Path | None, progress: Progress) -> None:
    """With `data_path`, the study's table is written there, joins made, and the model file names it."""
    if data_path:
        with replacing(data_path, progress) as draft, draft.open("wb") as file:
            write_table(study.survey, file, progress)
        setup = study.setup.with_data(file=str(data_path), read=Reading(decimal="."), joins=())
        study = study.with_setup(setup)
    with replacing(path, progress) as draft:
        write_spec(study.spec(name), draft)
