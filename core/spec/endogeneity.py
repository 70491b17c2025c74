"""Social influence and control functions: the model file's [influence] and [control]."""

from core.spec.base import Frozen


class Influence(Frozen):
    pass


class Control(Frozen):
    pass
