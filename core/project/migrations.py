"""Brings the contents of a project of an earlier format up to the current one. A new field needs only a default."""

from typing import Any

from core.analyses import EXPLANATION
from core.study.study import EARLIER


def migrated(contents: dict[str, Any]) -> dict[str, Any]:
    if contents["format"] < 2:
        # Its explanations lent the price of a pass to fare payers. They are kept until they are worked out again.
        names = {analysis.name for analysis in EXPLANATION}
        for result in contents["results"].values():
            findings = result["findings"].items()
            result["findings"] = {EARLIER * (key.partition(" ")[0] in names) + key: each for key, each in findings}
    return contents
