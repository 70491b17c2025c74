import ast
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import environments
import pytest
import qt_libraries
import tasks
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def write_wheel(folder, version):
    info = f"sample-{version}.dist-info"
    with zipfile.ZipFile(folder / f"sample-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("sample.py", f"print({version})")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: sample\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


def test_an_environment_is_installed_once_and_again_when_the_pins_change(tmp_path, capfd):
    pins = tmp_path / "pins.txt"
    wanted = ["--no-index", "--find-links", str(tmp_path), "--constraint", str(pins), "sample"]
    write_wheel(tmp_path, 1)
    write_wheel(tmp_path, 2)

    def installed(version):
        pins.write_text(f"sample=={version}")
        python = environments.ensure_environment(tmp_path / "with space", wanted, [pins])
        return int(subprocess.check_output([python, "-c", "import sample"]))

    assert installed(1) == 1
    assert capfd.readouterr().out == ""
    assert installed(1) == 1
    assert capfd.readouterr() == ("", "")
    with pytest.raises(SystemExit, match="could not be installed"):
        installed(3)
    assert installed(2) == 2


def test_windows_keeps_its_python_in_scripts(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert environments.python_in(tmp_path) == tmp_path / "Scripts" / "python.exe"


def test_an_old_python_is_told_so():
    start = tasks.ROOT / "packaging" / "start.py"
    ast.parse(start.read_text(), feature_version=(3, 4))
    old = f"import runpy, sys; sys.version_info = (3, 10); runpy.run_path({str(start)!r}, run_name='__main__')"
    run = subprocess.run([sys.executable, "-c", old], capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.startswith("Whichway needs Python 3.11 or newer")


def test_every_dependency_is_pinned():
    lines = [line for line in tasks.PINS.read_text().splitlines() if not line.startswith("#")]
    pinned = dict(line.split("==") for line in lines)
    project = tomllib.loads((tasks.ROOT / "pyproject.toml").read_text())["project"]
    waiting = [Requirement(each) for each in project["dependencies"] + project["optional-dependencies"]["dev"]]
    needed = set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if applies and name not in needed and not name.startswith(("nvidia", "cuda", "triton")):
            needed.add(name)
            waiting += map(Requirement, metadata.requires(name) or [])
    assert needed - set(pinned) == set()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [([], True), (["survey.csv"], True), (["estimate", "model.toml"], False), (["--help"], False)],
)
def test_only_the_window_needs_qt(arguments, expected):
    assert tasks.opens_window(arguments) == expected


def test_one_test_file_runs_without_workers():
    assert tasks.workers(["-x"])[:2] == ["-n", "2"]
    assert tasks.workers(["tests/test_one.py::test_it"]) == []


@pytest.mark.parametrize(
    ("library", "package"),  # as `dpkg --search` gives them
    [
        ("libEGL.so.1", "libegl1"),
        ("libX11.so.6", "libx11-6"),
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libgssapi_krb5.so.2", "libgssapi-krb5-2"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_debian_packages_are_named_from_their_libraries(library, package):
    assert qt_libraries.debian_package(library) == package


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings its own libraries")
def test_a_missing_library_is_named_with_its_command(tmp_path, monkeypatch):
    import PySide6

    # Qt's own plugin, made to ask for a library that no system has.
    plugins = "PySide6/Qt/plugins/platforms"
    real = Path(PySide6.__file__).parents[1] / plugins / "libqoffscreen.so"
    folder = tmp_path / "lib/python3/site-packages" / plugins
    folder.mkdir(parents=True)
    (folder.parents[1] / "lib").symlink_to(real.parents[2] / "lib")
    (folder / "libqwayland.so").write_bytes(real.read_bytes())
    (folder / "libqxcb.so").write_bytes(real.read_bytes().replace(b"libm.so.6", b"libQ.so.6"))
    monkeypatch.setattr(qt_libraries.shutil, "which", lambda name: name == "apt-get")

    with pytest.raises(SystemExit, match=r"(?s)lacks: libQ\.so\.6\..*sudo apt-get install libq6\n"):
        qt_libraries.require_libraries(tmp_path, ["xcb"])
    qt_libraries.require_libraries(tmp_path, ["wayland", "xcb"])


def test_a_machine_with_no_screen_is_told_so(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(qt_libraries.os, "environ", {"DISPLAY": ":0"})
    qt_libraries.require_screen()
    monkeypatch.setattr(qt_libraries.os, "environ", {})
    with pytest.raises(SystemExit, match="no screen"):
        qt_libraries.require_screen()
