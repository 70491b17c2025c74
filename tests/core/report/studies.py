"""Small studies with reports, and a press that draws nothing."""

from dataclasses import replace
from functools import cache

from core.analyses import BY_NAME
from core.report.items import added, item_of
from core.report.press import Drawing
from core.report.standard import standard
from core.results import Progress
from core.spec.file import parse_spec
from core.spec.forecast import Change, Scenario
from core.study.report import Item, Report
from tests.core import kit

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63f8ffff3f0005fe02fe0def46b80000000049454e44ae426082"
)


class BlankPress:
    def draw(self, chart, look, kinds, progress, alone=False):
        files = {"png": PNG, "svg": b'<svg xmlns="http://www.w3.org/2000/svg"/>', "pdf": b"%PDF"}
        return Drawing(6.5, 3, {kind: files[kind] for kind in kinds})

    def pdf(self, blocks, report, progress):
        return b"%PDF"


@cache
def fitted():
    return kit.fitted(kit.logit_survey(150), kit.model_text('person = "id"\ntraits = ["female"]'))


@cache
def usual():
    return standard(fitted(), Progress())


@cache
def several():
    """The standard report of two models, and of a third that can't be estimated."""
    short = parse_spec(kit.model_text(term="b_time * time", b_cost=None)).model
    broken = short.but(utilities={"*": "b_time * nowhere"})
    study = replace(fitted(), models={"full": fitted().models["m"], "short": short, "broken": broken}, results={})
    return standard(study, Progress())


def found(study, analysis):
    return next(item.finding for item in study.report.items if item.analysis == analysis)


def adding(study, analysis, *models, **options):
    analysis = BY_NAME[analysis]
    settings = analysis.parse(options)
    finding = analysis.run(study, next(iter(models), ""), settings, Progress())
    return replace(study, report=added(study.report, item_of(study, analysis, settings, models, finding)))


def showing(*findings, **settings):
    """A study whose report is these findings, as if they were its estimates."""
    items = (item_of(fitted(), BY_NAME["estimates"], None, ("m",), each) for each in findings)
    return replace(fitted(), report=Report(items=tuple(items), **settings))


def with_items(study, *items: Item):
    return replace(study, report=replace(study.report, items=items))


def with_fare(study, factor, name="Fare"):
    scenario = Scenario(changes=(Change(action="scale", attribute="cost", alternatives="b", value=factor),))
    return study.with_setup(study.setup.but(forecast=study.setup.forecast.with_scenario(name, scenario)))
