import pytest

from tests.core import kit


@pytest.fixture
def frame():
    return kit.logit_survey(200)
