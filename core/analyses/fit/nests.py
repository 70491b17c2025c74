"""The fitted nests: a diagram, and each λ tested against 1."""

import math

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.fit.nest_diagram import nest_diagram
from core.analyses.posterior import words
from core.formula import Evaluator, parse
from core.models.contract import Bayesian, FittedModel
from core.results import Column, Finding, Progress, Table, floats
from core.results.words import listing
from core.study.study import Study


def _nests(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model = common.utility_model(study, name)
    spec, reported = model.spec.model, model.reported
    values = dict(zip(reported.names, floats(reported.values), strict=True))
    errors = dict(zip(reported.names, floats(reported.errors()), strict=True))
    evaluator = Evaluator(lambda parameter: values.get(parameter, math.nan))
    formulas = {text for nest in spec.nests.values() for text in (nest.lambda_, *nest.members.values())}
    numbers = {text: float(evaluator.numbers(parse(text))) for text in formulas}

    rows, close, loose = [], [], []
    for nest, each in spec.nests.items():
        by_class = {
            f"{nest}, class {c}": f"{each.lambda_}_{c}" for c in spec.classes if f"{each.lambda_}_{c}" in values
        }
        for label, parameter in (by_class or {nest: each.lambda_}).items():
            value, error = values.get(parameter, numbers[each.lambda_]), errors.get(parameter, math.nan)
            t = (value - 1) / error
            verdict, is_close = (t, common.p_value(t)), t < -common.Z
            if isinstance(model, Bayesian):
                verdict = model.intervals.get(parameter, (math.nan, math.nan))
                is_close = verdict[1] < 1
            rows.append((label, listing(list(each.members), 6), value, error, *verdict))
            close += [f"{label} (λ = {value:.2f})"] * is_close
            loose += [label] * ((error > 0 and not is_close) or (value == 1 and parameter in values))
    columns: tuple[Column, ...] = (
        Column("nest", "Nest", "text", "A group of alternatives that share something the model does not see."),
        Column("members", "Members", "text"),
        Column("lambda", "λ", tip="1 means no nesting; the nearer to 0, the closer the members are as substitutes."),
        common.ROBUST,
        Column("t", "t against 1", "fixed", "How many robust standard errors λ lies from 1."),
        Column("p", "p", "p", "How likely so large a t would be if the nest made no difference."),
    )
    if isinstance(model, Bayesian):
        columns = (*columns[:3], words.SD, words.LOW, words.HIGH)
    sentences = [f"Members are clearly closer substitutes within {listing(close)}."] * bool(close)
    sentences += [f"The data shows no clear need to nest {listing(loose)}."] * bool(loose)
    texts = {text: f"{number:.2f}" for text, number in numbers.items() if math.isfinite(number)}
    parts = nest_diagram(spec, tuple(model.codes), texts), Table("nests", "Nests", columns, tuple(rows))
    method = "λ is measured against the root, and a nest's λ is kept under its parent's."
    return Finding("Nests", " ".join(sentences) or "Every λ is fixed.", parts, method)


def _obstacle(model: FittedModel) -> str:
    return common.not_estimated(model) if model.spec.model.nests else "The model has no nests."


NESTS = Analysis("nests", "Nests", "Which alternatives are close substitutes?", common.NoOptions, _nests, _obstacle)
