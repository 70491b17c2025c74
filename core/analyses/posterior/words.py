"""The columns and the reasons that the findings of a variational fit share."""

from core.analyses import common
from core.models.contract import Bayesian, FittedModel
from core.models.utility.variational.fitted import BayesianModel
from core.results import Column
from core.study.study import Study

MEAN = Column("estimate", "Posterior mean", tip="The parameter's expected value, given the data and the prior.")
SD = Column("posterior_sd", "Posterior s.d.", tip="How uncertain the parameter still is, given the data and the prior.")
_INTERVAL = "the 95% credible interval, in which the parameter lies with a probability of 95%."
LOW = Column("low", "95% credible from", tip=f"The lower end of {_INTERVAL}")
HIGH = Column("high", "95% credible to", tip=f"The upper end of {_INTERVAL}")
ELBO_TIP = "The evidence lower bound: the higher it is, the nearer the fitted distribution is to the true posterior."


def bayesian_model(study: Study, name: str) -> BayesianModel:
    model = study.results[name].model
    assert isinstance(model, BayesianModel)
    return model


def not_bayesian(model: FittedModel) -> str:
    return "" if isinstance(model, Bayesian) else "The model was not estimated by variational Bayes."


def no_posterior(model: FittedModel) -> str:
    return not_bayesian(model) or common.unconverged(model)
