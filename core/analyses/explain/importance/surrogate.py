"""A small decision tree that imitates the model, drawn and as rules, with how faithful it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import unseen
from core.analyses.explain.importance.questions import OFFERED, Answer, Feature, features
from core.analyses.explain.probe import Probe, Rows
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Boxes, Cell, Chart, Column, Finding, InputError, Links, Mark, Progress, Table, floats
from core.results.words import count
from core.spec.base import Frozen
from core.study.study import Study

_DEEPEST = 4
_SMALLEST_LEAF = 0.01  # of the weight
_FAITHFUL = 0.7
_FIDELITY = (
    Column("rows", "Judged on", "text"),
    Column("situations", "Situations", "count"),
    Column("r_squared", "Variation captured", "percent", "The R² of the model's probabilities by the tree's."),
    Column(
        "agreement", "Agreement", "percent", "How often the tree and the model have the same likeliest alternative."
    ),
)


class Options(Frozen):
    rules: Annotated[int, Field(ge=2, le=2**_DEEPEST)] = Field(
        8, title="Rules", description="The most leaves that the tree may have: more are truer, and harder to read."
    )
    rows: Rows = 0


@dataclass(frozen=True, eq=False)
class _Node:
    path: tuple[Answer, ...]
    share: float  # of the situations
    probabilities: Array
    children: tuple["_Node", ...]

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def answer(self) -> Answer:
        """The last on its path; an absent value comes here only if it came all the way."""
        last = self.path[-1]
        return replace(last, or_absent=all(each.or_absent for each in self.path if each.feature is last.feature))

    @property
    def rule(self) -> str:
        merged: dict[Feature, Answer] = {}
        for answer in self.path:
            merged[answer.feature] = answer.within(merged.get(answer.feature, answer))
        return "; ".join(f"{feature.label}: {answer.text}" for feature, answer in merged.items()) or "Always"


def _surrogate(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe, (whole, mask) = Probe(study, name), unseen.held_out(study)
    sides = [np.flatnonzero(side & (whole.weight > 0)) for side in (~mask, mask)]
    total = sum(map(len, sides))

    def work(size: int) -> Finding:
        progress.report("Growing the tree")
        seen, new = (probe.sample(side, -(-size * len(side) // total)) for side in sides)
        data = whole.take(np.concatenate([seen, new]))
        given = probe.model.probabilities(data)
        shown = probe.shown
        given = np.vstack([given[shown], *[1 - given[shown].sum(axis=0)] * (len(shown) < len(given))]).T
        asked, seed = list(features(probe, data)), probe.seed % 2**32
        root, imitated = _grown(asked, given, data.weight[: len(seen)], options.rules, seed)
        fidelity = [
            (title, len(data.weight[rows]), *_fidelity(given[rows], imitated[rows], data.weight[rows], len(shown)))
            for title, rows in (
                ("Rows that the tree did not see", slice(len(seen), None)),
                ("Rows that it grew on", slice(len(seen))),
            )
        ]
        parts = (
            _diagram(root, data, shown),
            _rules(root, data, shown),
            Table("fidelity", "Fidelity", _FIDELITY, tuple(fidelity)),
        )
        method = (
            f"A weighted regression tree on the model's probabilities, from {common.rows_used(data, whole)}. It "
            f"grew on {len(seen):,} and was judged on {len(new):,}, from {unseen.who(whole)}."
        )
        likeliest = f"of the {len(shown)} most chosen" if len(shown) < len(data.codes) else "alternative"
        return Finding("Surrogate tree", _summary(root, *fidelity[0][2:], likeliest), parts, method)

    return probe.refined(1 + len(probe.inputs) // 2, total, options.rows, progress, work)


def _grown(found: list[Feature], given: Array, weight: Array, leaves: int, seed: int) -> tuple[_Node, Array]:
    """The tree, grown on the rows that `weight` covers, and its probabilities for them all."""
    from sklearn.tree import DecisionTreeRegressor

    if not found:
        raise InputError.of("The model reads no column that varies.", "Add one to a utility.")
    table = np.column_stack([each.values for each in found]).astype(np.float32)
    grower = DecisionTreeRegressor(
        max_depth=_DEEPEST, max_leaf_nodes=leaves, min_weight_fraction_leaf=_SMALLEST_LEAF, random_state=seed
    )
    tree: Any = grower.fit(table[: len(weight)], given[: len(weight)], weight).tree_

    def node(at: int, path: tuple[Answer, ...]) -> _Node:
        children: tuple[_Node, ...] = ()
        if tree.children_left[at] >= 0:
            feature, absent_left = found[tree.feature[at]], bool(tree.missing_go_to_left[at])
            cut = feature.threshold(tree.threshold[at])
            tree.threshold[at] = np.float32(cut)  # so that fidelity is that of the rules as they are printed
            left, right = feature.parted(cut, absent_left)
            children = node(tree.children_left[at], (*path, left)), node(tree.children_right[at], (*path, right))
        return _Node(path, tree.weighted_n_node_samples[at] / weight.sum(), tree.value[at, :, 0].copy(), children)

    return node(0, ()), grower.predict(table).reshape(given.shape)


def _fidelity(given: Array, imitated: Array, weight: Array, shown: int) -> tuple[float, float]:
    """All the others together are no alternative, and would be the likeliest nearly always."""
    missed, spread = (
        weight @ ((given - guess) ** 2).sum(axis=1) for guess in (imitated, weight @ given / weight.sum())
    )
    agreement = weight @ (given[:, :shown].argmax(axis=1) == imitated[:, :shown].argmax(axis=1)) / weight.sum()
    return float(1 - missed / spread) if spread > 1e-20 else np.nan, float(agreement)


def _places(nodes: list[_Node]) -> dict[_Node, float]:
    """Each node above its leaves, then pushed apart until the fullest level spans the width: words need the room."""
    leaves = [node for node in nodes if not node.children]
    levels = [[node for node in nodes if len(node.path) == depth] for depth in range(_DEEPEST + 1)]
    width, places = max(map(len, levels)), dict[_Node, float]()
    for level in filter(None, levels):
        middles = [np.mean([leaves.index(each) for each in node.walk() if not each.children]) for node in level]
        slack = (np.array(middles) + 0.5) * width / len(leaves) - 0.5 - np.arange(len(level))
        slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        places.update(zip(level, floats(slack.clip(0, width - len(level)) + np.arange(len(level))), strict=True))
    return places


def _diagram(root: _Node, data: ChoiceData, shown: list[int]) -> Chart:
    nodes = list(root.walk())
    across = _places(nodes)
    marks: list[Mark] = [
        Links(tuple((across[a], -len(a.path), across[b], -len(b.path)) for a in nodes for b in a.children))
    ]
    for node in nodes:
        lines = [f"if {node.answer.text}"] if node.path else []
        best = int(np.argmax(node.probabilities[: len(shown)]))
        if node.children:
            lines.append("next: " * bool(node.path) + f"{node.children[0].path[-1].feature.label}?")
        else:
            lines.append(f"{data.alternatives[shown[best]]} {node.probabilities[best]:.0%}")
        place = (across[node],), (-float(len(node.path)),)
        marks.append(Boxes(*place, ("\n".join(lines),), colour="muted" if node.children else shown[best]))
    return Chart("A tree that imitates the model", Axis(hidden=True), Axis(hidden=True), tuple(marks))


def _rules(root: _Node, data: ChoiceData, shown: list[int]) -> Table:
    names = [*(data.alternatives[j] for j in shown), "all others"][: len(root.probabilities)]
    columns = (
        Column("rule", "Rule", "text", "Everything that a situation must meet."),
        Column("situations", "Situations", "percent", "The weighted share of the situations that meet it."),
        *(Column(f"share_{name}", name, "percent", "The model's average probability there.") for name in names),
    )
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (each.rule, *floats([each.share, *each.probabilities])) for each in root.walk() if not each.children
    )
    return Table("rules", "Rules", columns, rows)


def _summary(root: _Node, captured: float, agreement: float, likeliest: str) -> str:
    if not root.children or np.isnan(captured):
        return "No rule parts the situations: the model predicts much the same for them all."
    first = root.children[0].path[-1].feature
    subject = f"whether {first.label} is available" if first.answers == OFFERED else first.label
    rules = count(sum(not each.children for each in root.walk()), "rule")
    return (
        f"The first thing to ask about is {subject}. On rows that the tree did not "
        f"see, its {rules} capture {max(captured, 0):.0%} of the variation in the model's probabilities, and agree "
        f"on the likeliest {likeliest} {agreement:.0%} of the time."
        + "\nThat is only a sketch of the model: do not quote the rules as what it does."
        * (captured < _FAITHFUL)
    )


SURROGATE = Analysis(
    "surrogate",
    "Surrogate tree",
    "Which few rules come closest to the model?",
    Options,
    _surrogate,
    common.unconverged,
    topic="importance",
    load=lambda: import_module("sklearn.tree"),
)
