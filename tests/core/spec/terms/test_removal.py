import pytest

from core.spec import Alternative, LatentClass, Model, Parameter, Setup
from core.spec.terms.removal import with_lost_attributes_written_out, without_columns, without_lost_attributes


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


def test_a_lost_attribute_can_be_written_out():
    waits = {"bus": {"wait": "bus wait", "time": "t1"}, "rail": {"wait": "headway / 2", "time": "t2"}}
    before, after = (
        Setup(alternatives={key: Alternative(attributes={n: each[n] for n in kept}) for key, each in waits.items()})
        for kept in (("wait", "time"), ("time",))
    )
    model, columns = Model(utilities={"bus": "a * time + b * wait", "*": "b * wait"}), ("bus wait", "headway")
    found = with_lost_attributes_written_out(model, before, after, columns)
    assert (found.utility("bus"), found.utility("rail")) == ("a * time + b * `bus wait`", "b * (headway / 2)")
    assert with_lost_attributes_written_out(model, before, before, columns) is model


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
