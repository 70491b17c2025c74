"""Name the system libraries that Qt lacks. On Windows and macOS it brings all that it needs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# The rest follow Debian's rule, which names a package after its library.
DEBIAN_EXCEPTIONS = {
    "libbrotlicommon.so.1": "libbrotli1",
    "libbrotlidec.so.1": "libbrotli1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


def window_platforms() -> list[str]:
    """The platform plugins that Qt will try."""
    usual = "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return [each.split(":")[0] for each in (os.environ.get("QT_QPA_PLATFORM") or usual).split(";")]


def require_screen() -> None:
    """Without one, Qt aborts and blames a missing library."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        sys.exit(
            "Whichway is installed, but there is no screen here for its window. "
            "Start it from a desktop, or add --help to see the commands that need no window."
        )


def require_libraries(environment: Path, platforms: list[str]) -> None:
    """Stop with the command that installs what is missing, unless one of the platforms can start."""
    pattern = "lib/python*/site-packages/PySide6/Qt/plugins/platforms/libq{}.so"
    plugins = [plugin for platform in platforms for plugin in environment.glob(pattern.format(platform))]
    missing = min(map(missing_libraries, plugins), key=len, default=[])
    if missing:
        sys.exit(
            f"Whichway's window needs system libraries that this computer lacks: {', '.join(missing)}.\n"
            f"{remedy(missing)}"
        )


def missing_libraries(binary: Path) -> list[str]:
    listing = subprocess.run(["ldd", str(binary)], capture_output=True, text=True).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def remedy(libraries: list[str]) -> str:
    provides = " ".join(f"'{library}()(64bit)'" for library in libraries)
    commands = {
        "apt-get": f"install {' '.join(sorted(set(map(debian_package, libraries))))}",
        "dnf": f"install {provides}",
        "zypper": f"install {provides}",
        "pacman": f"-S --needed $(pacman -Fq {' '.join(libraries)})",
    }
    for manager, arguments in commands.items():
        if shutil.which(manager):
            return f"Install them with:\n\n    sudo {manager} {arguments}\n"
    return "Install the packages that hold them with your system's package manager."


def debian_package(library: str) -> str:
    name, _, version = library.lower().replace("_", "-").partition(".so.")
    return DEBIAN_EXCEPTIONS.get(library, f"{name}-{version}" if name[-1].isdigit() else name + version)
