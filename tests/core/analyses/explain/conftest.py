import numpy as np
import pytest

from tests.core import kit
from tests.core.analyses.explain.kit import fitted


@pytest.fixture(scope="module")
def survey():
    frame = kit.logit_survey(100)
    frame.loc[frame.av_c == 0, ["time_c", "cost_c"]] = 0  # placeholders
    return frame.assign(purpose=np.resize(["work", "shop", "work", "school", "shop"], len(frame)), w=1 + frame.id % 4)


@pytest.fixture(scope="module")
def logit(survey):
    return fitted(survey)
