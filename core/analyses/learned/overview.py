"""The main result of a learned model. Its headline is never its fit on its own training rows."""

import math
from collections.abc import Iterator, Sequence

from core.analyses import common
from core.analyses.fit import goodness, write_up
from core.analyses.learned.curves import utility_curves
from core.analyses.learned.inputs import inputs_table
from core.analyses.learned.personal import spread
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Training
from core.models.contract import Learned
from core.results import Axis, Chart, Finding, Line, Mark, Progress, Rule, Table, floats
from core.results.chart import Floats
from core.results.words import count
from core.spec import Setup
from core.spec.families import MOST_DISTINCT
from core.spec.terms.wording import listed
from core.study.doctor import review_columns
from core.study.study import Study


def overview(study: Study, name: str, model: Learned, progress: Progress) -> Finding:
    data, training = study.choices(), model.fit.training
    assert training
    progress.report("Writing up the result")
    sample = common.sampled(data, common.affordable(model, data, 1, 1e8, 2000), model.spec.model.options.seed)
    lines = [_headline(training, data)]
    parts: list[Table | Chart] = [_coefficients(model.table)] if model.table else []
    sentences, personal = spread(study, model, sample)
    parts += [*personal, *utility_curves(model, data, study.setup, progress)]
    if len(training.history) > 1:
        parts.append(_loss_chart(training))
    parts += [_training_table(model, training, data)]
    parts += goodness.shares(data, sample.shares(model.probabilities(sample)))
    parts += [inputs] if (inputs := inputs_table(study.spec(name), data)).rows else []
    over = f"Predicted shares are over {common.rows_used(sample, data)}."
    method = " ".join([*_method(model, training, study.setup), over])
    problems = tuple(dict.fromkeys([*model.fit.problems, *review_columns(study, name)]))
    return Finding(model.spec.model.family_name, "\n".join([*lines, *sentences]), tuple(parts), method, problems)


def _headline(training: Training, data: ChoiceData) -> str:
    if training.held_out is None or training.held_out_null is None:
        return (
            "The model was trained on every row, so nothing here says how well it predicts. "
            "Compare the models to score it on rows that it has not seen."
        )
    side = "held-out choices (split by row)" if data.cluster is None else "choices of held-out people"
    text = (
        f"On {training.held_out_situations:,} {side}, its cross-entropy is {training.held_out:.3f} per choice, "
        f"against {training.held_out_null:.3f} for equal chances. Lower is better."
    )
    if len(data.codes) > MOST_DISTINCT:
        text += " Both figures are for choosing among a sample of the alternatives."
    if training.held_out >= training.held_out_null:
        text += " It has learned nothing that carries over: check its inputs."
    return text + "\nThose choices also decided when training stopped. To rank it against others, compare the models."


def _coefficients(table: Estimates) -> Table:
    errors = floats(table.errors())
    if not any(map(math.isfinite, errors)):
        rows = tuple(zip(table.names, floats(table.values), strict=True))
        note = "This family gives no standard errors. A coefficient that follows from traits is its mean over people."
        return Table("parameters", "Parameters", (common.PARAMETER, common.ESTIMATE), rows, note)
    columns = (common.PARAMETER, common.ESTIMATE, common.ROBUST, common.T, common.P, common.LOW, common.HIGH)
    t, ends = table.values / table.errors(), zip(*write_up.robust_intervals(table).values(), strict=True)
    numbers = floats(table.values), floats(errors), floats(t), floats(map(common.p_value, t)), *map(floats, ends)
    tested = tuple(zip(table.names, *numbers, strict=True))
    note = "The errors are approximate: they allow for what the network's last layer can mimic, but not for its others."
    return Table("parameters", "Parameters", columns, tested, note)


def once_under_way(losses: Sequence[float], beside: Sequence[float] = ()) -> Floats:
    """The first is of a network that is all but untrained. It is left out where it would take half of the chart."""
    rest = (*losses[1:], *beside)
    dwarfs = len(losses) > 2 and losses[0] - max(rest) > max(rest) - min(rest)
    return floats((math.nan, *losses[1:]) if dwarfs else losses)


def _loss_chart(training: Training) -> Chart:
    passes, fitted, held_out = zip(*training.history, strict=True)
    fitted = once_under_way(fitted, () if None in held_out else held_out)
    marks: list[Mark] = [Line(floats(passes), fitted, name="Training", colour="muted")]
    if None not in held_out:
        marks += [Line(floats(passes), floats(held_out), name="Held out"), Rule(training.kept, label="kept")]
    return Chart("Loss during training", Axis("Round of training"), Axis("Cross-entropy per choice"), tuple(marks))


def _training_table(model: Learned, training: Training, data: ChoiceData) -> Table:
    fit, is_sampled = model.fit, len(data.codes) > MOST_DISTINCT and training.held_out is not None
    rows = (
        ("Cross-entropy, held out", training.held_out, "Each member, on choices that it did not train on."),
        ("Cross-entropy, equal chances", training.held_out_null, "The same choices, with no model."),
        (
            "Cross-entropy, all rows",
            -fit.log_likelihood / fit.observations,
            "It trained on these, so this flatters it." + " Among all alternatives, unlike those above." * is_sampled,
        ),
        ("Choices", round(fit.observations), "Choice situations in the data."),
        ("Held-out choices", training.held_out_situations, "Those that some member did not train on."),
        ("Parameters", training.parameters, "Numbers that each member learned; for trees, their leaves."),
        ("Members", training.members, "Models that were trained and are averaged."),
    )
    return goodness.measures(row for row in rows if row[1])


def _method(model: Learned, training: Training, setup: Setup) -> Iterator[str]:
    spec, data = model.spec.model, setup.data
    preset = spec.family.presets.get(spec.learning.preset or "")
    yield f"{count(training.members, 'model')} trained on the {training.device.upper()} (seed {spec.options.seed})."
    if preset:
        yield f"{preset.title}."
    if training.held_out is not None and (unit := data.clustered_by):
        yield f"Choices were held out by {listed(unit, setup)}."
    if spec.settings.monotone and data.less_is_better:
        yield f"More {listed(data.less_is_better, setup)} never raises an alternative's utility."
    yield from write_up.sample_sentences(model.fit, setup)
