"""Which findings are the user's work, and which must be written again when labels, units or roles change."""

import re
from dataclasses import replace

from core.results import Finding
from core.spec import Setup
from core.study.study import EARLIER, Result, Study

BASIS = re.compile(r" #\w+$")  # the end of a key


def is_slow(key: str) -> bool:
    """Such a finding was asked for and waited for, and it speaks only of parameters."""
    from core.analyses import BY_NAME

    return any(each.slow and each.name == key.partition(" ")[0] for each in BY_NAME.values())


def reworded(result: Result, before: Setup, after: Setup) -> Result:
    if before.wording() == after.wording():
        return result
    findings = result.findings.items()
    return replace(
        result, findings={key if is_slow(key) else EARLIER + key.removeprefix(EARLIER): each for key, each in findings}
    )


def with_finding(result: Result, key: str, finding: Finding, study: Study) -> Result:
    """In place of one in old words, and of those for scenarios or roles that the study no longer has."""
    if _is_gone(key, study):
        return result

    def stays(other: str) -> bool:
        is_spared = is_slow(other) and not is_slow(key)  # the roles may come back, and it took long
        return other != EARLIER + key and (is_spared or not _is_gone(other, study))

    return replace(result, findings={**{k: each for k, each in result.findings.items() if stays(k)}, key: finding})


def _is_gone(key: str, study: Study) -> bool:
    from core.analyses import BY_NAME

    basis, analysis = BASIS.search(key), BY_NAME.get(key.removeprefix(EARLIER).partition(" ")[0])
    return bool(basis and analysis and not analysis.key(None, study).endswith(basis[0]))


def is_same_work(study: Study, other: Study | None) -> bool:
    """Whether they differ only in findings that come back by themselves."""

    def fits(each: Study) -> list[tuple[object, ...]]:
        return [(name, id(fit.model), *filter(is_slow, fit.findings)) for name, fit in each.results.items()]

    if other is None or study.survey is not other.survey:
        return False
    return (
        study.setup is other.setup
        and study.models is other.models
        and study.joint == other.joint
        and study.tables is other.tables
        and study.report is other.report
        and fits(study) == fits(other)
    )
