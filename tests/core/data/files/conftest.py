import pytest

from core.data.files import import_table
from core.spec import Reading


@pytest.fixture
def imported(tmp_path):
    """Write text to a file, and import it."""

    def imported(text, written_as="utf-8", name="survey.csv", **reading):
        path = tmp_path / name
        path.write_bytes(text.encode(written_as))
        return import_table(path, Reading(**reading))

    return imported


@pytest.fixture
def plain():
    """A survey's columns as lists, with None for a blank."""

    def plain(survey):
        return {name: [v if v == v else None for v in survey.frame[name].tolist()] for name in survey.columns}

    return plain


@pytest.fixture
def read(imported, plain):
    return lambda *arguments, **reading: plain(imported(*arguments, **reading).survey)
