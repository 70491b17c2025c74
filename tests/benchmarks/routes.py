"""routes.py: time the recursive logit on Borlänge, on the example town, and on a network ten times Borlänge's size."""

import json
import sys
import tempfile
from pathlib import Path

from measuring import REFERENCES, ROOT, estimate, figures, print_table, run

TOWN, BORLANGE = ROOT / "resources" / "examples" / "town.toml", REFERENCES / "borlange-routes.toml"
# In a process of its own, so that this one's memory stays out of the measurements.
CITY = """
import sys
from tests.simulators.town import simulate_town
for name, table in simulate_town(165, 122, trips=5000, destinations=1000).items():
    table.to_csv(f"{sys.argv[1]}/town-{name}.csv", index=False)
"""


def row(title, model, folder, runs):
    fit = figures(estimate(model, runs), "seconds", "wall", "peak")
    project, program = folder / "study.whichway", (sys.executable, ROOT / "main.py")
    run(*program, "estimate", model, "--save", project)
    analyses = (run(*program, "analyse", name, project, "--json") for name in ("flows", "routes", "link_scenario"))
    return [
        title,
        *fit,
        *("refused" if each.failure else figures(json.loads(each.output), "seconds")[0] for each in analyses),
    ]


def rows(folder):
    yield row("The example town: 534 links, 60 destinations", TOWN, folder, 3)
    yield row("Borlänge: 7,288 links, 466 destinations", BORLANGE, folder, 3)
    text = BORLANGE.read_text().replace('"../', f'"{REFERENCES.parent.as_posix()}/')
    (folder / "discounted.toml").write_text(text.replace("[model]", "[model]\ndiscount = 0.95"))
    yield row("Borlänge, with a discount of 0.95", folder / "discounted.toml", folder, 1)
    run(sys.executable, "-c", CITY, folder, folder=ROOT)
    (folder / "city.toml").write_text(TOWN.read_text())
    links = len((folder / "town-links.csv").read_text().splitlines()) - 1
    yield row(f"A simulated city: {links:,} links, about 1,000 destinations", folder / "city.toml", folder, 1)


if __name__ == "__main__":
    header = ["Network", "Fit (s)", "Whole command (s)", "Memory (MB)", "Flows (s)", "Routes (s)", "Scenario (s)"]
    with tempfile.TemporaryDirectory() as temporary:
        print_table("Recursive logit", header, rows(Path(temporary)))
