"""The project file: one zip with the data, every model and every result."""

from core.project.archive import FORMAT, SUFFIX, open_project, save_project

__all__ = ["FORMAT", "SUFFIX", "open_project", "save_project"]
