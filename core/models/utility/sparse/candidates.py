"""Which parameters the lasso may drop, and which of them stand or fall together."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.data.choices import ChoiceData
from core.formula import ONE, derivative, names
from core.models.utility.kernels.design import Plan
from core.models.utility.sparse.variables import PlainLogit, Variables
from core.models.utility.structure.structure import Structure
from core.spec import Parameter, Spec
from core.spec.terms import Grid, Vocabulary
from core.spec.terms.parameters import mentioned


@dataclass(frozen=True)
class Candidates:
    penalised: tuple[str, ...]
    barred: dict[str, str]  # why each can't be dropped, whatever its settings say
    constants: frozenset[str]
    bent: tuple[str, ...]  # these make the utilities non-linear, so they are held while terms are selected
    logit: PlainLogit


def candidates(spec: Spec, data: ChoiceData) -> Candidates:
    """Raises InputError for a mistake in a formula."""
    logit = PlainLogit(spec, data, {})
    structure, plan = logit.structure, logit.plan
    bent, beside = _non_linear(structure, plan.curved)
    variables = Variables.of(PlainLogit(spec, data, dict.fromkeys(bent, 1.0)) if bent else logit, data)
    barred = dict(_barred(spec, data, structure)) | dict.fromkeys([*bent, *beside], "Not linear")
    reads = _columns_read(plan)
    constants = frozenset(
        name
        for number, name in enumerate(variables.names)
        if reads[name] <= {spec.setup.data.alternative} or _marks_one_alternative(variables, number)
    )
    free = (name for name in variables.names if name not in barred)
    penalised = tuple(name for name in free if not is_exempt(spec.model.parameters[name], name in constants))
    return Candidates(penalised, barred, constants, bent, logit)


def is_exempt(settings: Parameter, is_constant: bool) -> bool:
    return is_constant if settings.exempt is None else settings.exempt


def groups_of(spec: Spec, data: ChoiceData) -> dict[str, object]:
    """Parameters with the same key stand or fall together."""
    model = spec.model
    keys: dict[str, object] = {name: (name,) for name in model.parameters}
    if model.lasso.kind != "group":
        return keys
    grid = Grid.read(model, Vocabulary(spec.setup, data.alternatives, data.columns))
    keys |= {name: number for number, term in enumerate(grid.terms) for name in grid.parameters(term)}
    return keys | {name: each.group for name, each in model.parameters.items() if each.group}


def _barred(spec: Spec, data: ChoiceData, plain: Structure) -> Iterator[tuple[str, str]]:
    model = spec.model
    elsewhere = frozenset().union(*map(mentioned, model.other_formulas))
    whole = Structure(spec, data.columns, data.alternatives) if model.random else None
    for name, unknown in plain.unknowns.items():
        settings = model.parameters[name]
        if settings.distribution or settings.shift or settings.by_class or (whole and whole.scales_draws(name)):
            yield name, "Varies between people"
        elif name in elsewhere:
            yield name, "Also in a nest or a class"
        elif not unknown.lower <= 0 <= unknown.upper:
            yield name, "Its bounds rule out 0"


def _non_linear(structure: Structure, curved: list[str]) -> tuple[tuple[str, ...], set[str]]:
    """The fewest parameters to hold, such as powers and scales; and those without which a power has no effect."""
    partners = {
        name: {other for group in structure.groups for other in names(derivative(group.formula, name))} & set(curved)
        for name in curved
    }
    held = {name for name in curved if name in partners[name]}
    beside = {other for name in held for other in partners[name]}
    while counts := {name: len(partners[name] - held) for name in curved if name not in held and partners[name] - held}:
        held |= {name for name, count in counts.items() if count == max(counts.values())}
    return tuple(name for name in curved if name in held), beside


def _columns_read(plan: Plan) -> dict[str, set[str]]:
    formulas = {rows.start: formula for (_, formula), rows in plan.sources.items()}
    reads: dict[str, set[str]] = {name: set() for name in plan.parameters}
    for _, number, row in plan.slopes.tolist():
        reads[plan.parameters[number]].update(name for name in names(formulas.get(row, ONE)) if name not in reads)
    return reads


def _marks_one_alternative(variables: Variables, number: int) -> bool:
    """As a column of 1s for the bus does in long data."""
    alternatives, cells = variables.cells(number)
    used = cells.any(axis=1)
    return bool(used.sum() == 1 and (cells[used] == variables.available[alternatives[used]]).all())
