"""Where the bundle starts."""

import os
import sys

from main import main

# Programs that Whichway starts, such as the one that opens a report, must not load the bundle's libraries.
for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
    os.environ.pop(name, None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so the child that compiles finds them afresh

if sys.stderr is None:  # on Windows, without a console
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

if sys.argv[1:2] == ["--self-test"]:
    from selftest import run

    sys.exit(run(*sys.argv[2:]))
sys.exit(main())
