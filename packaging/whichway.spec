# PyInstaller's recipe. bundle.py runs it.
import sys
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import contents
import licences
from core import __version__

work = Path(workpath).parent  # where bundle.py has drawn the icon
found = Analysis(
    ["frozen.py"],
    pathex=[str(contents.ROOT)],
    hiddenimports=[*contents.own_modules(), "lime.lime_tabular", "shap", "xlsxwriter", "python_calamine"],
    datas=contents.data_files(),
    hookspath=[str(Path(SPECPATH, "hooks"))],
    excludes=contents.EXCLUDED,
    # The kernels' cache is keyed on their source, and docx finds its templates by way of parts/.
    module_collection_mode={"core": "pyz+py", "docx.parts": "pyz+py"},
)
binaries, datas = contents.used(found.binaries), contents.used(found.datas)
notice = work / licences.FILE
notice.write_text(licences.notice([*found.scripts, *found.pure, *binaries, *datas]), encoding="utf-8")
datas.append((notice.name, str(notice), "DATA"))
archive, dress = PYZ(found.pure), {}

if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    facts = {"ProductName": "Whichway", "FileDescription": "Whichway", "ProductVersion": __version__}
    strings = info.StringFileInfo([info.StringTable("080904B0", [info.StringStruct(*each) for each in facts.items()])])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x0809, 1200])])
    version = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [strings, language])
    dress = {"icon": str(work / "whichway.ico"), "version": version}

# A Windows program either has a console, and prints, or has none. So there are two, like python and pythonw.
consoles = {"whichway": True, "whichwayw": False} if sys.platform == "win32" else {"whichway": sys.platform != "darwin"}
programs = [
    EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, upx=False, **dress)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="whichway", upx=False)

if sys.platform == "darwin":
    kind = {"CFBundleTypeName": "Whichway project", "CFBundleTypeExtensions": ["whichway"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="Whichway.app",
        icon=str(work / "whichway.png"),
        bundle_identifier="app.whichway",
        version=__version__,
        info_plist={"CFBundleDocumentTypes": [kind]},
    )
