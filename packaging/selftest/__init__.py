"""Uses Whichway from inside its own process, and records any use of a socket and anything that is compiled.

The bundle holds this package: `whichway --self-test PART FOLDER`. In a checkout it is `python -m selftest PART FOLDER`.
PART is `window` or `commands`. FOLDER receives the files that are written, and `PART.json`.
"""

import json
import pkgutil
import sys
from pathlib import Path


def run(part: str, folder: str) -> int:
    sockets = watch_sockets()
    from numba.core import event

    target = Path(folder).absolute()
    target.mkdir(parents=True, exist_ok=True)
    with event.install_recorder("numba:compile") as recorder:
        facts = pkgutil.resolve_name(f"selftest.{part}:run")(target)
    functions = (each.data["dispatcher"].py_func for _, each in recorder.buffer)
    compiled = sorted({f"{each.__module__}.{each.__name__}" for each in functions})
    (target / f"{part}.json").write_text(json.dumps({**facts, "sockets": sockets, "compiled": compiled}, indent=1))
    require(not sockets, f"sockets were used: {sockets}")
    print(f"Passed: {part}")
    return 0


def watch_sockets() -> list[str]:
    """A list that grows whenever Python makes a socket, connects one or looks up a name."""
    seen: list[str] = []

    def hear(event: str, arguments: tuple[object, ...]) -> None:
        if event.startswith("socket."):
            seen.append(f"{event} {arguments}")

    sys.addaudithook(hear)
    return seen


def require(condition: object, fault: str) -> None:
    if not condition:
        raise SystemExit(f"The self-test failed: {fault}")
