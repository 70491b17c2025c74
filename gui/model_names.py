"""A model that is named after its family follows that family. Any other name is the user's, and stays."""

import re

from core.spec import Model
from core.study.study import Study
from gui.views.naming import free_name

_COPY = r"(?: copy| \d\d?)*"  # it only kept the name apart from another
_ADDED = rf"{_COPY}((?: advised| calibrated| with proposal \d+)*){_COPY}"  # what Whichway puts after a name


def family_names(model: Model) -> list[str]:
    """The broad one first, as "Logit" and "Mixed logit". ASU-DNN and its like go by their initials."""
    return [each.rpartition("(")[2].removesuffix(")") for each in (model.family.title, model.family_name)]


def following_families(before: Study, study: Study) -> Study:
    for name, model in study.models.items():
        if (earlier := before.models.get(name, model)) is model:
            continue
        names = family_names(model)
        for old, new in zip(family_names(earlier), names, strict=True):
            if old not in names and (match := re.fullmatch(re.escape(old) + _ADDED, name)):
                study = study.renamed(name, free_name(new + match[1], study.models))
                break
    return study
