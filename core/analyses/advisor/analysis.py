"""The advisor's finding: what a model leaves on the table, and the terms that would win it back."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.advisor import pictures, search, tastes, wording
from core.analyses.advisor.advice import Advice, advise
from core.analyses.advisor.offers import Offer
from core.analyses.advisor.step import Step
from core.analyses.analysis import Analysis
from core.analyses.averages import Averages
from core.formula import Array
from core.models.contract import FittedModel
from core.models.utility.fitted import UtilityModel
from core.results import Axis, Cell, Chart, Column, Finding, InputError, Line, Points, Problem, Progress, Table, floats
from core.results.words import count, listing, suggestion
from core.spec import Model
from core.spec.base import Frozen, Names
from core.spec.terms.tastes import distributed
from core.spec.terms.wording import listed
from core.study.holdout import Split, losses
from core.study.study import Study

_LEAST_GAP = 0.002  # of cross-entropy, below which a share of it means nothing
_ENOUGH_HELD_OUT = 1500  # choices; the more that are left to choose terms on, the better the terms
_NOTE = "Terms were selected on the training people. Each is scored on the held-out people, given those before it."
_COLUMNS = (
    Column("rank", "Rank", "count", "Its place in the order in which terms were added."),
    Column("proposal", "Proposal", "text"),
    Column("parameters", "Added so far", "count", "The parameters added by this proposal and all before it."),
    Column("p", "p", "p", "How likely so strong a sign would be, on the training people, if this one term were idle."),
    Column("gain", "Gain", "fixed", "The rise in the log-likelihood of people who played no part in choosing it."),
    common.CROSS_ENTROPY,
)


class AdviceOptions(Frozen):
    terms: int = Field(20, ge=1, le=500, title="Most parameters", description="The most that the advice may add.")
    bar: Names = Field((), title="Barred columns", description="No proposal may read the columns that are ticked.")
    held_out: float = Field(
        0,
        ge=0,
        le=0.5,
        title="Held out (%)",
        json_schema_extra={"percent": True},
        description="The share of people kept aside to measure the gain.",
    )
    seed: int = Field(1, ge=0, title="Seed", description="Decides who is held out.")


@dataclass(frozen=True, eq=False)
class _Scored:
    """A step on the held-out people."""

    step: Step
    losses: Array
    loss: float
    log_likelihood: float


def _advice(study: Study, name: str, options: AdviceOptions, progress: Progress) -> Finding:
    known = _columns(study, name)
    if unknown := [each for each in options.bar if each not in known]:
        raise InputError(
            *(Problem(f"{each} is not a column, so it can't be barred.", suggestion(each, known)) for each in unknown)
        )
    share = options.held_out or float(np.clip(_ENOUGH_HELD_OUT / study.choices().observations, 0.1, 0.2))
    setup, split = study.setup, Split(share, seed=options.seed)
    bar = [text for each in options.bar for text in _formulas(study, each)]
    advice = advise(common.utility_model(study, name), setup, study.choices(), split, options.terms, bar, progress)
    progress.report("Scoring the advice on the held-out people", 0.95)
    held = advice.held_out
    scored = [_scored(step, advice, progress) for step in (advice.start, *advice.ranked, *advice.optional)]
    path, learned = scored[: len(advice.ranked) + 1], None
    if advice.learned:
        learned = float(np.average(losses(held, advice.learned.held_out), weights=held.weight))

    parts: list[Table | Chart] = [_accuracy(path, learned)]
    proposals = [_proposal(advice, number, *pair) for number, pair in enumerate(pairwise(scored), start=1)]
    if proposals:
        rows, cards, _ = zip(*proposals, strict=True)
        parts[:0] = [_curve(path, learned), *cards, Table("proposals", "Proposals", _COLUMNS, rows, _NOTE)]
    return Finding(
        "Improve this model",
        "\n".join(_summary(advice, path, learned)),
        tuple(parts),
        _method(advice, study, options),
        (*advice.problems, *_cautions(advice, study)),
        attached=tuple(offer.model_dump_json(exclude_defaults=True) for *_, offer in proposals),
    )


def _proposal(advice: Advice, number: int, before: _Scored, after: _Scored) -> tuple[tuple[Cell, ...], Chart, Offer]:
    """Its row of the table, its card, and what Apply needs."""
    step, is_ranked, gain = after.step, number <= len(advice.ranked), after.log_likelihood - before.log_likelihood
    sentence, size = wording.sentence(before.step, step), step.added - before.step.added
    learned = advice.learned.training if advice.learned else None
    card = replace(pictures.picture(f"{number}. {sentence}", before.step, step, learned), beside=number % 2 == 0)
    gained = f"Held-out log-likelihood {gain:+,.1f}, for {count(size, 'parameter') if size else 'no new parameter'}."
    gained += " It would not sharpen predictions, so it is not among the best." * (not is_ranked)
    together = step.stage.model if is_ranked else None
    offer = Offer(sentence=sentence, gain=gained, alone=_alone(step), together=together, parameters=step.added)
    return (number if is_ranked else None, sentence, step.added, step.p, gain, after.loss), card, offer


def _scored(step: Step, advice: Advice, progress: Progress) -> _Scored:
    held, stage = advice.held_out, step.stage
    lost = losses(held, stage.predicted(held))
    total = (
        stage.likelihood(held, progress)(stage.reached.values).value
        if stage.structure.is_panel
        else -lost @ held.fit_weight
    )
    return _Scored(step, lost, float(np.average(lost, weights=held.weight)), float(total))


def _alone(step: Step) -> Model:
    assert step.start and step.edit
    start, name = step.start, step.edit.parameter
    if step.candidate is None:
        model = distributed(start.stage.model, name, step.stage.model.parameters[name].distribution)
        return model.with_parameter(name, selected=True)
    ways = list(start.ways(step.candidate))
    return next((each for each in ways if each.way == step.edit.way), ways[0]).model


def _summary(advice: Advice, path: list[_Scored], learned: float | None) -> Iterator[str]:
    first, last = path[0], path[-1]
    gap = 0.0 if learned is None else first.loss - learned
    score = f"On held-out people this model's cross-entropy is {first.loss:.4f}"
    if learned is None:
        reason = " No learned model is set against it, since it reads a column that seems to give away the choice."
        yield f"{score}.{reason * advice.is_leaking}"
    else:
        verdict = f"It leaves {gap:.4f} on the table." if gap > _LEAST_GAP else "The learned model does no better."
        if gap > _LEAST_GAP and not all(each.is_trait for each in advice.giveaways):
            verdict += " That gap may be false: one attribute seems to give away the choice, and others may do so too."
        yield f"{score}, and a learned model's is {learned:.4f}. {verdict}"
    if last is first:
        found = "The advisor found nothing to add to the utilities" if advice.optional else "The advisor found nothing"
        yield f"{found}: of {count(advice.candidates, 'candidate')}, none beats chance and keeps the rules."
        return
    gain = first.loss - last.loss
    error = float(Averages(advice.held_out, np.ones(len(first.losses), bool)).error(first.losses - last.losses))
    text = f"{count(len(path) - 1, 'proposal')}, adding {count(last.step.added, 'parameter')}, "
    text += f"{'take' if path[2:] else 'takes'} it to {last.loss:.4f}, "
    text += f"{'worse by' if gain < 0 else 'a gain of'} {abs(gain):.4f} ± {common.Z * error:.4f}."
    if gap > _LEAST_GAP and gain > 0:
        text += f" That closes {gain / gap:.0%} of the gap." if gain < gap else " That closes the whole gap."
    yield text


def _curve(path: list[_Scored], learned: float | None) -> Chart:
    x, y = floats(each.step.added for each in path), floats(each.loss for each in path)
    marks: list[Line | Points] = [Line(x, y, name=pictures.ADVISED), Points(x, y)]
    if learned is not None:
        colour = pictures.COLOURS[pictures.LEARNED]
        marks.insert(0, Line((0.0, max(x[-1], 1.0)), (learned, learned), name=pictures.LEARNED, colour=colour))
    axes = Axis("Parameters added", tuple(map(str, range(max(int(x[-1]), 1) + 1)))), Axis("Held-out cross-entropy")
    return Chart("Accuracy against terms added: lower is better", *axes, tuple(marks))


def _accuracy(path: list[_Scored], learned: float | None) -> Table:
    rows = [
        (pictures.LOGIT, 0, path[0].loss),
        *[(pictures.ADVISED, path[-1].step.added, path[-1].loss)] * bool(path[1:]),
    ]
    columns = Column("model", "Model", "text"), Column("parameters", "Parameters added", "count"), common.CROSS_ENTROPY
    reference = [(pictures.LEARNED, None, learned)] * (learned is not None)
    return Table("accuracy", "On the held-out people", columns, (*rows, *reference))


def _cautions(advice: Advice, study: Study) -> Iterator[Problem]:
    if told := list(dict.fromkeys(study.setup.label(each.name) for each in advice.giveaways)):
        yield Problem(
            f"No proposal reads {listing(told)}, which {'seem' if told[1:] else 'seems'} to give away the choice.",
            "Your own model's scores are flattered if what it reads was recorded after the choice." * advice.is_leaking,
            "advice",
        )
    if wrong := list(map(study.setup.label, advice.wrong)):
        cause = f"In your own model, more {listing(wrong)} makes an alternative more attractive."
        yield Problem(cause, "No proposal could put that right: remove the term, or bound it at 0.", "advice")


def _method(advice: Advice, study: Study, options: AdviceOptions) -> str:
    training, held = advice.start.stage.data, advice.held_out
    unit = listed(study.setup.data.clustered_by, study.setup) or "situation"
    learned = f" The learned model ({advice.learned.family}) had the same training side." if advice.learned else ""
    return (
        f"Terms were chosen on {count(training.observations, 'choice')} and scored on {held.observations:,.0f} others, "
        f"split by {unit} (seed {options.seed}).{learned} "
        f"{count(advice.candidates, 'candidate')} had score tests with clustered errors. If the model is already "
        f"right, the chance of any advice is at most {search.FIRST_LEVEL + tastes.LEVEL:.1%}. "
        "Every model on the way was refitted on everyone, and checked for times and costs that attract."
    )


def _columns(study: Study, name: str) -> dict[str, str]:
    names = dict.fromkeys([*study.setup.attribute_names, *study.setup.variables, *study.survey.columns])
    return {each: f"{label} ({each})" if (label := study.setup.label(each)) != each else each for each in names}


def _formulas(study: Study, name: str) -> list[str]:
    """An attribute stands for a column of each alternative."""
    return [each.attributes[name] for each in study.setup.alternatives.values() if name in each.attributes] or [name]


def _obstacle(fitted: FittedModel) -> str:
    model = fitted.spec.model
    if model.options.family != "logit":
        return f"The advisor improves logits, and this model's family is {model.family_name}."
    if (
        model.options.method == "variational"
        or model.influence
        or model.control
        or not isinstance(fitted, UtilityModel)
    ):
        return "The advisor needs a logit fitted by maximum likelihood, without social influence or a control function."
    return common.unconverged(fitted)


ADVICE = Analysis(
    "advice",
    "Improve this model",
    "Which terms would make it more accurate?",
    AdviceOptions,
    _advice,
    _obstacle,
    menus={"bar": _columns},
    slow=True,
    basis=lambda study: repr(study.setup.wording()),  # roles change the advice, and labels and units its cards
    load=lambda: importlib.import_module("sklearn.ensemble"),
)
