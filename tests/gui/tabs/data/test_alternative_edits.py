import pytest

from core.results import InputError
from core.spec import Alternative, Setup
from gui.tabs.data.alternative_edits import with_alternative


def test_a_change_to_an_alternative_that_has_gone_is_refused_in_words():
    with pytest.raises(InputError, match="train was renamed or removed"):
        with_alternative(Setup(alternatives={"rail": Alternative()}), "train", available="offered")
