import numpy as np
import pytest

from core.data.no_answer import outlying_codes


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([12, 30, -99, np.nan], [-99]),
        ([12, 30, 999, -1], [-1, 999]),
        ([12, 60, 99], []),
        ([-12, 30, -9], []),
        ([-1, 0, 1], []),
        ([-99, -99], [-99]),
        ([np.nan], []),
    ],
)
def test_a_code_lies_apart_from_the_real_values(values, codes):
    assert outlying_codes(np.array(values, dtype=float)).tolist() == codes
