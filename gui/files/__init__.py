"""Opening and saving from the window. The engine's readers are imported by the jobs that need them."""

from gui.files.actions import FileActions

__all__ = ["FileActions"]
