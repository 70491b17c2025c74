"""How a lasso is penalised: the model file's [lasso]."""

from typing import Annotated, Literal

from pydantic import Field

from core.spec.base import Frozen, Real

Kind = Literal["lasso", "elastic_net", "group"]
KINDS: dict[Kind, str] = {"lasso": "Lasso", "elastic_net": "Elastic net", "group": "Group lasso"}


class Sparsity(Frozen):
    kind: Kind = "lasso"
    mix: Annotated[Real, Field(gt=0, le=1)] = 0.5  # the lasso's share of an elastic net; the rest is ridge
    penalty: Annotated[Real, Field(gt=0, allow_inf_nan=False)] | None = None  # by default, cross-validated
    rule: Literal["cautious", "best"] = "cautious"
    folds: Annotated[int, Field(ge=2, le=50)] = 10

    @property
    def lasso_share(self) -> float:
        return self.mix if self.kind == "elastic_net" else 1.0
