"""The parts of the bundle that can be checked without building it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import contents
import licences
import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux's libraries and desktop")


def test_what_is_found_by_name_is_listed():
    assert {"gui.tabs.report", "core.commands.advise", "selftest.window"} <= set(contents.own_modules())
    files = {Path(folder, Path(source).name).as_posix() for source, folder in contents.data_files()}
    assert {"gui/theme/style.qss", "docs/images/specification.png", "resources/report/styles.xml"} <= files


@pytest.mark.parametrize(
    ("terms", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("AGPL-3.0-only", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("MIT AND GPL-2.0-only", True),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("BSD License", False),
    ],
)
def test_only_the_plain_gpl_is_refused(terms, refused):
    assert licences.is_gpl(terms) == refused


@linux
@pytest.mark.parametrize("name", ["libreadline.so.8", "libgdbm.so.6", "libQt6VirtualKeyboard.so.6"])
def test_a_library_under_the_gpl_stops_the_build(name, tmp_path):
    with pytest.raises(SystemExit, match="may be under the GPL"):
        licences.notice([(name, str(tmp_path / name), "BINARY")])


def test_the_notice_has_the_licence_of_each_file_that_is_bundled():
    import lark
    import PySide6

    notice = licences.notice([(each.__name__, each.__file__, "PYMODULE") for each in (lark, PySide6)])
    assert "Erez Shinan" in notice and "GNU LESSER GENERAL PUBLIC LICENSE" in notice
    assert "PySide6_Essentials" in notice and "pandas" not in notice


@linux
def test_the_desktop_entry_is_installed_for_one_user_and_removed(tmp_path):
    folder, home = tmp_path / "100% $mine", tmp_path / "home"
    folder.mkdir()
    for file in ("packaging/linux/install.sh", "resources/icons/whichway.svg"):
        shutil.copy(contents.ROOT / file, folder)
    environment = {"HOME": home, "PATH": os.defpath}

    subprocess.run([folder / "install.sh"], env=environment, check=True)
    entry = (home / ".local/share/applications/whichway.desktop").read_text()
    assert f'Exec=env "{tmp_path}/100%% \\\\$mine/whichway" %f\n' in entry
    assert (home / ".local/bin/whichway").readlink() == folder / "whichway"

    subprocess.run([folder / "install.sh", "--remove"], env=environment, check=True)
    assert list(home.rglob("*whichway*")) == []
