"""Social influence and control functions: bias and interval coverage over simulated surveys, and timings.

python tests/benchmarks/endogeneity.py [coverage|samples|timings]
"""

import sys

from measuring import ROOT, estimate, figures, print_table

sys.path.insert(0, str(ROOT))


def coverage():
    import numpy as np

    from tests.core import kit
    from tests.core.endogenous import PERSON, control_text, influence_text, priced, zoned

    def row(title, surveys, simulate, text, truth, data=""):
        found, lost = [], 0
        for seed in range(surveys):
            frame = simulate(seed)
            plain, model = kit.fit(frame, kit.model_text(data)), kit.fit(frame, text(data))
            lost += not model.fit.converged
            pairs = (plain, "b_cost"), (model, "b_cost"), (model, truth[0])
            found += [[(kit.values(m)[name], kit.errors(m)[name]) for m, name in pairs]] * model.fit.converged
        (values, errors), true = np.transpose(found), np.array([-0.6, -0.6, truth[1]])[:, None]
        covered = (np.abs(values - true) < 1.96 * errors).mean(axis=1)
        cells = [f"{mean:.2f}, {share:.0%}" for mean, share in zip(values.mean(axis=1), covered, strict=True)]
        return [title, str(surveys), *cells[:2], f"{truth[1]:g}", cells[2], str(lost)]

    def influence(title, strength=1.5, data="", **more):
        def simulate(seed):
            return zoned(seed=seed, strength=strength, **more)

        return row(title, 400, simulate, influence_text, ("b_influence", strength), data)

    def control(title, pull=0.8, data="", **more):
        def text(data):
            return control_text(data).replace("resamples = 40", "")

        return row(title, 100, lambda seed: priced(seed=seed, pull=pull, **more), text, ("b_residual_a", pull), data)

    def rows():
        yield influence("Influence, 100 zones of 20", zones=100)
        yield influence("the same, with a shock to each zone", zones=100, shock=0.4)
        yield influence("the same, with no influence", 0, zones=100)
        yield influence("the same, with several equilibria", 3, zones=100)
        yield influence("Influence, 15 zones of 100", zones=15, size=100)
        yield influence("Influence, 300 couples, 3 choices each", data=PERSON, zones=300, size=2, tasks=3)
        yield control("Control, 1,500 people")
        yield control("the same, with no endogeneity", 0)
        yield control("the same, with F near 10", instrument=0.1)
        yield control("Control, 400 people, 4 choices each", data=PERSON, people=400, tasks=4)

    header = [
        "Design",
        "Surveys",
        "Plain `b_cost`",
        "Corrected `b_cost`",
        "True added coefficient",
        "Its estimate",
        "Failed",
    ]
    print_table("Mean estimate, and coverage of 95% intervals", header, rows())


def samples(surveys=200):
    import numpy as np

    from core.analyses import BY_NAME
    from core.results import Progress
    from tests.core import kit
    from tests.core.endogenous import PERSON, influence_text, multiplier, sample_of, zoned

    def figures_of(frame, text, truths):
        """Each estimate, and whether its interval holds the truth."""
        study = kit.estimated(kit.study_of(frame, text))
        if not (model := study.results["m"].model).fit.converged:
            return []
        values, errors = kit.values(model), kit.errors(model)
        found = [(values[name], abs(values[name] - true) < 1.96 * errors[name]) for name, true in truths[:2]]
        rows = BY_NAME["influence"].run(study, "m", None, Progress()).tables["multipliers"].rows
        _, _, value, low, high = next(each for each in rows if each[0] == "a")
        return [[*found, (value / truths[2], low < truths[2] and not truths[2] > high)]]

    def row(title, zones, size, people, strength=1.5, data="", pick=None, said=True, modes=kit.MODES, **more):
        found, naive, multipliers = [], [], []
        for seed in range(surveys):
            everyone = zoned(zones, size, strength=strength, seed=seed, modes=modes, **more)
            random = np.random.default_rng([seed, 1])
            frame = sample_of(everyone, people if np.isscalar(people) else random.integers(*people, zones))
            frame = pick(frame, random) if pick else frame
            multipliers += [multiplier(everyone, strength, modes)] if seed < 10 else []  # they barely differ
            truths = ("b_influence", strength), ("b_cost", -0.6), np.mean(multipliers)
            text = influence_text(data, surveyed=len(frame) / len(everyone) if said else "auto", modes=modes)
            found += figures_of(frame, text, truths)
            naive.append(kit.values(kit.fit(frame, influence_text(data, modes=modes)))["b_influence"])
        values, covered = np.transpose(found)
        cells = [f"{a:.2f}, {b:.0%}" for a, b in zip(np.median(values, axis=1), covered.mean(axis=1), strict=True)]
        return [title, f"{np.median(naive):.2f}", *cells, str(surveys - len(found))]

    def by_access(frame, random):
        """Those who have the third alternative are a third as likely to be asked."""
        return frame[random.random(len(frame)) < 1 / (1 + 2 * frame.av_c)].assign(w=lambda each: 1 + 2 * each.av_c)

    def rows():
        yield row("20 of 100, in 100 zones", 100, 100, 20)
        yield row("the same, with a shock to each zone", 100, 100, 20, shock=0.4)
        yield row("the same, with no influence", 100, 100, 20, 0)
        yield row("the same, with an influence of 3", 100, 100, 20, 3)
        yield row("the same, with 6 alternatives", 100, 100, 20, modes=tuple("abcdef"))
        yield row("about the same, with survey weights", 100, 100, 40, data='weight = "w"', pick=by_access)
        yield row("5 of 25, in 400 zones", 400, 25, 5)
        yield row("5 of 200, in 400 zones", 400, 200, 5)
        yield row("the same, with costs as varied within zones as between", 400, 200, 5, within=1)
        yield row("5 of 100, in 200 zones, 4 choices each", 200, 100, 5, data=PERSON, tasks=4)
        yield row("20 of 25, in 100 zones", 100, 25, 20)
        yield row("1 to 50 of 200, in 100 zones", 100, 200, (1, 51))
        yield row("50 of 2,000, in 30 zones", 30, 2000, 50)
        yield row("Not said: 20 of 100, in 100 zones", 100, 100, 20, said=False)
        yield row("the same, with a shock to each zone", 100, 100, 20, said=False, shock=0.4)
        yield row("Not said: 5 of 200, in 400 zones", 400, 200, 5, said=False)
        yield row("Not said: all 20, in 100 zones", 100, 20, 20, said=False)
        yield row("Not said: all 20, in 30 zones", 30, 20, 20, said=False)

    header = ["Surveyed", "Taken as whole", "`b_influence`", "`b_cost`", "Multiplier over the true one", "Failed"]
    print_table("Median estimate, and coverage of 95% intervals", header, rows())


def timings():
    import tempfile
    from pathlib import Path

    from tests.core.endogenous import PERSON, control_text, influence_text, priced, zoned
    from tests.core.models.families import NEST, NORMAL

    def rows(folder):
        for name in ("neighbours", "fares"):
            yield [f"The example {name}", *timed(ROOT / "resources" / "examples" / f"{name}.toml")]
        data, many = f'file = "survey.csv"\n{PERSON}', tuple("abcdefghij")
        mixed = {"tables": "[model]\ndraws = 500", "b_time": NORMAL}
        for title, frame, text in (
            ("Influence, 200,000 choices", zoned(2000, 100), influence_text(data)),
            ("the same, as a sample", zoned(2000, 100), influence_text(data, surveyed=0.05)),
            (
                "Influence, 20,000 choices, 10 alternatives",
                zoned(400, 50, modes=many),
                influence_text(data, modes=many),
            ),
            ("Influence, nested, 20,000 choices", zoned(400, 50), influence_text(data, NEST, l="")),
            ("Influence, mixed, 1,000 people × 5", zoned(100, 10, 5), influence_text(data, **mixed)),
            ("Control, 100,000 choices", priced(100_000), control_text(data)),
            ("Control, mixed, 1,000 people × 5", priced(1000, 5), control_text(data, **mixed)),
        ):
            frame.to_csv(folder / "survey.csv", index=False)
            (folder / "model.toml").write_text(text.replace("resamples = 40", ""))
            yield [title, *timed(folder / "model.toml")]

    def timed(model):
        return figures(estimate(model, runs=2), "seconds", "wall")

    with tempfile.TemporaryDirectory() as folder:
        print_table("Seconds", ["Model", "Fit", "Whole command"], rows(Path(folder)))


if __name__ == "__main__":
    wanted = sys.argv[1:2] or ["coverage", "samples", "timings"]
    if "coverage" in wanted:
        coverage()
    if "samples" in wanted:
        samples()
    if "timings" in wanted:
        timings()
