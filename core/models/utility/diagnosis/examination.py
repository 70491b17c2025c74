"""Everything that can be known about a model on its data before the fit, all at once."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import first_in_group
from core.formula import Array, Labels
from core.models.utility.baseline import Baseline
from core.models.utility.diagnosis.cells import cell_problems, columns_read, typical
from core.models.utility.diagnosis.identification import no_effect, unidentified, unidentified_products, without_effect
from core.models.utility.diagnosis.specification import specification_problems, unused_parameters
from core.models.utility.structure.nests import idle_nests
from core.models.utility.structure.structure import Structure
from core.models.utility.structure.utilities import resolved_utilities
from core.results import Problem, Progress, Repair
from core.results.problem import Problems
from core.results.words import count
from core.spec import Spec
from core.spec.scope import Scope

_FEW_PARAMETERS = 20  # up to here, it helps more to name those that can't be told apart
_TRIAL = 1e-12  # not 0, which would hide a blank, and too small for any column to overflow an exponential


@dataclass
class Examination:
    problems: Problems
    structure: Structure | None = None
    baseline: Baseline | None = None
    idle: tuple[str, ...] = ()
    component_variances: dict[str, float] = field(default_factory=dict)  # of random terms with a fixed mean


def examine(spec: Spec, data: ChoiceData, progress: Progress) -> Examination:
    exam = Examination(Problems(data.problems))
    with exam.problems.gathering():
        if mistakes := list(specification_problems(spec, data.columns, data.alternatives)):
            exam.problems += mistakes
            resolved_utilities(spec, Scope(spec.setup, data.columns), data.alternatives)
        else:
            _examine_on_data(exam, spec, data, progress)
    return exam


def _examine_on_data(exam: Examination, spec: Spec, data: ChoiceData, progress: Progress) -> None:
    exam.idle = idle_nests(spec.model, data)
    structure = exam.structure = Structure(spec, data.columns, data.alternatives, exam.idle)
    trial = structure.start({name: u.default or _TRIAL for name, u in structure.unknowns.items() if u.start is None})
    if blanks := cell_problems(structure, data, trial):
        exam.problems += blanks
        data = _where_known(structure, data, trial)
    exam.problems += _person_problems(structure, data)
    for nest in exam.idle:
        cause = f"The nest {nest} never offers two members at once, so its λ has no effect."
        exam.problems.append(Problem(cause, "The model is the same as without that nest.", "advice"))
    for name, (unknown, _) in structure.reported.items():
        if unknown.role == "correlation" and name in spec.model.parameters:
            exam.problems.append(
                Problem(f"{name} is worked out from the spreads, so it has no settings.", "Remove it.")
            )
    used = {*structure.reported, *(unknown.origin for unknown, _ in structure.reported.values())}
    exam.problems += unused_parameters(spec.model, used | {f"{name}_sd" for name in spec.model.random})
    if not len(data):
        return

    baseline = exam.baseline = Baseline(spec, data, progress)
    if (size := len(baseline.structure.names)) > max(data.available.sum() - len(data), _FEW_PARAMETERS):
        cause = f"{count(len(data), 'choice situation')} can't settle {size:,} parameters."
        lasso = Repair("Use the lasso", "set_options", {"method": "lasso"})
        remedy = "Remove terms, or let the lasso choose among them."
        exam.problems.append(Problem(cause, remedy, repairs=(lasso,) * (spec.model.options.method != "lasso")))
        return
    # What multiplies a draw may count for nothing at the mean and still matter.
    squares = baseline.structure.named(baseline.first_spread[1])
    linear = [
        name for name in squares if name not in baseline.curved and (squares[name] or not structure.scales_draws(name))
    ]
    exam.problems += unidentified(baseline, baseline.first_spread, linear)
    if components := [name for name, settings in spec.model.random.items() if settings.fixed is not None]:
        baseline = _examine_components(exam, spec, data, components, progress)
    exam.problems += unidentified_products(baseline, structure)


def _where_known(structure: Structure, data: ChoiceData, values: Array) -> ChoiceData:
    """The situations whose utilities all have a value, so that the other checks can still run."""
    known = np.ones(len(data), dtype=bool)
    for group in structure.groups:
        utilities = data.evaluator(group.index, typical(structure, values)).numbers(group.formula)
        known &= (np.isfinite(utilities) | ~data.available[group.index]).all(axis=0)
    return data.take(np.flatnonzero(known) if known.mean() > 0.5 else slice(0))


def _examine_components(
    exam: Examination, spec: Spec, data: ChoiceData, components: list[str], progress: Progress
) -> Baseline:
    """Returns the plain logit in which their means are free."""
    model = spec.model
    for name in components:
        model = model.with_parameter(name, fixed=None)
    probe = Baseline(spec.but(model=model), data, progress)
    spread, flat = probe.first_spread, without_effect(probe.first_spread)
    for number, name in enumerate(probe.structure.names):
        if name in components and name not in probe.curved:
            exam.component_variances[name] = spread[0][number, number]
            exam.problems += [no_effect(f"{name}_sd", spread[1][number] > 0)] * bool(flat[number])
    return probe


def _person_problems(structure: Structure, data: ChoiceData) -> Iterator[Problem]:
    """What must be the same throughout a person's choices."""
    first = None if data.person is None or not structure.is_panel else first_in_group(data.person)[data.person]
    if (
        first is not None
        and not data.counts
        and (varies := ~np.isclose(data.weight, data.weight[first], 1e-9, 0)).any()
    ):
        cause = f"The survey weight differs within a person, in {data.where(varies)}."
        yield Problem(cause, "This model weighs each person's choices together, so give each person one weight.")
    for name in columns_read(structure, *(segment.membership for segment in structure.segments)):
        column = data.columns[name]
        values = column.codes if isinstance(column, Labels) else np.nan_to_num(column)
        if values.ndim == 2:
            yield Problem(f"Class membership reads {name}, which differs between alternatives.", "Use traits only.")
        elif first is not None and (varies := values != values[first]).any():
            cause = f"Class membership reads {name}, which differs within a person, in {data.where(varies)}."
            yield Problem(cause, "A person is in one class throughout, so use traits that stay the same.")
