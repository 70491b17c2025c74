"""opening.py FILE: print the seconds that the window's job takes to read a survey and guess its set-up."""

import sys
import time
from pathlib import Path

from core.data.files import read_survey
from core.data.guess import guess_setup

if __name__ == "__main__":
    start = time.perf_counter()
    guess_setup(read_survey(Path(sys.argv[1])))
    print(time.perf_counter() - start)
