import pytest

from tests.core import kit
from tests.core.forecasts import REGIONAL


@pytest.fixture(scope="module", params=["wide", "long"])
def study(request):
    long = request.param == "long"
    return kit.fitted(kit.as_long(REGIONAL) if long else REGIONAL, kit.model_text(long=long))
