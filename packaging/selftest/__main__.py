import sys

from selftest import run

sys.exit(run(*sys.argv[1:]))
