"""Installed as `whichway/__init__.py`: puts the private folder on the path and starts the program."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    from main import main as start

    return start()
