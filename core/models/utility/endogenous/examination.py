"""What can be known before a fit with social influence or a control function."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Node, parse, quoted, to_text
from core.models.utility.diagnosis.cells import blank_cells
from core.models.utility.diagnosis.examination import examine
from core.models.utility.endogenous.extended import bare
from core.models.utility.endogenous.peers import Peers, columns_behind, share_surveyed
from core.models.utility.endogenous.stages import Sample, Stage, exogenous_terms, owned, reads
from core.results import InputError, Problem, Progress, Repair
from core.results.problem import Problems
from core.results.words import count, listing, suggestion
from core.spec import Spec
from core.spec.endogeneity import INFLUENCE, RESIDUAL, SMALL_SAMPLE, Control, Influence, is_added
from core.spec.repairs import BY_LIKELIHOOD
from core.spec.scope import Scope
from core.spec.terms.names import fresh, slug
from core.spec.terms.parameters import mentioned

_FEWEST_UNITS = 10  # to resample


def examined(spec: Spec, data: ChoiceData, progress: Progress) -> tuple[Problems, list[Stage]]:
    """The problems, and a control function's stages."""
    problems, stages = Problems(_refusals(spec)), list[Stage]()
    with problems.gathering():
        problems.stop_on_errors()
        problems += examine(bare(spec), data, progress).problems
        problems.stop_on_errors()
        if spec.model.control:
            stages = _stages(spec, spec.model.control, data, problems)
        else:
            problems += _group_problems(spec, data)
    return Problems(dict.fromkeys(problems)), stages


def _refusals(spec: Spec) -> Iterator[Problem]:
    model = spec.model
    what, table = ("Social influence", "influence") if model.influence else ("A control function", "control")
    remove = Repair(f"Remove {what.lower().replace('a ', 'the ', 1)}", "set_model", {table: None})
    if model.influence and model.control:
        other = Repair("Remove the control function", "set_model", {"control": None})
        cause = "A model can have social influence or a control function, but not both."
        yield Problem(cause, "Keep one, and give the other a model of its own.", repairs=(remove, other))
    if model.family.learned:
        cause = f"{what} needs a logit or a probit, and this model's family is {model.family_name}."
        yield Problem(cause, "Change the family, or do without it.", repairs=(remove,))
    elif model.options.method != "likelihood":
        cause = f"{what} is estimated by maximum likelihood, and this model's method is {model.options.method}."
        yield Problem(cause, "Change the method, or do without it.", repairs=(BY_LIKELIHOOD, remove))
    for name in sorted(filter(is_added, {name for text in model.utilities.values() for name in mentioned(text)})):
        yield Problem(f"{what} adds its own term, and keeps the name {name} for that.", "Rename or remove yours.")
    settings = model.parameters.get(INFLUENCE)
    if model.influence and settings and (settings.distribution or settings.by_class):
        yield Problem(f"{INFLUENCE} is the same for everyone.", "Remove its distribution, or its by_class.")


def _require_known(wanted: Sequence[str], known: Sequence[str], role: str, kind: str) -> None:
    Problems(
        Problem(f"{name}, given as {role}, is not {kind}.", suggestion(name, known) or "Check its spelling.")
        for name in wanted
        if name not in known
    ).stop_on_errors()


def _group_problems(spec: Spec, data: ChoiceData) -> Iterator[Problem]:
    assert spec.model.influence
    columns, setup = spec.model.influence.group, spec.setup
    if not columns:
        raise InputError.of("Social influence needs a group.", "Pick a column such as zone, workplace or household.")
    _require_known(columns, Scope(setup, data.columns).known(), "the group", "a column of the data")
    group = listing([setup.label(name) for name in columns])
    if varying := [name for name in columns_behind(setup, columns) if data.columns[name].ndim == 2]:
        cause = f"The group reads {listing(varying)}, which differs between the alternatives of one situation."
        raise InputError.of(cause, "Pick a column that describes the person, and fill it in on each of their rows.")
    peers = Peers(spec, data)
    if (groups := len(np.unique(peers.group[peers.accompanied]))) < 2:
        fact = f"Everyone with company has the same {group}" if groups else f"No two people have the same {group}"
        remedy = "Pick a column that makes many groups of two or more."
        if set(columns) >= set(setup.data.person) > set():
            remedy = f"{listing(setup.data.person)} is also set as the person. If it is a group, make it the cluster."
        yield Problem(f"{fact}, so influence is not identified.", remedy)
        return
    if (blank := ~peers.grouped[peers.member]).any():
        formula = " or ".join(f"missing({quoted(name)})" for name in columns)
        repair = Repair("Leave these situations out", "leave_out", {"formula": formula})
        remedy = "Those people count as being in no group: they have no influence term, and sway nobody."
        yield Problem(f"{group} is blank in {data.where(blank)}.", remedy, "advice", (repair,))
    surveyed = share_surveyed(spec, data)
    if isinstance(spec.model.influence.surveyed, str):
        yield _unknown_share(spec.model.influence, group, surveyed)
    if surveyed == 1 and (alone := int(np.sum(peers.grouped & ~peers.accompanied))):
        cause = f"{count(alone, 'person', 'people')} of {len(peers.group):,} had nobody else with the same {group}."
        yield Problem(cause, "They have no influence term. If they do have peers, use wider groups.", "advice")


def _unknown_share(influence: Influence, group: str, guess: float) -> Problem:
    repairs = tuple(
        Repair(answer, "set_model", {"influence": influence.but(surveyed=share).model_dump(mode="json")})
        for answer, share in (("Only a small sample", SMALL_SAMPLE), ("Everyone", 1))
    )
    cause = f"Does the data hold everyone with the same {group}, or only a sample of them?"
    remedy = "The estimate depends on it. Answer on the Influence page, or with a model file's key surveyed."
    if influence.surveyed == "ask":
        return Problem(cause, remedy, repairs=repairs)
    taken = "everyone, as in households" if guess == 1 else "a small sample, unless whole groups fit clearly better"
    return Problem(f"{cause} It is taken to hold {taken}.", remedy, "advice", repairs)


def _stages(spec: Spec, control: Control, data: ChoiceData, problems: Problems) -> list[Stage]:
    setup, scope = spec.setup, Scope(spec.setup, data.columns)
    if not control.attribute or not control.instruments:
        cause = f"The control function has no {'instrument' if control.attribute else 'attribute'}."
        raise InputError.of(cause, "Pick the endogenous attribute, and at least one instrument that moves it.")
    known, kind, attribute = [*setup.attribute_names, *scope.known()], "an attribute or a column", control.attribute
    _require_known([attribute], known, "the endogenous attribute", kind)
    _require_known(control.instruments, known, "an instrument", kind)
    _require_known(control.alternatives, data.alternatives, "an alternative to correct", "an alternative")
    if attribute in control.instruments:
        raise InputError.of(f"{attribute} can't be its own instrument.", "Pick something else that moves it.")
    if (units := data.observations if data.cluster is None else len(np.unique(data.cluster))) < _FEWEST_UNITS:
        cause = f"The errors come from resampling people or clusters, and there are only {units:.0f}."
        raise InputError.of(cause, "Check which columns identify a person and a cluster.")

    stages, uncorrected, exact = list[Stage](), list[str](), list[str]()
    for draft in _drafts(spec, control, scope, data):
        sample = Sample(spec, draft, data)
        Problems(blank_cells(spec, data, [each for groups in sample.groups for each in groups], {})).stop_on_errors()
        stage, varies = sample.independent()
        own = [data.alternatives[position] for position in sample.positions]
        if not varies:  # one that is the same throughout, as a cost of 0 for walking, needs no correction
            exact += own if stage.instruments and sample.table()[0][sample.offered].std() else []
        elif stage.instruments and sample.is_blind():
            cause = f"Every alternative has the same {listing(stage.instruments)}, and they share one utility, so "
            remedy = "Pick an instrument that differs between the alternatives."
            raise InputError.of(f"{cause}nothing explains their differences in {attribute}.", remedy)
        elif stage.instruments:
            stages.append(stage)
        else:
            uncorrected += own
    if exact:
        cause = f"For {listing(exact)}, {attribute} follows exactly from {listing(control.instruments)} and the "
        remedy = "Nothing is left to correct there. An instrument must not be a copy of the attribute."
        others = [data.alternatives[j] for stage in stages for j in Sample(spec, stage, data).positions]
        only = {"control": control.but(alternatives=others).model_dump(mode="json")}
        repairs = (Repair(f"Correct only {listing(others)}", "set_model", only),) * bool(others)
        raise InputError(Problem(cause + "utility's other terms.", remedy, repairs=repairs))
    if not stages:
        cause = f"{listing(control.instruments)} can't explain {attribute}: within each utility, the instruments are "
        raise InputError.of(cause + "blank, constant or follow from its other terms.", "Pick another instrument.")
    if uncorrected:
        cause = f"No instrument varies for {listing(uncorrected)}, so {attribute} is taken to be exogenous there."
        problems.append(Problem(cause, "If it is not, add an instrument for it.", "advice"))
    taken = set(known)
    suffixes = [f"_{slug(stage.owners[0]) or 'rest'}" * (len(stages) > 1) for stage in stages]
    return [replace(each, coefficient=fresh(RESIDUAL + end, taken)) for each, end in zip(stages, suffixes, strict=True)]


def _drafts(spec: Spec, control: Control, scope: Scope, data: ChoiceData) -> list[Stage]:
    """Alternatives are pooled where they have the same utility and the same instruments."""
    pools: dict[tuple[Node, tuple[str, ...], tuple[str, ...]], list[str]] = {}
    for owner, positions in owned(spec, data.alternatives).items():
        utility = parse(spec.model.utility(owner) or "0")
        if not reads(scope, owner, utility, control.attribute):
            continue
        terms = list(exogenous_terms(spec, scope, owner))
        for name in control.instruments:
            if any(reads(scope, owner, term, name) for term in terms):
                cause = f"{name} is in the utility of {data.alternatives[positions[0]]}, so it can't be an instrument."
                raise InputError.of(cause, f"An instrument sways choices only by way of {control.attribute}.")
        instruments = tuple(name for name in control.instruments if _has(scope, owner, name, positions, data))
        exogenous = tuple(dict.fromkeys(["1", *map(to_text, terms)]))
        pools.setdefault((utility, exogenous, instruments), []).append(owner)
    if not pools:
        among = f" of {listing(control.alternatives)}" * bool(control.alternatives)
        raise InputError.of(f"{control.attribute} is in no utility{among}.", "Add it as a term, or pick another.")
    return [Stage(tuple(owners), exogenous, instruments) for (_, exogenous, instruments), owners in pools.items()]


def _has(scope: Scope, owner: str, name: str, positions: tuple[int, ...], data: ChoiceData) -> bool:
    """An instrument that is blank throughout some alternatives is not theirs."""
    if name not in scope.known(owner):
        return False
    blank = data.evaluator(np.array(positions)).numbers(scope.resolve(f"missing({quoted(name)})", name, owner))
    return bool((data.available[list(positions)] & (blank == 0)).any())
