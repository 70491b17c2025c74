"""Surveys with many columns, few of which matter."""

import numpy as np
import pandas as pd


def haystack(seed=0, rows=300, columns=1000, strength=1.5, correlation=0.0, alternatives=2):
    """A table and the parameters of its 5 true columns. With over two alternatives it is long."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(alternatives, rows, columns))
    for k in range(1, columns if correlation else 0):
        x[..., k] = correlation * x[..., k - 1] + np.sqrt(1 - correlation**2) * x[..., k]
    x[0] *= alternatives > 2
    true = random.choice(columns, 5, replace=False)
    chosen = (x[..., true] @ (strength * (-1.0) ** np.arange(5)) + random.gumbel(size=x.shape[:2])).argmax(axis=0)
    names = [f"x{k}" for k in range(columns)]
    if alternatives == 2:
        frame = pd.concat([pd.DataFrame(x[1], columns=names), pd.Series(chosen, name="choice")], axis=1)
    else:
        option, trip = np.indices(x.shape[:2]).reshape(2, -1)
        keys = pd.DataFrame({"trip": trip, "option": option, "choice": (chosen[trip] == option) * 1})
        frame = pd.concat([pd.DataFrame(x.reshape(-1, columns), columns=names), keys], axis=1)
    return frame, {f"b_x{k}" for k in true}


def haystack_text(frame, lasso="", data=""):
    columns = [name for name in frame if name.startswith("x")]
    terms = " + ".join(f"b_{name} * {name}" for name in columns)
    if "option" in frame:
        data += '\nsituation = "trip"\nalternative = "option"'
        utilities = f'[alternatives."*"]\nutility = "asc * (option == 1) + {terms}"'
    else:
        utilities = (
            f'[alternatives.no]\ncode = 0\nutility = "0"\n[alternatives.yes]\ncode = 1\nutility = "asc + {terms}"'
        )
    declared = "\n".join(f"{name} = {{}}" for name in ("asc", *(f"b_{name}" for name in columns)))
    tables = f'[model]\nmethod = "lasso"\n[lasso]\n{lasso}\n[parameters]\n{declared}'
    return f'[data]\nchoice = "choice"\n{data}\n{utilities}\n{tables}'
