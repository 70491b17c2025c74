import numpy as np
import pytest

from core.data.splits import folds, held_out, part
from core.results import InputError
from tests.core.kit import as_long, logit_survey, model_text, study_of


def choices(frame, data='person = "id"', **settings):
    return study_of(frame, model_text(data, **settings)).choices()


def situations(data, mask):
    return set(zip(data.columns["id"][mask], data.columns["task"][mask], strict=True))


def test_a_cluster_stays_on_one_side():
    frame = logit_survey(200, 3).assign(home=lambda frame: frame.id // 2)
    mask = held_out(choices(frame, 'person = "id"\ncluster = "home"'), 0.3, 1)
    assert frame.home[mask].nunique() == 30
    assert not set(frame.home[mask]) & set(frame.home[~mask])


def test_a_split_by_row_divides_people():
    frame = logit_survey(200, 3)
    mask = held_out(choices(frame), 0.3, 1, by_row=True)
    assert mask.sum() == 180
    assert set(frame.id[mask]) & set(frame.id[~mask])


@pytest.mark.parametrize("person", ['person = "id"', ""])
@pytest.mark.parametrize("long", [False, True])
def test_the_seed_decides_and_the_order_of_rows_does_not(person, long):
    frame = as_long(logit_survey()) if long else logit_survey()
    one, other = (choices(each, person, long=long) for each in (frame, frame.sample(frac=1, random_state=0)))
    assert situations(one, held_out(one, 0.3, 1)) == situations(other, held_out(other, 0.3, 1))
    assert situations(one, held_out(one, 0.3, 1)) != situations(one, held_out(one, 0.3, 2))


def test_folds_hold_out_everyone_once():
    frame = logit_survey(103, 2)
    masks = folds(choices(frame), 5, 1)
    assert (np.sum(masks, axis=0) == 1).all()
    assert sorted(frame.id[mask].nunique() for mask in masks) == [20, 20, 21, 21, 21]


def test_a_part_numbers_its_people_afresh():
    data = choices(logit_survey(100, 2))
    assert set(part(data, held_out(data, 0.3, 1)).person) == set(range(30))


def test_one_person_cannot_be_split():
    with pytest.raises(InputError, match="too few to split"):
        held_out(choices(logit_survey(1, 30)), 0.3, 1)
