import datetime
import decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter

from core.data.files import Unclear, limits, read_survey
from core.data.files.preview import preview
from core.results import InputError
from core.spec import Reading

TABLE = {"id": ["007", "012", "120"], "mode": [1, 2, 1], "time": [1.234, 30, None], "area": ["a", "b", "a"]}
ROWS = [list(TABLE), *map(list, zip(*TABLE.values(), strict=True))]


@pytest.fixture
def workbook(tmp_path):
    def workbook(sheets, corner=(0, 0)):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for at, cells in enumerate(rows):
                    sheet.write_row(corner[0] + at, corner[1], cells)
        return tmp_path / "book.xlsx"

    return workbook


def test_every_format_gives_the_same_survey(tmp_path, workbook, plain):
    frame = pd.DataFrame(TABLE)
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.set_axis([5, 3, 9]).to_parquet(tmp_path / "a.parquet")
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    pyreadstat.write_dta(frame, tmp_path / "a.dta")
    surveys = [read_survey(path) for path in (*tmp_path.glob("a.*"), workbook({"Trips": ROWS}))]
    assert [plain(survey) for survey in surveys] == [TABLE] * 5
    assert len({survey.digest for survey in surveys}) == 1


def test_a_table_anywhere_on_its_sheet(workbook, plain):
    path = workbook({"Trips": [["Survey 2024"], [], *ROWS, [], ["Total", 4, 31.234]]}, corner=(2, 1))
    assert plain(read_survey(path)) == TABLE
    assert plain(read_survey(path, Reading(header_row=5))) == TABLE  # as Excel numbers the rows


def test_notes_beside_the_data_are_passed_over(workbook, plain):
    sheets = {
        "Read me": [["Made in", 2024], ["id", "the person"], ["mode", "how"]],
        "Trips": ROWS,
        "Spare": [],
    }
    assert plain(read_survey(workbook(sheets))) == TABLE


def test_several_tables_are_put_to_the_user(workbook, plain):
    path = workbook({"Trips": ROWS, "Homes": [["home", "cars"], [1, 0], [2, 2]]})
    with pytest.raises(Unclear, match=r'Trips and Homes. Choose a sheet. In a model file: read.sheet = "Trips".$'):
        read_survey(path)
    with pytest.raises(Unclear, match="Did you mean Homes"):
        read_survey(path, Reading(sheet="home"))
    assert plain(read_survey(path, Reading(sheet="Homes"))) == {"home": [1, 2], "cars": [0, 2]}
    unsettled = preview(path, Reading())
    assert unsettled.sheets == ["Trips", "Homes"]
    assert unsettled.problems[0].remedy == "Choose a sheet."
    assert preview(path, Reading(sheet="Homes")).rows == (("1", "0"), ("2", "2"))


def test_true_numbers_beside_typed_ones(workbook, plain):
    rows = [
        ["x", "flag", "day"],
        [1.234, True, datetime.date(2024, 1, 31)],
        ["2,5", False, None],
        [0.5, "yes", None],
    ]
    expected = {"x": [1.234, 2.5, 0.5], "flag": [1, 0, 1], "day": ["2024-01-31", None, None]}
    assert plain(read_survey(workbook({"S": rows}))) == expected
    with pytest.raises(Unclear, match="1,234 in column x, row 3"):
        read_survey(workbook({"S": [["x", "y"], [2.5, 1], ["1,234", 2]]}))


def test_a_stray_cell_far_away_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "x")
        sheet.write(1_000_000, 16_000, 1)
    with pytest.raises(InputError, match="spans over 100 million cells"):
        read_survey(tmp_path / "far.xlsx")


def test_unpacked_size_is_limited(workbook, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to"):
        read_survey(workbook({"Trips": ROWS}))


def test_parquet_types(tmp_path, plain):
    columns = {
        "long": [2**60, 2**60 + 1],
        "low": [-(2**63), 1],
        "flag": [True, None],
        "price": [decimal.Decimal("1.234"), decimal.Decimal("2.000")],
        "mode": pa.array(["Car ", "bus"]).dictionary_encode(),
        "when": [datetime.datetime(2024, 1, 31, 8, 30), None],
        "legs": [[1, 2], None],
        "nothing": [None, None],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert plain(read_survey(tmp_path / "a.parquet")) == {
        "long": [str(2**60), str(2**60 + 1)],
        "low": [str(-(2**63)), "1"],
        "flag": [1, None],
        "price": [1.234, 2],
        "mode": ["Car", "bus"],
        "when": ["2024-01-31 08:30:00", None],
        "legs": ["[1, 2]", None],
        "nothing": [None, None],
    }


@pytest.mark.parametrize(("name", "write"), [("a.sav", pyreadstat.write_sav), ("a.dta", pyreadstat.write_dta)])
def test_labels(tmp_path, name, write):
    labels = {
        "column_labels": {"mode": "Main mode"},
        "variable_value_labels": {"mode": {1: "Car", 2: "Vélo"}},
    }
    write(pd.DataFrame(TABLE), tmp_path / name, **labels)
    survey = read_survey(tmp_path / name)
    assert survey.column_labels == {"mode": "Main mode"}
    assert survey.value_labels == {"mode": {1: "Car", 2: "Vélo"}}


def test_missing_values_declared_in_spss_are_blank(tmp_path, plain):
    pyreadstat.write_sav(
        pd.DataFrame({"id": [1, 2], "age": [40, 999]}), tmp_path / "a.sav", missing_ranges={"age": [999]}
    )
    assert plain(read_survey(tmp_path / "a.sav"))["age"] == [40, None]


def test_a_wrong_encoding_for_spss_is_named(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"a": [1], "b": [2]}), tmp_path / "a.sav")
    with pytest.raises(Unclear, match="can't be read as utf-16 text"):
        read_survey(tmp_path / "a.sav", Reading(encoding="utf-16"))


def test_files_cut_short_are_refused(tmp_path, workbook):
    frame = pd.DataFrame(TABLE)
    frame.to_parquet(tmp_path / "a.parquet")
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    pyreadstat.write_dta(frame, tmp_path / "a.dta")
    for path in (*tmp_path.glob("a.*"), workbook({"Trips": ROWS})):
        path.write_bytes(path.read_bytes()[:200])
        with pytest.raises(InputError, match="can't be read as"):
            read_survey(path)
