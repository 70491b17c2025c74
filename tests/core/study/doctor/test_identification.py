"""Parameters that the data can't pin down."""

import numpy as np
import pytest

from core.results import Progress
from core.study.doctor import diagnose
from tests.core import kit
from tests.core.models.families import CLASSES, DRAWS, NEST, NORMAL
from tests.core.study.doctor.kit import only, repaired


@pytest.mark.parametrize("which", [0, 1])
def test_a_product_of_parameters_is_found_before_the_fit_and_either_repair_works(frame, which):
    text = kit.model_text(term="k * b_time * time + b_cost * cost", k="")
    (problem,) = diagnose(kit.study_of(frame, text), "m", Progress())
    assert "only the product counts" in problem.cause and "b_time and k can't be told apart" in problem.cause
    plain = kit.fit(frame, kit.model_text())
    assert repaired(frame, text, which).fit.log_likelihood == pytest.approx(plain.fit.log_likelihood)


@pytest.mark.parametrize("cost", ["boxcox(cost, k)", "cost * income ** k"])
def test_willingness_to_pay_space_passes_with_a_curved_cost(frame, cost):
    assert kit.fit(frame, kit.model_text(term=f"b_cost * ({cost} + b_time * time)", k="")).fit.converged


@pytest.mark.parametrize("unit", ["1", "1e6", "1e-6"])
def test_willingness_to_pay_space_passes_in_any_units(frame, unit):
    text = kit.model_text(term=f"b_cost * (cost + b_time * time * {unit})", b_cost="upper = 0")
    assert not diagnose(kit.study_of(frame, text), "m", Progress())


def test_a_constant_on_every_alternative(frame):
    text = kit.model_text(extra={"a": "+ asc_a"}, asc_a="")
    assert "The constants asc_b, asc_c and asc_a can't all be estimated" in only(kit.refusal(frame, text))
    assert repaired(frame, text).fit.log_likelihood == pytest.approx(
        kit.fit(frame, kit.model_text()).fit.log_likelihood
    )


def test_collinear_terms_are_named_as_a_whole_set(frame):
    text = kit.model_text(term="b_time * time + b_cost * cost + b_total * (time + cost)", b_total="")
    assert only(kit.refusal(frame, text)).startswith("b_time, b_cost and b_total can't be told apart")


def test_a_size_that_is_fixed_for_each_alternative_is_set_against_all_the_constants(frame):
    text = kit.model_text(extra={mode: f"+ g * log(size_{mode})" for mode in kit.MODES}, g="")
    (problem,) = diagnose(kit.study_of(frame.assign(size_a=20, size_b=50, size_c=300), text), "m", Progress())
    assert problem.cause.startswith("g can't be told apart from the constants")
    assert "all the constants" in problem.remedy and [each.label for each in problem.repairs] == ["Fix g at 0"]


def test_a_shared_trait_is_judged_by_what_is_available_not_by_its_form(frame):
    shared = dict.fromkeys("ab", "+ g * income")
    assert kit.fit(frame, kit.model_text(extra=shared, g="")).fit.converged
    never = frame[frame.choice != "c"].assign(av_c=0)
    assert "g can't be estimated" in only(kit.refusal(never, kit.model_text(extra=shared, g="", asc_c="fixed = 0")))


@pytest.mark.parametrize("kind", [{}, {"tables": NEST, "l": ""}, {"tables": DRAWS, "b_time": NORMAL}])
@pytest.mark.parametrize("people", [200, 20_000])
def test_nobody_without_a_licence_drives(kind, people):
    frame = kit.logit_survey(people)
    frame["licence"] = ((frame.choice == "b") | (frame.id % 9 > 0)) * 1
    message = only(kit.refusal(frame, kit.model_text(extra={"b": "+ g * licence"}, g="", **kind)))
    assert f"In {(frame.licence == 0).sum():,} rows" in message
    assert "b is never chosen, so asc_b and g would grow without limit" in message


def test_a_rare_group_that_always_makes_a_rare_choice():
    frame = kit.logit_survey(2000)
    frame["odd"] = frame.index.isin(frame[frame.choice == "c"].nlargest(2, "time_c").index) * 1
    assert "g would grow without limit" in only(kit.refusal(frame, kit.model_text(extra={"c": "+ g * odd"}, g="")))


def test_complete_separation(frame):
    frame = kit.with_choices(frame, kit.utilities(frame))
    assert "separation" in only(kit.refusal(frame, kit.model_text()))


def test_a_bound_settles_separation(frame):
    frame["licence"] = ((frame.choice == "b") | (frame.id % 9 > 0)) * 1
    model = kit.fit(frame, kit.model_text(extra={"b": "+ g * licence"}, g="upper = 5"))
    assert model.fit.converged and kit.values(model)["g"] == 5 and np.isnan(kit.errors(model)["g"])
    assert "g ended on its bound" in only(model.fit.problems)


def test_a_wide_bound_does_not_hide_separation(frame):
    frame["licence"] = ((frame.choice == "b") | (frame.id % 9 > 0)) * 1
    assert "separation" in only(kit.refusal(frame, kit.model_text(extra={"b": "+ g * licence"}, g="upper = 100")))


def test_an_alternative_with_a_constant_that_nobody_chose(frame):
    frame = frame[frame.choice != "c"]
    assert "Nobody chose c, so asc_c would grow" in only(kit.refusal(frame, kit.model_text()))
    expected = kit.fit(frame, kit.model_text(modes=("a", "b"))).fit.log_likelihood
    assert repaired(frame, kit.model_text()).fit.log_likelihood == pytest.approx(expected)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"tables": NEST.replace('"b"', '"a", "b"'), "l": ""}, "b_time, b_cost and l"),
        (
            {"tables": CLASSES + 'membership = "g2"', "delta": "", "g": "", "g2": "", "b_cost": "by_class = true"},
            "delta and g2",
        ),
    ],
)
def test_a_flat_likelihood_names_its_direction_and_shows_no_errors(changes, named):
    frame, random = kit.attributes(400, 6)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_cost=frame.id % 2 * -2) + random.gumbel(size=(3, len(frame)))
    )
    model = kit.fit(frame, kit.model_text('person = "id"', **changes))
    assert not model.fit.converged
    assert named in only(model.fit.problems)
    assert np.isnan(model.reported.errors()).all() and np.isnan(model.reported.errors(robust=False)).all()
