from tests.simulators.commuters import *  # noqa
