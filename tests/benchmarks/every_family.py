"""A model file of each family, on a simulated survey or town of any size that no other test or benchmark uses."""

import numpy as np
import pandas as pd
import tomli_w
from measuring import ROOT
from surveys import zones

from core.spec.families import FAMILIES as KINDS
from tests.simulators.town import simulate_town

_MODES, _TASKS = ("car", "rail", "coach", "air"), 7
_MODEL = """
[data]
file = "survey-{size}.csv"
choice = "choice"
person = "id"
weight = "weight"
traits = ["income", "purpose"]
less_is_better = ["time", "cost"]
[columns]
time = {{ unit = "hours", kind = "time" }}
cost = {{ unit = "€", kind = "cost" }}
{alternatives}
[forecast.scenarios."Dearer rail"]
changes = [{{ action = "scale", attribute = "cost", alternatives = "rail", value = 1.2 }}]
{tables}
[parameters]
b_time = {{ {time} }}
"""
_OTHER_PARAMETERS = ("asc_rail", "asc_coach", "asc_air", "b_cost", "b_income", "b_business")
_TERMS = {"car": "", "rail": "+ asc_rail", "coach": "+ asc_coach + b_income * income"}
_TERMS["air"] = '+ asc_air + b_business * (purpose == "business")'
# Each has its tables, and the settings of b_time. Training is cut short: a network predicts no faster for that.
_CHOICES = {
    "logit": ("", ""),
    "nested": ('[nests.public]\nmembers = ["rail", "coach"]\nlambda = 0.8', ""),
    "mixed": ("[model]\ndraws = 100", 'distribution = "normal"'),
    "classes": ('[classes.a]\nmembership = "0"\n[classes.b]', "by_class = true"),
    "probit": ('[model]\nfamily = "probit"\ndraws = 32', ""),
    "lasso": ('[model]\nmethod = "lasso"', ""),
    "variational": ('[model]\nmethod = "variational"', ""),
    "influence": ('[influence]\ngroup = "district"', ""),
    "control": ('[control]\nattribute = "cost"\ninstruments = "toll"\nresamples = 20', ""),
    **{
        name: (
            f'[model]\nfamily = "{name}"\n[learning]\n'
            + f"epochs = {2 if kind.smooth else 60}" * ("epochs" in kind.settings),
            "",
        )
        for name, kind in KINDS.items()
        if kind.learned
    },
}
_DISCOUNTS = {"routes": 1, "discounted_routes": 0.98}
_ZONES = {
    "zones_logit": {},
    "zones_mixed": {"model": {"draws": 100}},
    "zones_asu_dnn": {"model": {"family": "asu_dnn"}, "learning": {"epochs": 2}},
}
FAMILIES = [*_CHOICES, *_DISCOUNTS, *_ZONES]


def model_file(family, size, folder):
    path = folder / f"{family}-{size}.toml"
    text = _of_routes if family in _DISCOUNTS else _of_zones if family in _ZONES else _of_choices
    path.write_text(text(family, size, folder), encoding="utf-8")
    return path


def _of_choices(family, size, folder):
    if not (file := folder / f"survey-{size}.csv").exists():
        _survey(size).to_csv(file, index=False)
    named = [(each, f"_{each}") for each in ("time", "cost", "toll")[: 2 + (family == "control")]]
    alternatives = "".join(
        f'[alternatives.{mode}]\navailable = "{mode}_offered"\n'
        f"attributes = {{ {', '.join(f'{each} = {mode + suffix!r}' for each, suffix in named)} }}\n"
        f"utility = 'b_time * time + b_cost * cost {_TERMS[mode]}'\n"
        for mode in _MODES
    )
    tables, time = _CHOICES[family]
    text = _MODEL.format(size=size, alternatives=alternatives, tables=tables, time=time)
    return text + "".join(f"{name} = {{}}\n" for name in _OTHER_PARAMETERS)


def _survey(size):
    """A weighted panel with unequal choice sets, in which the taste for time varies."""
    random, people = np.random.default_rng(31), size // _TASKS
    own = {
        "id": np.arange(people),
        "district": np.arange(people) // 10,
        "weight": random.uniform(0.5, 1.5, people).round(2),
        "income": random.lognormal(3.5, 0.4, people).round(),
        "purpose": random.choice(["business", "leisure", "family"], people),
        "taste": random.normal(-0.7, 0.35, people),
    }
    table = pd.DataFrame(own).iloc[np.arange(people).repeat(_TASKS)]
    taste, rows, utilities = table.pop("taste").to_numpy(), len(table), []
    extras = 0, 0.3, 0.2 - 0.02 * table.income.to_numpy(), 0.8 * (table.purpose.to_numpy() == "business") - 0.4
    for mode, extra, share in zip(_MODES, extras, (0.85, 1, 1, 0.6), strict=True):
        time, toll = random.gamma(5, 0.6, rows).round(2), random.uniform(0, 20, rows).round(1)
        cost, offered = (toll + random.gamma(4, 8, rows)).round(1), random.random(rows) < share
        for name, column in {"time": time, "cost": cost, "toll": toll, "offered": 1}.items():
            table[f"{mode}_{name}"] = column * offered
        utilities.append(np.where(offered, extra + taste * time - 0.04 * cost + random.gumbel(size=rows), -np.inf))
    return table.assign(choice=np.array(_MODES)[np.argmax(utilities, axis=0)])


def _of_routes(family, size, folder):
    """About `size` choices of the next link."""
    if not (folder / f"town-{size}-paths.csv").exists():
        side = round(2.5 * size**0.25)
        for name, table in simulate_town(side, side, size // side, 4 * side, seed=31).items():
            table.to_csv(folder / f"town-{size}-{name}.csv", index=False)
    text = (ROOT / "resources" / "examples" / "town.toml").read_text(encoding="utf-8")
    return text.replace('"town-', f'"town-{size}-').replace("[model]", f"[model]\ndiscount = {_DISCOUNTS[family]}")


def _of_zones(family, size, folder):
    """A tenth as many trips, each with 100 destinations."""
    table, model, _ = zones(size // 10, np.random.default_rng(31), 100)
    if not (file := folder / f"zones-{size}.csv").exists():
        pd.DataFrame(table).to_csv(file, index=False)
    model["data"] |= {"file": file.name, "less_is_better": ["time", "cost"]}
    model["columns"] = {"time": {"unit": "minutes", "kind": "time"}, "cost": {"unit": "€", "kind": "cost"}}
    model["alternatives"]["*"]["attributes"] = {name: name for name in ("time", "cost", "jobs")}
    dearer = {"action": "scale", "attribute": "cost", "value": 1.2}
    model["forecast"] = {"scenarios": {"Dearer travel": {"changes": [dearer]}}}
    if family == "zones_mixed":
        model["parameters"]["b_time"] = {"distribution": "normal"}
    return tomli_w.dumps(model | _ZONES[family])
