import pytest

from core.data.files import load_survey
from core.data.files.joining import joined, likely_keys, match
from core.results import InputError
from core.spec import Data, Join, Reading

TRIPS = "home,person,origin,dest\n7,1,A,B\n7,2,B,A\n12,1,A,B\n"


@pytest.fixture
def tables(imported):
    return lambda other, trips=TRIPS: (imported(trips).survey, imported(other, name="other.csv").survey)


@pytest.fixture
def join(tables, plain):
    def join(other, trips=TRIPS, on=None, **options):
        return plain(joined(*tables(other, trips), Join(file="", on=on or {"home": "hh"}, **options)))

    return join


def test_a_number_matches_its_padded_id(join):
    table = join("hh,cars,area\n012,2,town\n007,0,farm\n099,1,city\n")
    assert table["cars"] == [0, 0, 2]
    assert table["area"] == ["farm", "farm", "town"]
    assert list(table) == ["home", "person", "origin", "dest", "cars", "area"]


def test_two_keys(join):
    people = "hh,no,age\n7,2,9\n12,1,70\n7,1,40\n"
    assert join(people, on={"home": "hh", "person": "no"})["age"] == [40, 9, 70]
    assert join("o,d,time\nb,a,20\na,b,10\na,a,0\n", on={"origin": "o", "dest": "d"})["time"] == [10, 20, 10]


def test_keys_that_a_table_tells_apart_stay_apart(join):
    assert join("hh,x\n07,1\n7,2\n12,3\n")["x"] == [2, 2, 3]
    ids = "12345678901234567", "12345678901234568"
    assert join(f"hh,x\n{ids[1]},2\n{ids[0]},1\n", f"home,y\n{ids[0]},0\n{ids[1]},0\n")["x"] == [1, 2]


def test_unmatched_rows_stop_the_join_or_get_blanks(join):
    with pytest.raises(InputError, match=r"other.csv has no match for 2 rows of 3: home 7"):
        join("hh,cars,area\n12,2,town\n")
    table = join("hh,cars,area\n12,2,town\n", unmatched="blank")
    assert (table["cars"], table["area"]) == ([None, None, 2], [None, None, "town"])


def test_a_blank_key_matches_nothing(join):
    assert join("hh,cars\n,5\n1,2\n", "home,x\n,1\n1,1\n", unmatched="blank")["cars"] == [None, 2]


def test_no_match_at_all_always_stops(join):
    with pytest.raises(InputError, match="the keys are the right columns"):
        join("hh,cars\n1,2\n", unmatched="blank")


def test_a_repeated_key_never_multiplies_rows(join, tables):
    with pytest.raises(InputError, match="different rows for the same key: hh 7"):
        join("hh,cars\n7,1\n7,2\n12,0\n")
    repeats = "hh,cars\n7,1\n7,1\n12,0\n"
    assert join(repeats)["cars"] == [1, 1, 0]
    assert "1 exact repeat" in match(*tables(repeats), Join(file="", on={"home": "hh"})).notes[0]


def test_a_name_in_both_tables(join):
    with pytest.raises(InputError, match=r"Both tables have person, with different values. Give .* a prefix"):
        join("hh,person\n7,2\n12,1\n")
    assert join("hh,person\n7,2\n12,1\n", prefix="hh_")["hh_person"] == [2, 2, 1]
    assert join("hh,size,cars\n1,3,0\n", "home,size\n1,3\n") == {"home": [1], "size": [3], "cars": [0]}


def test_a_mistyped_key(join):
    with pytest.raises(InputError, match=r"has no column hme to join on. Did you mean home"):
        join("hh,cars\n7,1\n", on={"hme": "hh"})


def test_likely_keys(tables):
    assert likely_keys(*tables("HOME,cars\n7,1\n12,2\n")) == {"home": "HOME"}
    assert likely_keys(*tables("home,person,age\n7,1,1\n7,2,2\n")) == {"home": "home", "person": "person"}
    skims = "origin,destination,time\nA,A,1\nA,B,2\n"
    assert likely_keys(*tables(skims)) == {"origin": "origin", "dest": "destination"}


def test_joins_are_made_in_order_each_with_its_reading(tmp_path, plain):
    for name, text in {"t": TRIPS, "h": "hh;zone\n7;1\n12;2\n", "z": "zone;jobs\n1;1.200\n2;950\n"}.items():
        (tmp_path / name).write_text(text)
    joins = (
        Join(file=str(tmp_path / "h"), on={"home": "hh"}),
        Join(file=str(tmp_path / "z"), on={"zone": "zone"}, read=Reading(decimal=",")),
    )
    assert plain(load_survey(Data(file=str(tmp_path / "t"), joins=joins)))["jobs"] == [1200, 1200, 950]
