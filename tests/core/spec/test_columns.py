from core.data.files import load_survey
from core.spec.columns import expected_columns
from core.spec.file import parse_spec

MODEL = """
[data]
choice = "Chosen mode"
person = "id"
keep = "age > 17"
joins = [{ file = "FOLDER/homes.csv", on = { home = "hh" } }]
[variables]
fare = "fare / 100"
hours = "minutes / 60"
[columns.income]
missing = [-99]
[alternatives."*"]
attributes = { time = "hours" }
utility = "b * time + c * fare * cars"
[parameters]
b = { distribution = "normal", shift = "c * licence" }
c = {}
"""


def columns(tmp_path, header):
    spec = parse_spec(MODEL.replace("FOLDER", tmp_path.as_posix()))
    (tmp_path / "homes.csv").write_text("HH,Cars\n1,2\n")
    (tmp_path / "trips.csv").write_text(f"{header}\n" + ",".join("1" for _ in header.split(",")))
    data = spec.setup.data.but(file=str(tmp_path / "trips.csv"))
    return ",".join(load_survey(data, names=expected_columns(spec)).columns)


def test_headers_take_the_letter_case_of_the_model_file(tmp_path):
    clean = "Chosen mode,id,age,home,fare,minutes,income,licence"
    assert columns(tmp_path, clean.upper()) == columns(tmp_path, clean) == f"{clean},cars"


def test_what_the_model_file_defines_is_not_looked_for(tmp_path):
    assert columns(tmp_path, "home,B,TIME,Hours") == "home,B,TIME,Hours,cars"


def test_two_headers_that_differ_only_in_case_stay_as_they_are(tmp_path):
    assert columns(tmp_path, "home,AGE,Age,ID,id") == "home,AGE,Age,ID,id,cars"
