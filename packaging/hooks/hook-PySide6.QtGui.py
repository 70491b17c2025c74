"""Only the plugins that the window uses. The others bring GTK, a VNC server and a keyboard that is under the GPL."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_WANTED = re.compile(
    r"q(xcb|wayland|offscreen|windows|cocoa|svg|svgicon|xdgdesktopportal)|xdg-shell|adwaita|bradient"
    r"|(compose|ibus)platforminputcontextplugin"
)
hiddenimports, _all, _ = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in _all
    if _WANTED.fullmatch(Path(source).stem.removeprefix("lib")) or "plugins" not in Path(folder).parts
]
