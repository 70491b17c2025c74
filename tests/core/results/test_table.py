from core.results import Column


def test_a_count_that_rounds_to_nothing_has_no_sign():
    assert [Column("change", "Change", "count").text(each) for each in (-0.2, -1234.0)] == ["0", "-1,234"]
