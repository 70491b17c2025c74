"""Keeps the parameters that are named after an alternative in step with its name."""

import itertools
import re

from core.spec.endogeneity import RESIDUAL
from core.spec.model import Model
from core.spec.terms.names import Vocabulary, slug
from core.spec.terms.parameters import all_renamed, mentioned, parsed


def named_after(model: Model, words: Vocabulary, name: str, new_name: str) -> Model:
    """asc_mode_2 becomes asc_bus. The model and the words still know the alternative by its old name."""
    new = {each: each for each in words.alternatives} | {name: new_name}
    pairs = itertools.product(new if model.options.family == "probit" else (), repeat=2)
    moves = {f"chol_{a}_{b}": f"chol_{new[a]}_{new[b]}" for a, b in pairs}
    moves |= {f"{RESIDUAL}_{slug(name)}": f"{RESIDUAL}_{slug(new_name)}"} if model.control else {}
    model = model.but(parameters={moves.get(key, key): each for key, each in model.parameters.items()})

    own = model.utilities.get(name, "0")
    if not (parsed(own) and slug(name) and slug(new_name)):
        return model
    others = (text for key, text in model.utilities.items() if key != name)
    only_its_own = mentioned(own) - mentioned(*others, *model.other_formulas)
    mention = re.compile(rf"(.*)_{slug(name)}(?=_|$)")  # the last one
    wanted = {each: mention.sub(rf"\1_{slug(new_name)}", each, count=1) for each in model.parameters}
    return all_renamed(model, words, {each: new for each, new in wanted.items() if each in only_its_own})
