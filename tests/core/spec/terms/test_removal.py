import pytest

from core.spec import Alternative, LatentClass, Model, Parameter, Setup
from core.spec.terms.removal import without_columns, without_lost_attributes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a + b * log(x) / 100", "a"),
        ("a - b * y / x", "a"),
        ("a * (y + b * x)", "a * y"),
        ("b * (x + y) / 60", "b * y / 60"),
        ("b * x", "0"),
        ("a  +  b*y", "a  +  b*y"),
    ],
)
def test_terms_go_and_the_rest_stays(before, after):
    model = without_columns(Model(utilities={"car": before}, parameters={"a": Parameter(), "b": Parameter()}), {"x"})
    assert model.utilities == {"car": after}
    assert set(model.parameters) == set(after) & {"a", "b"}


def test_shifts_and_memberships_lose_their_traits():
    parameters = {"b": Parameter(distribution="normal", shift="s * x"), **dict.fromkeys("sdg", Parameter())}
    model = Model(utilities={"*": "b * y"}, parameters=parameters, classes={"a": LatentClass(membership="d + g * x")})
    model = without_columns(model, {"x"})
    assert model.parameters == {"b": Parameter(distribution="normal"), "d": Parameter()}
    assert model.classes["a"].membership == "d"


def test_only_the_alternative_that_loses_an_attribute_leaves_the_common_utility():
    def setup(*owners):
        return Setup(alternatives={n: Alternative(attributes={"time": f"t{n}"} if n in owners else {}) for n in "12"})

    model = Model(utilities={"*": "a * y + b * time"}, parameters={"a": Parameter(), "b": Parameter()})
    assert without_lost_attributes(model, setup("1", "2"), setup("1"), {"y"}).utilities == {
        **model.utilities,
        "2": "a * y",
    }
    assert without_lost_attributes(model, setup("1", "2"), setup(), {"y"}).utilities == {"*": "a * y"}
