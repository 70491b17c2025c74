"""Trains a learned model."""

import time
from dataclasses import replace

import numpy as np

from core.data.categories import levels_in
from core.data.choices import ChoiceData
from core.data.splits import part
from core.estimation.estimates import Fit, Training
from core.estimation.pool import pool
from core.models.learned.coding import learn_coding
from core.models.learned.encoder import Encoder
from core.models.learned.examination import examine_learned
from core.models.learned.examples import examples_of
from core.models.learned.fitted import ESTIMATES, Facts, LearnedModel
from core.models.learned.inputs import inputs_of
from core.models.learned.plan import Examples, Plan, Trained, batches, learner
from core.models.learned.scores import log_shares
from core.models.learned.terms import logit_within
from core.models.utility.fitting import fit_utility_model
from core.models.warm import load_kernels
from core.results import Problem, Progress
from core.spec import Spec
from core.spec.families import MOST_DISTINCT


def fit_learned_model(spec: Spec, data: ChoiceData, progress: Progress) -> LearnedModel:
    progress.report("Checking the inputs")
    if spec.model.family.uses_utilities:
        load_kernels(logit_within(spec).model, progress)
    problems = examine_learned(spec, data, progress)
    problems.stop_on_errors()
    progress.report("Loading the learning routines")
    train = learner(spec, progress).train
    pool()  # it holds BLAS to one thread, without which a first fit would depend on the number of cores

    began = time.perf_counter()
    progress.report("Preparing the inputs")
    weighed = data if data.weight.all() else part(data, data.weight > 0)
    plan = _plan(spec, weighed, progress)
    examples = examples_of(plan, weighed, progress)
    trained = train(plan, examples, progress)
    training = _training(plan, examples, trained)
    fit = Fit(
        observations=data.observations,
        log_likelihood=0.0,
        null_log_likelihood=data.null_log_likelihood,
        converged=True,
        scaled_gradient=0.0,
        seconds=0.0,
        left_out=dict(data.left_out),
        problems=(*_advice(training, spec.model.settings.epochs), *problems),
        training=training,
    )
    codings = tuple(coding for _, coding in plan.encoder.coded)
    levels = levels_in(data, spec.setup, plan.encoder.columns())
    facts = Facts(dict(data.codes), tuple(data.columns), codings, levels, plan.zonal, plan.start, plan.steps, fit)
    table = {name: getattr(trained.estimates, name) for name in ESTIMATES if trained.estimates}
    model = LearnedModel(spec, facts, trained.arrays | table)
    fit = replace(fit, log_likelihood=_log_likelihood(model, data, progress), seconds=time.perf_counter() - began)
    return replace(model, facts=replace(facts, fit=fit))


def _plan(spec: Spec, data: ChoiceData, progress: Progress) -> Plan:
    codings = []
    for source in inputs_of(spec, data.columns, data.alternatives):
        progress.check()
        codings.append(learn_coding(source, data, spec.model.settings.transform))
    plan = Plan(spec, Encoder(spec, data.columns, data.alternatives, codings), len(data.codes) > MOST_DISTINCT)
    if not plan.encoder.terms:
        return plan
    start = fit_utility_model(logit_within(spec), data, progress.quiet()).estimates.values
    few = data.take(slice(None, None, len(batches(len(data), plan.encoder.size, 1 << 23))))
    terms, offered = plan.encoder.terms.values(few, np.float64)[0], few.available[..., None]
    spread = np.sqrt(terms.var(axis=0, where=offered).mean(axis=0))
    return replace(plan, start=tuple(start.tolist()), steps=tuple((1 / np.where(spread > 0, spread, 1)).tolist()))


def _training(plan: Plan, examples: Examples, trained: Trained) -> Training:
    passes, _, held_out = trained.kept
    equal = np.broadcast_to(np.log(examples.features.available.sum(axis=0)), examples.held_out.shape)
    return Training(
        parameters=trained.parameters,
        members=plan.settings.members,
        held_out=held_out,
        held_out_null=None if held_out is None else examples.held_out_loss(equal),
        held_out_situations=int(examples.held_out.any(axis=0).sum()),
        history=tuple(trained.history),
        kept=passes,
        device=trained.device,
    )


def _advice(training: Training, limit: int) -> list[Problem]:
    if training.held_out is None or training.held_out_null is None:
        cause = "Early stopping is off, so the model may have learned its training rows by heart."
        return [Problem(cause, "Judge it only by a comparison on held-out people.", "advice")]
    if training.held_out >= training.held_out_null:
        cause = "On held-out people the model does no better than equal shares."
        return [Problem(cause, "There may be too little data to learn from: use a logit.", "advice")]
    if training.kept == training.history[-1][0] >= limit:
        cause = "The model was still improving when it reached its limit."
        return [Problem(cause, "Allow more passes.", "advice")]
    return []


def _log_likelihood(model: LearnedModel, data: ChoiceData, progress: Progress) -> float:
    total = 0.0
    for rows in batches(len(data), len(data.codes) * model.effort):
        progress.check()
        some = data.take(rows)
        total += (
            log_shares(model.scores(some), some.available)[some.chosen, np.arange(len(some))] @ data.fit_weight[rows]
        )
    return float(total)
