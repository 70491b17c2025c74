"""What goes into the bundle, and what stays out."""

import re
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

ROOT = Path(__file__).resolve().parents[1]
Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source and the kind

# Libraries import these only for what Whichway never asks of them. readline is under the GPL.
EXCLUDED = [
    *("readline", "curses", "dbm", "tkinter", "pydoc_data", "lib2to3", "distutils", "setuptools", "pkg_resources"),
    *("pytest", "_pytest", "hypothesis", "mypy", "pydantic.mypy", "line_profiler", "rich", "pygments"),
    *("matplotlib", "mpl_toolkits", "pylab", "PIL", "skimage", "networkx", "fsspec", "click", "py"),
    *("pyqtgraph.opengl", "pyqtgraph.examples"),
    *("torch._inductor", "torch._dynamo", "torch.onnx", "torch.utils.tensorboard"),
    *("PySide6.QtNetwork", "PySide6.QtUiTools", "PySide6.QtSql", "PySide6.QtQml", "PySide6.QtDBus"),
]
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|qtawesome/fonts/(?!materialdesignicons6)"
    r"|sklearn/.*(datasets/(data|images|descr|tests)|\.(pyx|pxd|tp))|libgomp\.so\.1\.0\.0"
)
# Every Linux desktop has these, and its own fit its fonts, services and drivers.
_OF_THE_DESKTOP = re.compile(
    r"lib(X11|X11-xcb|Xau|Xdmcp|bsd|md|fontconfig|freetype|expat|png16|brotli\w+|glib-2\.0|gthread-2\.0|pcre2-8"
    r"|dbus-1|systemd|cap|gcrypt|gpg-error|lz4|wayland-\w+)\.so"
)


def own_modules() -> list[str]:
    """All of them, since tabs, commands and networks are imported by name."""
    folders = {ROOT / "core": ROOT, ROOT / "gui": ROOT, ROOT / "packaging" / "selftest": ROOT / "packaging"}
    files = (file.relative_to(top) for folder, top in folders.items() for file in folder.rglob("*.py"))
    names = (".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files)
    return sorted(name for name in names if not name.endswith("__main__"))


def data_files() -> list[tuple[str, str]]:
    """Each with its folder in the bundle."""
    own = [
        (str(file), str(file.parent.relative_to(ROOT)))
        for folder in ("core", "gui", "resources", "docs")
        for file in sorted((ROOT / folder).rglob("*"))
        if file.is_file() and file.suffix != ".py" and "__pycache__" not in file.parts
    ]
    recorded = ("numpy", "scipy", "pandas", "numba", "torch", "scikit-learn")  # a result keeps their versions
    versions = [(str(Path(source, "METADATA")), folder) for name in recorded for source, folder in copy_metadata(name)]
    return [*own, *versions, *collect_data_files("scipy.stats", includes=["_sobol_direction_numbers.npz"])]


def used(entries: list[Entry]) -> list[Entry]:
    return [
        (name, source, kind)
        for name, source, kind in entries
        if not _UNUSED_FILES.match(Path(name).as_posix()) and not _OF_THE_DESKTOP.match(name)
    ]
