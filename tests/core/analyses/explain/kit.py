"""What the tests of SHAP, LIME and the theory check share."""

import numpy as np
import pandas as pd
import pytest
import shap

from core.analyses.explain.focus import inputs_of
from core.analyses.explain.shap.planning import Request, planned
from core.results import Progress
from tests.core import kit
from tests.core.analyses.kit import run

TRAITS = 'person = "id"\ntraits = ["income", "female"]'


def frame_of(finding, table):
    return pd.DataFrame(finding.tables[table].records())


def fitted(frame, *arguments, **keywords):
    return kit.fitted(frame, kit.model_text(*arguments, **keywords))


def learned(frame, family, learning="members = 2"):
    return fitted(frame, TRAITS, tables=f'[model]\nfamily = "{family}"\n[learning]\nepochs = 3\nwidth = 8\n{learning}')


def assert_adds_up(finding):
    totals = frame_of(finding, "totals").set_index(["row", "alternative"])
    sums = frame_of(finding, "values").groupby(["row", "alternative"]).value.sum()
    assert np.abs(totals.base + sums - totals.probability).max(skipna=False) < 1e-9


def assert_matches_shap(study, size=12):
    """shap predicts through a table of its own, so nothing of ours perturbs the data."""
    finding, inputs, model = (
        run("shap", study, rows=4, background=size),
        inputs_of(study, "m"),
        study.results["m"].model,
    )
    values, frame = frame_of(finding, "values"), study.survey.frame
    for row, own in values.groupby("row"):

        def predict(matrix, row=row):
            copies = frame.iloc[[row - 1] * len(matrix)].copy()
            for each, column in zip(inputs, matrix.T, strict=True):
                copies[each.key] = np.array(each.labels)[column.astype(int)] if each.labels else column
            return model.probabilities(type(study)(kit.survey_of(copies), study.setup).choices()).T

        explainer = shap.KernelExplainer(predict, inputs.background(size).values.T)
        expected = explainer.shap_values(inputs.values(study.choices())[:, row - 1], l1_reg=0, silent=True)
        assert own.value.to_numpy().reshape(3, -1) == pytest.approx(expected.T, abs=1e-6)
    assert_adds_up(finding)


def exact_route(study):
    return planned(study.choice_model("m"), inputs_of(study, "m"), Request(precision="exact"), Progress())[0]
