from tests.simulators.endogenous import *  # noqa
