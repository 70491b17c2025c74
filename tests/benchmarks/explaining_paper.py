"""Redraws the source paper's two figures on Swissmetro, and prints the theory check for docs/shap.md.

Run it with a folder for the charts. Each model is trained on all 9,036 rows, with three seeds.
"""

import os
import sys
from pathlib import Path

from measuring import REFERENCES, ROOT, print_table

sys.path.insert(0, str(ROOT))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtWidgets import QApplication

from core.analyses import BY_NAME
from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from gui.render.export import Picture

MODELS = {
    "ASU-DNN as published": ("asu_dnn", "paper", ()),
    "F-DNN as published": ("f_dnn", "paper", ()),
    "ASU-DNN as published, with time and cost marked less-is-better": ("asu_dnn", "paper", ("time", "cost")),
}
SEEDS = (1, 2, 3)
INSTANCES = [130, 2137]  # the paper's numbers; it does not say how its rows were ordered


def rows(folder):
    opened = open_model_file(REFERENCES.parent / "studies" / "swissmetro-asu-dnn.toml")
    ((name, model),) = opened.models.items()
    for title, (family, preset, marked) in MODELS.items():
        figures = []
        for seed in SEEDS:
            study = opened.with_setup(opened.setup.with_data(less_is_better=marked))
            study = study.with_model(name, model.with_options(family=family, seed=seed).with_learning(preset=preset))
            study = study.with_result(name, estimate(study, name, Progress()))

            def found(analysis, study=study, **settings):
                return BY_NAME[analysis].run(study, name, BY_NAME[analysis].parse(settings), Progress())

            figures.append([share for _, share in found("theory", rows=200).tables["theory"].rows])
            if seed == SEEDS[0] and not marked:
                ranking, _, by_alternative = found("shap", rows=200).charts
                charts = {"ranking": ranking, "alternatives": by_alternative}
                for row in study.choices().rows[INSTANCES] + 1:
                    charts[f"lime-{row}"] = found("lime", row=row, alternative="swissmetro").charts[0]
                for kind, chart in charts.items():
                    Picture(chart).image(120).save(str(folder / f"{family}-{kind}.png"))
        yield [title, *(f"{each[0]:.0%} ({min(each):.0%}–{max(each):.0%})" for each in zip(*figures, strict=True))]


if __name__ == "__main__":
    application, folder = QApplication([]), Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    header = [
        "Model",
        "Own attributes' share",
        "People drawn to dearer or slower",
        "Wrong cross effects",
        "Negative time values",
    ]
    print_table("Theory check: the first seed, and the range of three", header, rows(folder))
