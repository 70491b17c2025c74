import pytest

from core.data.files import Unclear, delimited, import_table, limits, read_survey, splitting
from core.results import Cancelled, InputError, Progress

CLEAN = "id,mode,time,cost\n1,car,12.5,1200\n2,bus,30,2.25\n3,car,8,0\n"
TABLE = {"id": [1, 2, 3], "mode": ["car", "bus", "car"], "time": [12.5, 30, 8], "cost": [1200, 2.25, 0]}
HEAD, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": " id mode  time  cost\n  1 car   12.5  1200\n  2 bus     30  2.25\n  3 car      8     0 \n",
    "decimal commas": GERMAN,
    "points for thousands": GERMAN.replace("1200", "1.200"),
    "commas for thousands": CLEAN.replace("1200", '"1,200"'),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "spaces round values": CLEAN.replace(",", " , "),
    "spaces round quotes": CLEAN.replace(",car,", ', "car" ,'),
    "non-breaking spaces": CLEAN.replace("bus", "bus\xa0").replace("1200", "1\xa0200"),
    "titles": "Travel survey, 2024\nExported:,today\n\n" + CLEAN,
    "padded titles": "Travel survey;;;\n;;;\n" + GERMAN,
    "separator line": "sep=;\n" + GERMAN,
    "comments": '# made by a 12" laptop\n' + CLEAN,
    "units row": f"{HEAD}\n,,min,EUR\n{BODY}",
    "dashes for units": f"{HEAD}\n-,-,-,-\n{BODY}",
    "ruled header": f"{HEAD}\n---,---,---,---\n{BODY}",
    "empty rows": CLEAN.replace("\n2", "\n\n  \n,,,\n2") + ",,,\n\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "a separator after each row": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "header repeated": CLEAN.replace("\n3", f"\n{HEAD}\n3"),
    "footer": CLEAN + "Total,,50.5,1202.25\n\nSource: the ministry\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(read, form):
    assert read(FORMS[form]) == TABLE


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-8", "vélo"),
        ("utf-8-sig", "自転車"),
        ("utf-16", "vélo"),
        ("utf-16-le", "bus"),
        ("utf-16-be", "bus"),
        ("cp1252", "vélo à 3 €"),
        ("cp1252", "Fußgänger"),
        ("shift_jis", "自転車"),
        ("shift_jis", "バス"),
        ("gbk", "自行车"),
        ("cp949", "지하철"),
    ],
)
def test_encodings(read, encoding, label):
    assert read(CLEAN.replace("bus", label), encoding) == {**TABLE, "mode": ["car", label, "car"]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_be_far_down(read, encoding):
    assert read(CLEAN + BODY * 10_000 + "4,vélo,1,1\n", encoding)["mode"][-1] == "vélo"


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16", "utf-16-le"])
def test_a_few_japanese_labels_among_many_numbers(read, encoding):
    assert read(HEAD + "\n" + BODY.replace("bus", "電車") * 3000, encoding)["mode"][-2] == "電車"


def test_a_japanese_survey_as_excel_saves_it(read):
    table = read("個人,交通手段,時間,費用\n" + BODY.replace("bus", "電車").replace("car", "自転車") * 3000, "cp932")
    assert table["交通手段"][-2:] == ["電車", "自転車"]


def test_an_encoding_that_is_only_a_guess_is_told_with_its_remedy(imported):
    text = CLEAN.replace("bus", "Łódź")
    assert "If letters look wrong, choose another encoding" in imported(text, "cp1250").notes[0]
    assert imported(text, "cp1250", encoding="cp1250").notes == imported(text).notes == ()


@pytest.mark.parametrize(
    ("names", "encoding"), [("durée,coût", "cp1252"), ("temp_°C,±", "cp1252"), ("時間,費用", "cp932")]
)
def test_only_the_names_may_show_the_encoding(read, names, encoding):
    rows = "".join(f"{n},{n / 7},3\n" for n in range(3000))
    assert list(read(f"id,{names}\n{rows}", encoding)) == ["id", *names.split(",")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_be_beyond_what_is_examined(read, monkeypatch, encoding):
    monkeypatch.setattr(delimited, "_EXAMINED", len(HEAD))
    assert read(CLEAN + "4,vélo,1,1\n", encoding)["mode"][-1] == "vélo"


@pytest.mark.parametrize("label", ["Fare (£)", "£10-20k", "¥300 pass", "½ hour", "Don’t know"])
def test_a_western_file_may_have_one_sign_and_no_accent(read, label):
    """Most of these bytes are letters in Shift-JIS too."""
    assert read(HEAD + "\n" + BODY.replace("bus", label) * 100, "cp1252")["mode"][-2] == label


def test_the_reading_overrules_what_is_worked_out(read):
    text = "a:b\n1,5:Москва\n"
    assert read(text, "cp1251", encoding="cp1251", separator=":", decimal=",") == {
        "a": [1.5],
        "b": ["Москва"],
    }
    assert read("a,b,c\nx,y,z\n1,2,3\n", header_row=2) == {"x": [1], "y": [2], "z": [3]}


@pytest.mark.parametrize("encoding", ["utf-8", "no-such-encoding", "hex"])
def test_a_wrong_encoding_is_named(imported, encoding):
    with pytest.raises(Unclear, match=f"is not {encoding} text"):
        imported(CLEAN.replace("bus", "vélo"), "cp1252", encoding=encoding)


def test_what_was_left_out_is_told(imported):
    result = imported("Title\n" + FORMS["footer"])
    assert result.notes == (
        "Left out 1 row above the column names.",
        "Left out lines 6 and 8: a total or a note below the table.",
    )
    assert (result.reading.header_row, result.reading.separator) == (2, ",")


def test_a_units_row_becomes_labels(imported):
    assert imported(FORMS["units row"]).survey.column_labels == {"time": "time (min)", "cost": "cost (EUR)"}


def test_a_first_or_last_row_of_blanks_is_data(read):
    table = read(f"{HEAD}\nNA,walk,NA,NA\n{BODY}4,,,\n")
    assert table["id"] == [None, 1, 2, 3, 4]


def test_a_last_row_with_a_text_id_is_data(read):
    assert read("id,a,b,c\nP1,1,2,3\nP2,4,5,6\nP3,7,,\n")["a"] == [1, 4, 7]


def test_headings_over_groups_tell_names_apart(read):
    table = read(",Car,,Bus,\nid,time,cost,time,cost\n1,2,3,4,5\n")
    assert list(table) == ["id", "Car time", "Car cost", "Bus time", "Bus cost"]


@pytest.mark.parametrize(
    "header",
    [
        "id,Car,,Bus,,choice\n,time,fuel,time,fare,\n",
        "id,Car,,Bus,,choice\n,time,fuel,time,fare\n",
        ",Car,,Bus,,\nid,time,fuel,time,fare,choice\n",
    ],
)
def test_merged_headings(imported, header):
    survey = imported(header + "1,2,3,4,5,car\n2,3,4,5,6,bus\n").survey
    assert survey.columns == ("id", "Car time", "fuel", "Bus time", "fare", "choice")
    assert survey.column_labels == {"fuel": "Car fuel", "fare": "Bus fare"}


def test_a_row_of_units_beside_one_nameless_column_is_no_row_of_names(read):
    assert list(read(",id,time_car,time_bus\nno,-,min,min\n0,1,20,30\n1,2,25,35\n"))[1:] == [
        "id",
        "time_car",
        "time_bus",
    ]


def test_rows_of_questions_over_columns_that_are_mostly_text(read):
    top = "Status,Q1,Q2,Q3,Q4\nType,Your sex,Your mode,Your age,Your fare\n{s},{QID1},{QID2},{QID3},{QID4}\n"
    assert read(top + "IP,Male,Bus,30,2\nIP,Female,Car,41,3\nIP,Male,Car,52,4\n")["Q3"] == [30, 41, 52]


def test_empty_and_repeated_names(read):
    assert list(read(",a,a,a_2,b\n1,2,3,4,\n")) == ["column_1", "a", "a_3", "a_2", "b"]


def test_row_names_as_r_writes_them(read):
    assert read('"a" "b"\n"1" 5 "x y"\n"2" 6 "z"\n') == {"column_1": [1, 2], "a": [5, 6], "b": ["x y", "z"]}


def test_one_column(read):
    assert read("mode\ncar\nbus\n") == {"mode": ["car", "bus"]}


def test_a_table_of_words(read):
    assert read("zone,area\nCentre,urban\nHills,rural\n") == {
        "zone": ["Centre", "Hills"],
        "area": ["urban", "rural"],
    }


def test_a_file_without_names_is_put_to_the_user(read):
    with pytest.raises(Unclear, match=r"Row 1 .* where the column names should be"):
        read(BODY)
    assert read(BODY, header_row=0)["column_3"] == TABLE["time"]


@pytest.mark.parametrize("note", ["Flat 2,12,High St,Leeds,\nLS1", "routes 1,2,3,4\nand 5", 'slow, "very" slow'])
def test_a_quoted_comment_is_kept_whatever_it_holds(read, note):
    quoted = note.replace('"', '""')
    assert read(f'id,time,note\n1,5,ok\n2,6,"{quoted}"\n3,7,ok\n')["note"] == ["ok", note.replace("\n", " "), "ok"]


@pytest.mark.parametrize("note", ['bike, 26" wheels', 'bike, 26"', "bike\n"])
def test_a_short_line_may_end_in_any_quoted_comment(read, note):
    quoted = note.replace('"', '""')
    table = read(f'id,note,cost\n1,ok,5\n2,"{quoted}"\n3,ok,7\n4,"{quoted}"')
    assert (table["note"], table["cost"]) == (["ok", note.strip()] * 2, [5, None, 7, None])


def test_spare_empty_cells_far_down_do_no_harm(read, monkeypatch):
    monkeypatch.setattr(splitting, "_BATCH_BYTES", 1024)
    table = read(CLEAN + BODY * 99 + "4,car,1,2,,,,\n" + BODY * 50 + "," * 30 + "\n" + BODY)
    assert table["id"] == [1, 2, 3] * 100 + [4] + [1, 2, 3] * 51
    with pytest.raises(Unclear, match="Line 453 of survey"):
        read(CLEAN + BODY * 99 + "4,car,1,2,,,,\n" + BODY * 50 + "5,car" + ",1" * 30 + "\n")


def test_a_short_line_is_kept_and_told(imported, plain):
    result = imported(CLEAN.replace(",2.25", ""))
    assert plain(result.survey)["cost"] == [1200, None, 0]
    assert "line 3" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("2.25", "2,25"), "Line 3 of survey.csv has 5 values for 4 columns"),
        (FORMS["spaces"].replace(" 30", ""), "Line 3 of survey.csv has 3 values for 4 columns"),
        (CLEAN.replace("2.25", '"2.25'), "Line 3 of survey.csv has a quotation mark"),
        (CLEAN.replace("1200", '"1200').replace(",0", ',"0'), "Line 2 of survey.csv has a quotation mark"),
        (CLEAN + BODY * 99 + "4,car,1,2,3,4,5\n", "Line 302 of survey.csv has 7 values for 4 columns"),
        (CLEAN.replace(",car", ',"car').replace(",bus", ',"bus'), "Line 2 of survey.csv has a quotation mark"),
        (CLEAN + '4,"car,1,2', "Line 5 of survey.csv has a quotation mark"),
        (CLEAN + '4,"car,1,2\n' + BODY * 200_000, "Line 5 of survey.csv has a quotation mark"),
        (CLEAN + '4,"car,1,"2"\n' + BODY, "Line 5 of survey.csv has a quotation mark"),
        (CLEAN.replace("1200", '"1200') + 'From "the survey"\n', "Line 2 of survey.csv has a quotation mark"),
        (CLEAN + '4,"car,1,"2,5"\n' + BODY, "Line 5 of survey.csv has a quotation mark"),
        (CLEAN.replace(",car", ',"').replace(",bus", ',"'), "Line 2 of survey.csv has a quotation mark"),
        (CLEAN.replace("cost", '"cost') + BODY * 99, "Line 1 of survey.csv has a quotation mark"),
        (CLEAN.replace("cost", '"cost') + '4,"car",1,2\n' + BODY, "Line 1 of survey.csv has a quotation mark"),
        ("".join(f'"{line}"\n' for line in CLEAN.splitlines()), "each row in a single cell"),
        ("", "is empty"),
        (HEAD, "has no rows of data"),
    ],
    ids=lambda text: text[:40],
)
def test_what_would_lose_or_shift_values_is_refused(imported, text, message):
    with pytest.raises(Unclear, match=message):
        imported(text)


def test_quoted_cells_may_span_lines_and_blocks(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 64)
    monkeypatch.setattr(splitting, "_BATCH_BYTES", 256)
    rows = "".join(f'{n},"by bus,\nthen ""walk"""\n' for n in range(300))
    assert read("id,note\n" + rows) == {"id": list(range(300)), "note": ['by bus, then "walk"'] * 300}
    with pytest.raises(Unclear, match="Line 602 "):
        read("id,note\n" + rows + "1,2,3\n")


def test_a_comment_may_have_more_commas_than_a_row(read):
    assert read('id,x,note\n1,2,"bus 5, tram, 12 min,\nthen, at last, walk"\n3,4,\n')["x"] == [2, 4]


def test_reading_can_be_cancelled(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        import_table(tmp_path / "a.csv", progress=progress)


def test_what_is_no_table(tmp_path):
    (tmp_path / "photo.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    for name, message in (
        ("photo.csv", "not a table"),
        ("gone.csv", "There is no file"),
        ("", "There is no file"),
    ):
        with pytest.raises(InputError, match=message):
            read_survey(tmp_path / name)


def test_limits(imported, monkeypatch):
    with pytest.raises(InputError, match="has 20,001 columns, and the limit is 20,000"):
        imported(",".join(f"c{n}" for n in range(20_001)) + "\n" + "1," * 20_000 + "1\n")
    monkeypatch.setattr(limits, "_BYTES_PER_CELL", 10**13)
    with pytest.raises(InputError, match="GB of memory"):
        imported(CLEAN)
    monkeypatch.setattr(limits, "MOST_FILE_BYTES", 10)
    with pytest.raises(InputError, match="and the limit is"):
        imported(CLEAN)
