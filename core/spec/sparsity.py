"""How a lasso is penalised: the model file's [lasso]."""

from core.spec.base import Frozen


class Sparsity(Frozen):
    pass
