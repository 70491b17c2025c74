"""What sampling and interpolation cost in accuracy: the default against the full calculation.

The surveys are real, with skewed weights added. Some scenarios reach few people, or a rare alternative.
"""

import argparse
import sys
import time
from unittest.mock import patch

import numpy as np
from measuring import REFERENCES, ROOT, print_table

sys.path.insert(0, str(ROOT))

from core.analyses import BY_NAME, common
from core.data.survey import Survey
from core.results import InputError, Line, Progress
from core.spec.forecast import Change, Forecast, Scenario
from core.study.fitting import estimate
from core.study.opening import open_model_file
from core.study.study import Study


def scale(attribute, value, alternatives=(), where=None):
    return Change(action="scale", attribute=attribute, value=value, alternatives=alternatives, where=where)


# The model file, who answered, the coefficient that varies, a segment, a price, and a change for each scenario.
SURVEYS = {
    "London": (
        ("lpmc-mnl", "household_id", "b_time_drive", "age", "cost_transit"),
        [scale("cost_transit", 0.7), scale("dur_cycling", 0.8), scale("dur_pt_access", 0.5, where="age > 85")],
    ),
    "MTC": (
        ("mtc-mnl", "hhid", "tottime", "numveh", "totcost"),
        [scale("totcost", 1.5, "da"), scale("tottime", 0.8, "bike"), scale("totcost", 2, "da", "dist > 45")],
    ),
    "Swissmetro": (
        ("swissmetro-mnl", "ID", "b_time", "AGE", "SM_CO"),
        [scale("SM_CO", 1.3), Change(action="withdraw", alternatives="train"), scale("CAR_TT", 1.5, where="GA == 1")],
    ),
}
ANALYSES = ("shares", "diversion", "welfare", "demand", "sensitivity", "elasticities")


def fitted(survey, skew, mixed):
    """Each person's weight is lognormal, with this standard deviation of its logarithm."""
    (file, person, taste, *_), changes = SURVEYS[survey]
    study = open_model_file(REFERENCES / f"{file}.toml")
    frame, model = study.survey.frame, study.models[file]
    people = np.unique(frame[person], return_inverse=True)[1]
    frame = frame.assign(skewed=np.random.default_rng(5).lognormal(0, skew, len(frame))[people])
    scenarios = {f"S{number}": Scenario(changes=(each,)) for number, each in enumerate(changes)}
    setup = study.setup.with_data(person=person, weight="skewed").but(forecast=Forecast(scenarios=scenarios))
    if mixed:
        taste = next(name for name in model.parameters if taste in name)
        model = model.with_parameter(taste, distribution="normal").with_options(draws=100)
    study = Study(Survey(frame), setup, {"m": model})
    return study.with_result("m", estimate(study, "m", Progress()))


def run(study, survey, name, in_full):
    *_, segment, price = SURVEYS[survey][0]
    settings = {"shares": {"segment": segment}, "welfare": {"segment": segment, "cost": price}}.get(name, {})
    with patch.object(common, "affordable", (lambda *given: 10**9) if in_full else common.affordable):
        began = time.process_time()
        finding = BY_NAME[name].run(study, "m", BY_NAME[name].parse(settings), Progress(watched=False))
        return finding, time.process_time() - began


def intervals(finding):
    """(3, figures): each figure that has an interval, and its ends."""
    found = []
    for table in finding.tables.values():
        keys = [column.key for column in table.columns]
        for at in (at for at, key in enumerate(keys) if key in ("low", "change_low", "revenue_low")):
            found += [row[at - 1 : at + 2] for row in table.rows]
    for line in (mark for chart in finding.charts for mark in chart.marks if isinstance(mark, Line)):
        found += zip(line.y, line.low, line.high, strict=True)
    return np.array(found, dtype=float).T


def compared(short, full):
    """Where the full calculation has an interval: the figures' errors in standard errors, and the widths' errors."""
    (value, low, high), (exact, least, most) = intervals(short), intervals(full)
    kept = most - least > 1e-6 * np.maximum(np.abs(exact), 1)
    with np.errstate(all="ignore"):
        moves, widths = abs(value - exact) / (most - least) * 2 * common.Z, (high - low) / (most - least) - 1
    widths = np.nan_to_num(widths[kept], nan=-1)
    ends = f"{widths.min():+.0%} to {widths.max():+.0%}"
    return str(kept.sum()), f"{moves[kept].max():.2f}", f"{np.quantile(abs(widths), 0.9):.1%}", ends


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--surveys", nargs="+", choices=SURVEYS, default=SURVEYS)
    parser.add_argument("--analyses", nargs="+", choices=ANALYSES, default=ANALYSES)
    parser.add_argument("--skew", type=float, default=1, help="of the weights; with 0 they are equal")
    parser.add_argument("--plain", action="store_true", help="a plain logit in place of a mixed one")
    options, rows = parser.parse_args(), []
    for survey in options.surveys:
        study = fitted(survey, options.skew, not options.plain)
        for name in options.analyses:
            try:
                (short, quick), (full, slow) = (run(study, survey, name, in_full) for in_full in (False, True))
            except InputError as error:
                print(survey, name, error.problems[0].cause)
                continue
            rows.append((survey, name, *compared(short, full), f"{quick:.1f}", f"{slow:.1f}"))
    header = ["Survey", "Analysis", "Figures", "Worst figure, s.e.", "Width, nine in ten", "Width, worst"]
    print_table("Errors of the default", [*header, "Processor, s", "In full, s"], rows)


if __name__ == "__main__":
    main()
