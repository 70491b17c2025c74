"""A model file and its data, opened as a study."""

from pathlib import Path

from core.data.files import load_survey
from core.results import Progress
from core.spec.file import read_spec
from core.study.study import Study


def open_model_file(path: Path, data_file: Path | None = None, progress: Progress | None = None) -> Study:
    """The study has one model, named after the file. `data_file` takes the place of the file's own."""
    spec = read_spec(path)
    setup = spec.setup.with_data(file=str(data_file.absolute())) if data_file else spec.setup
    return Study(load_survey(setup.data, progress), setup, {path.stem: spec.model})
