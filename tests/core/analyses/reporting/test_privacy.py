import numpy as np
import pytest

from core.analyses.reporting.privacy import without_individuals
from core.data.choices import name_rows
from core.data.network.ids import named
from core.report.standard import standard
from core.results import Axis, Chart, Column, Dots, Finding, Line, Problem, Progress, Rug, Strands, Table
from core.spec import Setup
from tests.core import kit


def test_a_tiny_group_is_not_named():
    frame = kit.logit_survey(100).assign(job=lambda each: np.where(each.id == 7, "Mayor", "Other"))
    study = standard(kit.study_of(frame, kit.model_text('person = "id"\ntraits = ["job"]')), Progress())
    assert "Fairness by job" in repr(study.report) and "Mayor" not in repr(study.report)


@pytest.mark.parametrize(
    ("place", "left"),
    [
        (name_rows(np.array([1233])), "one row"),
        (name_rows(np.arange(700, 1900)), "1,200 rows"),
        (named("trip", np.array(["A 77"])), "one trip"),
        (named("trip", np.array(["A77", "B77"])), "2 trips"),
    ],
)
def test_messages_name_no_record_and_no_folder(place, left):
    setup = Setup().with_data(file="C:\\Users\\ann\\survey.csv")
    problem = Problem(f"It is blank in {place}.", f"Look at {setup.data.file}.")
    (cleaned,) = without_individuals(Finding("", "", problems=(problem,)), setup).problems
    assert cleaned.message == f"It is blank in {left}. Look at survey.csv."


def test_a_warning_loses_its_row_numbers_but_keeps_its_share():
    finding = Finding("", "It fails in 2 rows (7 and 12), and is new in 24 situations (1.0%).")
    assert without_individuals(finding, Setup()).summary == "It fails in 2 rows, and is new in 24 situations (1.0%)."


def test_what_shows_people_one_by_one_goes_and_the_rest_stays():
    def table(name, key, size):
        return Table(name, "", (Column(key, ""),), ((1,),) * size)

    line, general = Line((0, 1), (0, 1)), table("shares", "alternative", 500)
    marks = (line, Rug((0.5,))), (line, Dots((0,), (0,))), (Strands((0,), ((0,),)),)
    personal = table("profiles", "trait", 3), table("values", "row", 1), table("tastes", "who", 30)
    finding = Finding("", "", (*(Chart("", Axis(), Axis(), each) for each in marks), *personal, general))
    left = without_individuals(finding, Setup().with_data(person="who")).parts
    assert left == (Chart("", Axis(), Axis(), (line,)), general)
