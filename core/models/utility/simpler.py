"""Simpler relatives of a model, whose estimates are where its own search starts."""

import math

from core.models.utility.structure.distributions import LAWS, sign_of
from core.spec import Model, Options, Parameter


def without_draws(model: Model) -> Model:
    """Each random coefficient becomes one number, on the scale at which it enters utility."""
    parameters = dict(model.parameters)
    for name, settings in model.random.items():
        copies = [f"{name}_{each}" for each in model.classes if settings.by_class]
        for own in parameters.keys() & {name, *copies}:  # one class's settings are on the distribution's scale too
            parameters[own] = _certain(parameters[own].but(distribution=settings.distribution, side=settings.side))
    return model.but(parameters=parameters, options=Options(seed=model.options.seed))


def one_class(model: Model) -> Model:
    certain = without_draws(model)
    shared = {name: each.but(by_class=False) for name, each in certain.parameters.items()}
    return certain.but(classes={}, parameters=shared)


def plain_logit(model: Model) -> Model:
    return without_draws(model).but(nests={}, classes={})


def _certain(settings: Parameter) -> Parameter:
    assert settings.distribution
    sign = sign_of(settings)
    if not sign:
        return settings.but(distribution=None)
    fixed = settings.fixed
    if fixed is not None and LAWS[settings.distribution].sign:
        fixed = sign * math.exp(min(fixed, 700))
    bound = {"lower": 0.0} if sign > 0 else {"upper": 0.0}
    return Parameter(fixed=fixed, by_class=settings.by_class).but(**bound)
