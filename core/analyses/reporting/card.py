"""The model card: where a model came from, what was checked, and what is still open."""

from collections.abc import Iterator

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.comparison import COMPARISON
from core.analyses.explain.fairness.gaps import FAIRNESS
from core.analyses.explain.theory import THEORY
from core.analyses.reporting.equations import utilities_of
from core.analyses.reporting.privacy import file_name, without_individuals
from core.results import Column, Finding, InputError, Progress, Table
from core.results.words import count, listing, tally
from core.spec.base import Frozen
from core.study.doctor import review_columns
from core.study.study import Study

Rows = Iterator[tuple[str, str]]

_MOST_TRAITS = 4
_COLUMNS = (Column("subject", "Subject", "text"), Column("record", "Record", "text"))


def _card(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    fit = study.results[name].model.fit
    raised = (*fit.problems, *(() if study.setup.network else review_columns(study, name)))
    problems = tuple(dict.fromkeys(raised))
    state = "It did not converge, so its results must not be used." * (not fit.converged)
    listed = f"It has {count(len(problems), 'open problem')}." if problems else "It has no open problem."
    summary = f"This records how {name} was made and checked, so that others can question or repeat it. "
    parts = (
        Table("origin", "Data and specification", _COLUMNS, (*_data(study, name), *_making(study, name))),
        Table("checks", "Checks", _COLUMNS, tuple(_checks(study, name, progress))),
    )
    finding = Finding("Model card", summary + (state or listed), parts, problems=problems)
    return without_individuals(finding, study.setup)


def _data(study: Study, name: str) -> Rows:
    data, fit = study.setup.data, study.results[name].model.fit
    source = file_name(study.survey.name or data.file) or "A table"
    joined = f", joined to {listing([file_name(join.file) for join in data.joins])}" * bool(data.joins)
    yield "Data source", f"{source}{joined}: {count(len(study.survey), 'row')}"
    if network := study.setup.network:
        yield "Network", listing(list(map(file_name, network.files)))
    yield "Hash of the data", f"{study.digest} (SHA-256 of its names and values)"
    yield "In the fit", count(fit.observations, "trip" if network else "choice")
    yield "Left out", tally(fit.left_out) or "Nothing"
    kind = "counts of repeated rows" if data.weight_kind == "count" else "a survey weight"
    weight, kind = (network.columns.count, "counts of trips") if network else (data.weight, kind)
    yield "Weights", f"{weight}, as {kind}" if weight else "None"


def _making(study: Study, name: str) -> Rows:
    result, model = study.results[name], study.models[name]
    fit = result.model.fit
    yield "Family", model.family_name
    unread = set() if model.family.uses_utilities else {"utilities", "parameters", "nests", "classes"}
    written = model.model_dump(exclude=unread, exclude_defaults=True, by_alias=True)
    if "utilities" in written:
        written["utilities"] = dict(utilities_of(model, study.setup))
    for table, entries in written.items():
        lines = [f"{key}: {_spelled(value)}".removesuffix(": ") for key, value in entries.items()]
        yield table.capitalize(), ("\n" if table == "utilities" else "; ").join(lines) or "As by default"
    if fit.draws:
        yield "Draws", f"{fit.draws:,} {model.options.draw_kind.title()}"
    yield "Split", " ".join(_splits(study, name))
    yield "Seed", f"{model.options.seed}, for draws, starts, training and samples"
    yield "Versions", ", ".join(f"{library} {version}" for library, version in result.versions.items())


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(key if each is True else f"{key} {_spelled(each)}" for key, each in value.items())
    if isinstance(value, tuple | list):
        return ", ".join(map(_spelled, value))
    return " ".join(str(value).split())


def _splits(study: Study, name: str) -> Iterator[str]:
    training, data = study.results[name].model.fit.training, study.setup.data
    if training and training.held_out is not None:
        unit = listing(data.clustered_by) or "row"
        yield f"{count(training.held_out_situations, 'choice')}, split by {unit}, decided when training stopped."
    else:
        yield "It was fitted on all the data in use."
    if found := comparison(study):
        yield f"In the comparison of models: {found[1].method.partition('Each choice')[0].strip()}"
    else:
        yield "It has not been scored in a comparison on held-out data."


def comparison(study: Study) -> tuple[str, Finding] | None:
    """The options and the finding of the latest comparison that is current."""
    for key in reversed(list(study.joint)):
        analysis, _, options = key.partition(" ")
        if analysis == COMPARISON.name and (finding := study.joint_finding(key)):
            return options or "{}", finding
    return None


def _checks(study: Study, name: str, progress: Progress) -> Rows:
    """Only their sentences, which say nothing of small groups."""
    if study.setup.network:
        yield "Fairness", "Not checked: routes come without the traits of those who took them."
        return
    yield "Theory check", _verdict(study, name, THEORY, None, progress)
    if found := comparison(study):
        yield "On held-out data", found[1].summary
    offered = FAIRNESS.menus["group"](study, name)
    traits = [trait for trait in study.setup.data.traits if trait in offered]
    for trait in traits[:_MOST_TRAITS]:
        options = FAIRNESS.parse({"group": trait})
        yield f"Fairness by {offered[trait]}", _verdict(study, name, FAIRNESS, options, progress)
    if rest := traits[_MOST_TRAITS:]:
        yield "Fairness by other traits", f"Not checked here: {listing([offered[trait] for trait in rest])}."
    for group in [] if traits else list(offered)[:1]:
        verdict = _verdict(study, name, FAIRNESS, None, progress)
        yield f"Fairness by {offered[group]}", f"{verdict}\nNo column is marked as a trait, so no other was checked."
    if not offered:
        yield "Fairness", "Not checked: the data has no column to group people by."


def _verdict(study: Study, name: str, analysis: Analysis, options: Frozen | None, progress: Progress) -> str:
    kept = study.results[name].findings.get(analysis.key(options, study))
    try:
        return (kept or analysis.run(study, name, options, progress.part(analysis.title))).summary
    except InputError as error:
        return f"Not checked. {error.problems[0].cause}"


CARD = Analysis(
    "card",
    "Model card",
    "How was the model made and checked?",
    common.NoOptions,
    _card,
    reads="either",
    basis=lambda study: found[0] + found[1].summary if (found := comparison(study)) else "",
)
