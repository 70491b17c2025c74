"""Where numba keeps compiled kernels, and when they are out of date.

By itself numba looks only at a kernel's own file, and would keep a kernel whose helper in another file had changed.
"""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

import platformdirs
from numba.core import caching

import core


@cache
def stamp() -> str:
    """Of the version and of every file that holds kernels. The bundle carries the engine's source for this."""
    sources = (file.read_bytes() for file in sorted(Path(core.__file__).parent.rglob("*.py")))
    kernels = b"".join(source for source in sources if b"numba.njit" in source or b"estimation.compiled" in source)
    return f"{core.__version__}-{sha256(kernels).hexdigest()[:16]}"


class _Stamped:
    def get_source_stamp(self) -> str:
        return stamp()


class Chosen(_Stamped, caching.UserProvidedCacheLocator):
    """In NUMBA_CACHE_DIR, if that is set."""


class Beside(_Stamped, caching.InTreeCacheLocator):
    """In `__pycache__`, if the user may write there."""


class PerUser(_Stamped, caching.UserWideCacheLocator):
    """In the user's own cache, wherever the program is installed or started from."""

    def get_cache_path(self) -> str:
        folder = platformdirs.user_cache_path("Whichway", appauthor=False)
        return str(folder / "kernels" / stamp() / Path(self._py_file).parent.name)


_TRIED = (PerUser,) if getattr(sys, "frozen", False) else (Chosen, Beside, PerUser)
LOCATORS = ",".join(f"{__name__}.{each.__name__}" for each in _TRIED)
