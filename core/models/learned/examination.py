"""Everything that can be known about a learned model on its data before it is trained."""

from collections.abc import Iterator
from dataclasses import replace

from core.data.choices import ChoiceData
from core.formula import Call, quantities
from core.models.learned.cells import unreadable
from core.models.learned.coding import Amount, Category, category_of
from core.models.learned.giveaways import given_away
from core.models.learned.inputs import Input, inputs_of
from core.models.learned.terms import Terms, logit_within
from core.models.utility.diagnosis.examination import examine
from core.results import Problem, Progress, Repair
from core.results.problem import Problems
from core.results.words import listing
from core.spec import Spec
from core.spec.families import FAMILIES, MOST_DISTINCT, can_take
from core.spec.terms.parameters import mentioned

_MOST_CATEGORIES = 200


def examine_learned(spec: Spec, data: ChoiceData, progress: Progress) -> Problems:
    problems = Problems([*data.problems, *_family_problems(spec, data)])
    with problems.gathering():
        if spec.model.family.uses_utilities:
            problems += _hybrid_problems(spec, data, progress)
        sources = inputs_of(spec, data.columns, data.alternatives)
        problems += _missing_inputs(spec, data, sources)
        problems += _theory_problems(spec, sources)
        for source in sources:
            progress.check()
            problems += _input_problems(spec, data, source)
    return Problems(dict.fromkeys(problems))


def _family_problems(spec: Spec, data: ChoiceData) -> Iterator[Problem]:
    family, preset = spec.model.family, spec.model.learning.preset
    if not can_take(spec.model.options.family, len(data.codes)):
        able = [each.title for each in FAMILIES.values() if each.takes_zones]
        yield Problem(
            f"{family.title} takes at most {MOST_DISTINCT} alternatives, and there are {len(data.codes):,}.",
            f"Use a family that learns one rule for them all: {listing(able)}.",
            repairs=(Repair("Use ASU-DNN", "set_options", {"family": "asu_dnn"}),),
        )
    if preset and preset not in family.presets:
        repair = Repair("Remove the preset", "set_learning", {"preset": None})
        yield Problem(f"{family.title} has no preset called {preset}.", "It is ignored.", "advice", (repair,))


def _hybrid_problems(spec: Spec, data: ChoiceData, progress: Progress) -> Iterator[Problem]:
    model = spec.model
    if model.nests or model.random or model.classes:
        yield Problem(f"{model.family.title} builds on a plain logit.", "Remove the nests, distributions and classes.")
        return
    yield from examine(logit_within(spec), data, progress).problems
    terms = Terms(spec, data.columns, data.alternatives)
    if curved := terms.curved:
        cause = f"{model.family.title} needs utilities that are linear in their parameters, unlike {listing(curved)}."
        yield Problem(cause, "Fix powers and scales at their values in a logit.")
    if not terms.names:
        yield Problem(f"{model.family.title} needs a coefficient to estimate.", "Add a term, or use ASU-DNN.")


def _missing_inputs(spec: Spec, data: ChoiceData, sources: list[Input]) -> Iterator[Problem]:
    family = spec.model.options.family
    if family == "tastenet" and not sources:
        yield Problem("TasteNet learns tastes from traits, and none is set.", "Mark some columns as traits.")
    elif family == "l_mnl" and not sources:
        cause = "The utilities already read every attribute and trait, so the network has nothing to learn from."
        yield Problem(cause, "This is the plain logit: take out the terms that the network should handle.", "advice")
    elif not spec.model.family.uses_utilities and all(source.is_trait for source in sources):
        # In long data, the columns that the user's utilities read are the ones that they mean.
        written = {name for formula in spec.model.utilities.values() for name in mentioned(formula)}
        own = {name: name for name in data.columns if name in written and data.columns[name].ndim == 2}
        repairs = (Repair(f"Use {listing(list(own))}", "set_attributes", {"formulas": own}),) * bool(own)
        cause = "No alternative has attributes" + (
            ", so only traits are read." if sources else ", and no trait is set."
        )
        remedy = "This family reads attributes and traits, not utilities: say which columns are times, costs and so on."
        is_usable = sources and len(data.codes) <= MOST_DISTINCT
        yield Problem(cause, remedy, "advice" if is_usable else "error", repairs)


def _theory_problems(spec: Spec, sources: list[Input]) -> Iterator[Problem]:
    for marked in (source for source in sources if source.less_is_better and spec.model.settings.monotone):
        amounts = {name for group in marked.groups for name in quantities(group.formula)}
        routes = (each for each in sources if not each.less_is_better and not _marks_blanks(each))
        if others := listing([spec.setup.label(each.name) for each in routes if each.columns & amounts]):
            cause = f"Less {spec.setup.label(marked.name)} is better, but its columns also enter through {others}."
            yield Problem(cause, "More of such a column may still raise a utility by that route.", "advice")


def _marks_blanks(source: Input) -> bool:
    """More of an amount never changes such a mark."""
    return all(isinstance(group.formula, Call) and group.formula.op == "missing" for group in source.groups)


def _input_problems(spec: Spec, data: ChoiceData, source: Input) -> Iterator[Problem]:
    name, coding = source.name, category_of(source, data) or Amount()
    if isinstance(coding, Category) and coding.size > _MOST_CATEGORIES:
        cause = f"{name} has {coding.size:,} categories, and a learned model takes {_MOST_CATEGORIES}."
        yield Problem(cause, "Group them, or leave it out.", repairs=(_removal(spec, source),))
    elif blanks := unreadable(spec, data, [(source, coding)], None):
        yield from (replace(each, repairs=(_removal(spec, source), *each.repairs)) for each in blanks)
    elif name not in spec.model.learning.trusted and (
        told := given_away(source, coding, data, len(data.codes) > MOST_DISTINCT)
    ):
        trust = Repair("It was known beforehand", "set_learning", {"trusted": (*spec.model.learning.trusted, name)})
        yield Problem(
            f"{name} gives away the choice: by itself it all but tells whether {listing(told, 4)} "
            f"{'was' if len(told) == 1 else 'were'} chosen.",
            "If it records an outcome of the choice, the model would score well and forecast nothing. "
            "Leave it out, unless it was known beforehand (in a model file, trusted under [learning]).",
            repairs=(_removal(spec, source), trust),
        )


def _removal(spec: Spec, source: Input) -> Repair:
    label = f"Leave {source.name} out"
    if source.is_trait:
        return Repair(label, "set_data", {"traits": tuple(n for n in spec.setup.data.traits if n != source.name)})
    return Repair(label, "set_attributes", {"formulas": {source.name: None}})
