"""Install Whichway in .venv, if that is still to be done, and start it.

python packaging/start.py [ARGUMENT...]            whichway: the window, or a command
python packaging/start.py test [ARGUMENT...]       pytest
python packaging/start.py benchmark [CASE...]      timings beside other programs
python packaging/start.py bundle [FOLDER]          a program that needs no Python, in dist/, and its self-test
"""

# Any Python, however old, must be able to read this file and say so. The work is in tasks.py.
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            "Whichway needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".\n"
            "Install a newer one from python.org, and run this command with it."
        )
    from tasks import main

    sys.exit(main(sys.argv[1:]))
