"""A set-up guessed from the table, and guessed again in part when the user corrects it."""

from collections.abc import Iterable

from core.data.guess.availability import with_availability_doubts
from core.data.guess.doubts import doubted, settled, with_doubt
from core.data.guess.facts import Facts, columns_in
from core.data.guess.long import Long, alternative_column, long_layouts, patchy_layout, with_long_alternatives
from core.data.guess.missing import suspect_codes
from core.data.guess.people import with_people, with_weight
from core.data.guess.roles import attributes_by_column, structural, with_roles
from core.data.guess.wide import Candidate, choice_candidates, with_wide_alternatives
from core.data.guess.words import CHOICE, hints, unit_of
from core.data.survey import Survey
from core.formula import identity
from core.spec import Alternative, Note, Setup

_CONVINCING = 3
_OFFERED = 4


def guess_setup(survey: Survey) -> Setup:
    """What the data can't settle is left in `data.unconfirmed`, for `open_questions` to ask."""
    setup = Setup(columns={name: _note(name, text) for name, text in survey.column_labels.items() if text})
    if not len(survey):
        return setup
    facts = Facts(survey, setup)
    wide = choice_candidates(facts)
    long, is_sure = _as_long(facts, setup), bool(wide) and wide[0].score > _CONVINCING
    if long.data.is_long and (hints(long.data.choice, CHOICE) or not is_sure):
        setup = _with_alternatives(facts, long)
    else:
        setup = _unless_patchy(facts, _with_alternatives(facts, _as_wide(facts, setup, wide)), is_sure)
    return _with_columns(facts, with_weight(facts, with_people(facts, setup)), survey.columns)


def _unless_patchy(facts: Facts, wide: Setup, is_sure: bool) -> Setup:
    """A long table in which many chose none of the rows passes for a wide one, mostly one without attributes."""
    columns = [name for name in facts.names if name == wide.data.choice or not (is_sure or wide.attribute_names)]
    if not (layout := patchy_layout(facts, columns)):
        return wide
    setup = wide if wide.attribute_names else _with_alternatives(facts, _laid_out(settled(wide, "choice"), layout))
    return with_doubt(setup, "layout", *sorted(columns_in(layout.choice, facts.names) - {layout.alternative}))


def with_layout(survey: Survey, setup: Setup, long: bool) -> Setup:
    if long == setup.data.is_long:
        return settled(setup, "layout")
    facts, asked = Facts(survey, setup), doubted(setup, "layout")
    cleared = settled(settled(setup, "layout"), "choice").with_data(situation=(), alternative=None)
    changed = _as_long(facts, cleared) if long else _as_wide(facts, cleared, choice_candidates(facts))
    if long and not changed.data.is_long:  # if nothing fits, the user picks the columns
        layout = patchy_layout(facts, asked or facts.names)
        changed = _laid_out(changed, layout) if layout else changed.with_data(situation=survey.columns[:1])
    return _rearranged(facts, setup, changed)


def with_choice(survey: Survey, setup: Setup, choice: str) -> Setup:
    facts, changed = Facts(survey, setup), settled(setup, "choice").with_data(choice=choice)
    if setup.data.is_long:
        if doubted(setup, "choice") and (layouts := long_layouts(facts, choice)):
            changed = changed.with_data(situation=layouts[0].situation, alternative=layouts[0].alternative)
        if (changed.data.situation, changed.data.alternative) != (setup.data.situation, setup.data.alternative):
            return _rearranged(facts, setup, changed)
        return with_structure(survey, setup, changed)
    codes = {identity(name if each.code is None else each.code) for name, each in setup.alternatives.items()}
    same_codes = len(facts[choice].seen) == len(codes) and set(map(identity, facts[choice].counts)) == codes
    if same_codes and not doubted(setup, "codes") and not doubted(setup, "choice"):
        return with_structure(survey, setup, changed)
    return _rearranged(facts, setup, changed)


def with_situation(survey: Survey, setup: Setup, situation: tuple[str, ...]) -> Setup:
    facts, changed = Facts(survey, setup), setup.with_data(situation=situation)
    if not situation:
        return changed
    if changed.data.alternative in (None, *situation):
        column = alternative_column(facts, (*setup.data.person, *situation), setup.data.choice)
        return _rearranged(facts, setup, changed.with_data(alternative=column))
    if fresh := {each.code: each.attributes for each in with_long_alternatives(facts, changed).alternatives.values()}:
        usual = next(iter(fresh.values()))  # which columns vary has changed; the alternatives' names have not
        each = {name: old.but(attributes=fresh.get(old.code, usual)) for name, old in setup.alternatives.items()}
        changed = changed.but(alternatives=each)
    return with_structure(survey, setup, changed)


def with_alternative_column(survey: Survey, setup: Setup, column: str) -> Setup:
    """With no column, the rows of each situation are taken in order."""
    return _rearranged(Facts(survey, setup), setup, setup.with_data(alternative=column or None))


def with_structure(survey: Survey, before: Setup, setup: Setup) -> Setup:
    """The changed set-up, with new roles for the columns that it frees or takes."""

    def parts(each: Setup) -> set[tuple[str, str]]:
        known = set(survey.columns)
        return {(name, "") for name in structural(known, each)} | set(attributes_by_column(known, each).items())

    moved = {name for name, _ in parts(before) ^ parts(setup)}
    return with_roles(Facts(survey, setup), setup, [name for name in survey.columns if name in moved])


def with_new_columns(survey: Survey, setup: Setup, names: Iterable[str]) -> Setup:
    """After a join: the added columns become attributes or traits, and the rest stays as it is."""
    facts, added = Facts(survey, setup), list(names)
    guess = _with_alternatives(facts, setup)
    if not setup.data.is_long and not setup.attribute_names and guess.attribute_names and has_bare_codes(setup):
        return _with_columns(facts, guess, added)  # the new columns are the first to name the alternatives
    alternatives = {}
    for name, each in setup.alternatives.items():
        twin = _twin(guess, name, each)
        more = {key: column for key, column in twin.attributes.items() if column in added}
        available = each.available or (twin.available if twin.available in added else None)
        alternatives[name] = each.but(attributes=each.attributes | more | each.attributes, available=available)
    setup = with_doubt(setup, "available", *(name for name in doubted(guess, "available") if name in added))
    return _with_columns(facts, setup.but(alternatives=alternatives), added)


def has_bare_codes(setup: Setup) -> bool:
    """Whether the alternatives are still called after their codes, as "mode 1" is."""
    alternatives = setup.alternatives.items()
    return bool(alternatives) and all(name.endswith(f" {each.code}") for name, each in alternatives)


def _twin(guess: Setup, name: str, known: Alternative) -> Alternative:
    """The guessed alternative with the same name, a column in common, or a code that is not in doubt."""
    columns, sure = set(known.attributes.values()), not doubted(guess, "codes")
    twins = (
        each
        for each in sorted(guess.alternatives.values(), key=lambda each: guess.data.is_long and each.code != known.code)
        if guess.data.is_long or columns & set(each.attributes.values()) or (sure and each.code == known.code)
    )
    return guess.alternatives.get(name) or next(twins, known)


def _as_long(facts: Facts, setup: Setup) -> Setup:
    layouts = long_layouts(facts)
    if not layouts:
        return setup
    best = layouts[0]
    setup = _laid_out(setup, best)
    sure = len(layouts) == 1 and best.choice in facts.names and (best.alternative or hints(best.choice, CHOICE))
    return setup if sure else with_doubt(setup, "choice", *(each.choice for each in layouts[:_OFFERED]))


def _laid_out(setup: Setup, layout: Long) -> Setup:
    return setup.with_data(choice=layout.choice, situation=layout.situation, alternative=layout.alternative)


def _note(name: str, label: str) -> Note:
    """A label that only adds a unit to the name would hide the attribute's better one."""
    unit = unit_of(label, "time") or unit_of(label, "cost")
    return Note(unit=unit) if label == f"{name} ({unit})" else Note(label=label)


def _as_wide(facts: Facts, setup: Setup, candidates: list[Candidate]) -> Setup:
    if not candidates:
        return setup.with_data(choice="")
    best, *rest = candidates
    rivals = sorted((each for each in rest if each.rivals(best)), key=lambda each: not hints(each.choice, CHOICE))
    if best.score >= _CONVINCING and not rivals and all(each.score <= best.score - 1 for each in rest):
        return setup.with_data(choice=best.choice)
    near = [each for each in candidates if each.score >= best.score - 2]
    ranked = [best, *rivals] if hints(best.choice, CHOICE) else [*rivals[:1], best, *rivals]
    offered = list(dict.fromkeys(each.choice for each in (*ranked, *near)))[:_OFFERED]
    return with_doubt(setup.with_data(choice=offered[0]), "choice", *offered)


def _with_alternatives(facts: Facts, setup: Setup) -> Setup:
    setup = settled(settled(setup, "codes"), "available")
    if not setup.data.choice:
        return setup.but(alternatives={})
    setup = (with_long_alternatives if setup.data.is_long else with_wide_alternatives)(facts, setup)
    return with_availability_doubts(facts, setup)


def _rearranged(facts: Facts, before: Setup, setup: Setup) -> Setup:
    return with_structure(facts.survey, before, _with_alternatives(facts, setup))


def _with_columns(facts: Facts, setup: Setup, names: Iterable[str]) -> Setup:
    setup = with_roles(facts, setup, names := list(names))
    used = {*setup.data.traits, *attributes_by_column(set(facts.names), setup)}
    return with_doubt(setup, "missing", *(name for name in names if name in used and suspect_codes(facts, name)))
