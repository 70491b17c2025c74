"""Survey files, as agencies really have them, read into a `Survey`."""

from pathlib import Path

import pandas as pd

from core.data.survey import Survey
from core.results import InputError
from core.spec import Data, Reading


def read_survey(path: Path, reading: Reading = Reading()) -> Survey:  # noqa: B008
    try:
        with path.open(encoding="utf-8-sig") as file:
            separator = reading.separator or max(",;\t", key=file.readline().count)
    except OSError as error:
        raise InputError.of(f"{path} can't be opened: {error.strerror}.", "Check its name.") from error
    frame = pd.read_csv(path, sep=separator)
    kinds = {name: float if frame[name].dtype.kind in "biuf" else "category" for name in frame}
    return Survey(frame.astype(kinds), path.name)


def load_survey(data: Data) -> Survey:
    return read_survey(Path(data.file), data.read)
