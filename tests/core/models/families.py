"""One model of every kind, on four alternatives."""

from functools import partial

from core.spec.families import FAMILIES as TITLES
from tests.core import kit

MODES = ("a", "b", "c", "d")
text = partial(kit.model_text, 'person = "id"', modes=MODES)

DRAWS = "[model]\ndraws = 64\n"
NEST = '[nests.n]\nmembers = ["b", "c"]\nlambda = "l"\n'
CLASSES = '[classes.x]\nmembership = "delta + g * income"\n[classes.y]\n'
NORMAL, LOGNORMAL = 'distribution = "normal"', 'distribution = "negative_lognormal"'
BY_CLASS = {"delta": "", "g": "", "b_cost": "by_class = true"}
CROSSED = (
    '[nests.n]\nmembers = { a = "alpha", b = 1 }\nlambda = "l"\n'
    '[nests.m]\nmembers = { a = "1 - alpha", c = 1 }\nlambda = "k"\n'
)
PAIRS = "".join(
    f'[nests.{x}{y}]\nmembers = {{ {x} = "1 / 3", {y} = "1 / 3" }}\nlambda = "l"\n'
    for x in MODES
    for y in MODES
    if x < y
)
NETWORK = (
    NEST + '[nests.p]\nmembers = { n = "alpha", a = 1 }\nlambda = "k"\n'
    '[nests.q]\nmembers = { n = "1 - alpha", d = 1 }\nlambda = 0.9\n'
)

FAMILIES = {
    "logit": text(),
    "box-cox": text(term="b_time * boxcox(time, power) + b_cost * cost", power="start = 1"),
    "willingness to pay": text(term="b_cost * (cost + b_time * time)"),
    "scale": text(term="(1 + (mu - 1) * female) * (b_time * time + b_cost * cost)", mu="start = 1"),
    "nested": text(tables=NEST, l=""),
    "three levels": text(tables=NEST + '[nests.top]\nmembers = ["n", "d"]\nlambda = "k"', l="", k=""),
    "cross-nested": text(tables=CROSSED, l="", k="", alpha=""),
    "paired": text(tables=PAIRS, l=""),
    "network": text(tables=NETWORK, l="", k="", alpha=""),
    **{
        name: text(tables=DRAWS, b_time=f'distribution = "{name}"')
        for name in ("normal", "negative_lognormal", "uniform", "triangular", "rayleigh")
    },
    "lognormal": text(term="b_cost * cost - b_time * time", tables=DRAWS, b_time='distribution = "lognormal"'),
    "truncated": text(tables=DRAWS, b_time='distribution = "truncated_normal", side = "negative"'),
    "truncated, shifted": text(
        tables=DRAWS, b_time='distribution = "truncated_normal", side = "negative", shift = "g * income"', g=""
    ),
    "shifted": text(tables=DRAWS, b_time=f'{LOGNORMAL}, shift = "g * income"', g=""),
    "correlated": text(tables=DRAWS + 'correlated = ["b_time", "b_cost"]', b_time=NORMAL, b_cost=LOGNORMAL),
    "four random": text(
        tables=DRAWS + 'draw_kind = "halton"', b_time=NORMAL, b_cost=NORMAL, asc_b=NORMAL, asc_c=NORMAL
    ),
    "component": text(extra={"b": "+ e", "c": "+ e"}, tables=DRAWS, e=f"{NORMAL}, fixed = 0"),
    "cross-sectional": kit.model_text(modes=MODES, tables=DRAWS, b_time=NORMAL),
    "random willingness to pay": text(
        term="b_cost * (cost + b_time * time)", tables=DRAWS, b_time=NORMAL, b_cost=LOGNORMAL
    ),
    "random box-cox slope": text(
        term="b_time * boxcox(time, p) + b_cost * cost", tables=DRAWS, p="start = 1", b_time=NORMAL
    ),
    "random power": text(term="b_time * time ** p + b_cost * cost", tables=DRAWS, p=f"{NORMAL}, start = 1"),
    "mixed nested": text(tables=CROSSED + DRAWS, l="", k="", alpha="", b_time=NORMAL),
    "classes": text(tables=CLASSES, **BY_CLASS),
    "nested classes": text(tables=CLASSES + NEST, l="by_class = true", **BY_CLASS),
    "mixed classes": text(tables=CLASSES + DRAWS, b_time=f"{NORMAL}, by_class = true", **BY_CLASS),
    "probit": text(tables=DRAWS + 'family = "probit"'),
}

# These work out a term of their own in the fit, so they are fitted and not merely given values.
CONTROL = '[control]\nattribute = "cost"\ninstruments = "income"\nresamples = 20\n'
EXTENDED = {
    "influence": kit.model_text(modes=MODES, tables='[influence]\ngroup = ["task", "female"]', b_influence="fixed = 1"),
    "control": text(tables=CONTROL),
    "nested control": text(tables=CONTROL + NEST, l="fixed = 0.7"),
}

LEARNED = [name for name, family in TITLES.items() if family.learned]


def learned_text(family, data='person = "id"\ntraits = ["income", "female"]', learning="", **more):
    return kit.model_text(data, tables=f'[model]\nfamily = "{family}"\n[learning]\n{learning}', **more)
