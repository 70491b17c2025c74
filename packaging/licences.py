"""Traces every file of the bundle to its owner, gathers their licences, and refuses what is under the GPL."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

FILE = "LICENCES.txt"
_HERE = Path(__file__).resolve().parent
_LICENCE_FILE = re.compile(r"(?!.*\.pyc?$).*(licen[cs]e|copying|notice)", re.IGNORECASE)
_EXCEPTED = ("pyinstaller", "pyinstaller-hooks-contrib")  # what they add to a program is excepted, or is Apache's
# Qt's modules under the LGPL. Some others are offered only under the GPL.
_QT = re.compile(r"Core|Gui|Widgets|Svg|SvgWidgets|DBus|OpenGL|OpenGLWidgets|Test|Network|XcbQpa|WaylandClient")
# Linux libraries whose licences have been read: permissive, or GCC's with the run-time exception.
_SYSTEM = re.compile(
    r"lib(xcb-[\w-]+|xkbcommon(-x11)?|stdc\+\+|gcc_s|z|zstd|bz2|lzma|ffi|ssl|crypto|sqlite3|uuid|python3[\d.]+)\.so"
)


def notice(entries: Iterable[tuple[str, str, str]]) -> str:
    """From PyInstaller's entries. It stops the build at a file that may not be handed on."""
    packages, libraries = _owners({Path(source) for _, source, kind in entries if kind != "SYMLINK" and source != "-"})
    python = next(file for file in _python_licences() if file.exists())
    texts = {"Whichway": [_HERE.parent / "LICENSE"], f"Python {platform.python_version()}": [python]}
    for package in sorted(packages, key=lambda each: each.name.lower()):
        terms = terms_of(package)
        if is_gpl(terms) and package.name not in _EXCEPTED:
            sys.exit(f"{package.name} is under the GPL ({terms}). Add it to EXCLUDED in contents.py.")
        own = (file for file in package.files or () if _LICENCE_FILE.match(str(file)))
        texts[f"{package.name} {package.version}: {terms}"] = [Path(str(file.locate())) for file in own]
    for library in sorted(libraries):
        texts[library.name] = [_debian_copyright(library)]
    texts["Texts for Qt, ICU, the icons and the system's libraries"] = sorted(_HERE.glob("notices/[A-Z]*"))
    return _written(texts)


def terms_of(package: metadata.Distribution) -> str:
    facts = package.metadata.json
    named = [each.rpartition(" :: ")[2] for each in facts.get("classifier", []) if each.startswith("License ::")]
    return str(facts.get("license_expression") or " OR ".join(named) or facts.get("license", "see below")).split("\n")[
        0
    ]


def is_gpl(terms: str) -> bool:
    """Whether every choice that these terms offer is the GPL or the AGPL, with no exception."""
    choices = terms.split(" OR ")
    return all(re.search(r"(?<!L)GPL|GNU General", each) and "exception" not in each.lower() for each in choices)


def _owners(files: set[Path]) -> tuple[set[metadata.Distribution], set[Path]]:
    """The Python packages that these files come from, and the files that are the system's libraries."""
    packages, libraries = set(), set()
    installed = metadata.distributions(path=list({sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}))
    owner = {Path(str(file.locate())): package for package in installed for file in package.files or ()}
    for file in files:
        if (qt := re.match(r"(?:lib)?Qt6(\w+)", file.name)) and not _QT.fullmatch(qt[1]):
            sys.exit(f"{file.name} may be under the GPL. Leave it out, or read its licence and list it in licences.py.")
        if file in owner:
            packages.add(owner[file])
        elif sys.platform == "linux" and re.match(r"lib(?!python).*\.so", file.name):
            if not _SYSTEM.match(file.name):
                sys.exit(f"{file} may be under the GPL. Leave it out, or read its licence and list it in licences.py.")
            libraries.add(file)
    return packages, libraries


def _python_licences() -> list[Path]:
    """Where python.org, Windows and Debian keep it. Windows's also covers the libraries that come with Python."""
    return [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")]


def _debian_copyright(library: Path) -> Path:
    pattern = f"*/{library.parent.name}/{library.name}"
    found = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True, check=True).stdout
    return Path("/usr/share/doc", found.partition(":")[0], "copyright")


def _written(texts: dict[str, list[Path]]) -> str:
    parts = [(_HERE / "notices" / "preface.txt").read_text(encoding="utf-8"), "\n".join(texts)]
    seen: dict[str, str] = {}
    for title, files in texts.items():
        parts.append(f"{'=' * 100}\n{title}\n{'=' * 100}")
        for file in files:
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            parts.append(f"[{file.name}: as under {seen[text]}]" if text in seen else f"[{file.name}]\n{text}")
            seen.setdefault(text, title)
    return "\n\n".join(parts) + "\n"
