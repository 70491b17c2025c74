"""Survey files, as agencies really have them, read into a `Survey`."""

from core.data.files.grid import Unclear
from core.data.files.joining import load_survey
from core.data.files.reader import import_table, read_survey
from core.data.files.tidy import Imported

__all__ = ["Imported", "Unclear", "import_table", "load_survey", "read_survey"]
