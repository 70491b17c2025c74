"""One column of raw cells becomes numbers, or categories of text."""

import math

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.files.numbers import BLANKS, ERRORS, number_text, plain_numbers, written_numbers
from core.formula import Array
from core.formula.values import amounts_in, as_number, worded

# As a number it would lose its leading zeros or its last digits. -9999999999999999 is a code for no answer.
_ID = r"^(?:0\d+|\d{16,}|-\d{15,}[0-8])$"
_FEW_WORDS = 20
_FEW_LABELS = 100


def tidy_column(cells: pa.ChunkedArray, mark: str) -> tuple[Array | pd.Categorical, str]:
    """With the unit that its cells give, if any."""
    if not pa.types.is_string(cells.type):
        return cells.to_numpy(), ""
    numbers = plain_numbers(cells, mark)
    if numbers is not None:
        return numbers, ""
    encoded = cells.fill_null("").dictionary_encode().combine_chunks()
    codes, labels = encoded.indices.to_numpy(), trimmed(encoded.dictionary)
    rows = np.bincount(codes, minlength=len(labels))
    folded = pc.utf8_normalize(labels, "NFKC")  # full-width digits and letters become plain ones
    numbers, unit = written_numbers(folded, mark)
    blank = _among(folded, BLANKS)
    words = np.flatnonzero(np.isnan(numbers) & ~blank)
    if len(words) <= _FEW_WORDS:  # yes and no, TRUE and FALSE
        spelt = np.array([as_number(word) for word in folded.take(words).to_pylist()])
        if not np.isnan(spelt).any():
            numbers[words], words = spelt, words[:0]
    are_ids = pc.any(pc.match_substring_regex(labels, _ID)).as_py()
    if not len(words) and not are_ids:
        return numbers[codes], unit
    is_number = ~np.isnan(numbers)
    few_words = len(words) <= max(_FEW_WORDS, is_number.sum() / 20)
    has_pence = unit == "£" and pc.any(pc.match_substring_regex(labels, r"^\d+p$")).as_py()  # pounds keep their sign
    if few_words and not are_ids and not has_pence:  # so that formulas read the numbers beside a stray word
        texts = zip(labels.to_pylist(), numbers.tolist(), strict=True)
        labels = pa.array([text if math.isnan(number) else number_text(number) for text, number in texts])
    labels = _usual_spelling(labels, rows)
    if len(words) and not math.isnan(worded(labels[words[0]].as_py())[0]):
        amounts, spelt_unit = amounts_in(tuple(labels.filter(~blank).to_pylist()))
        if amounts.any() and not np.isnan(amounts).any():  # beside Free alone, a dash may be the other answer
            return _categories(labels, blank, codes), unit or spelt_unit
    if not few_words or rows[words].sum() > rows[is_number].sum():
        blank = _among(labels, ("", *ERRORS)) | _among(folded, ("",))
    return _categories(labels, blank, codes), unit * (few_words and not are_ids)


def trimmed(texts: pa.Array) -> pa.Array:
    """Without invisible characters, stray spaces or line breaks."""
    visible = pc.replace_substring_regex(texts, r"[\x{0}\x{ad}\x{200b}\x{200e}\x{200f}\x{2060}\x{feff}]", "")
    spaced = pc.replace_substring_regex(visible, r"[\s\p{Z}]+", " ")
    return pc.utf8_normalize(pc.utf8_trim_whitespace(spaced), "NFC")


def _among(texts: pa.Array, known: tuple[str, ...]) -> Array:
    return pc.is_in(texts, pa.array(known)).to_numpy(zero_copy_only=False)


def _usual_spelling(labels: pa.Array, rows: Array) -> pa.Array:
    """Car, CAR and car. all become whichever most rows have. In ids such as aB3x, case counts."""
    keys = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(labels, "NFKC")), ".").dictionary_encode()
    if len(keys.dictionary) > _FEW_LABELS and pc.all(pc.match_substring_regex(labels, r"^\S*$")).as_py():
        return labels
    group = keys.indices.to_numpy()
    order = np.lexsort((-rows, group))
    usual = order[np.flatnonzero(np.diff(group[order], prepend=-1))]
    return labels.take(usual[group])


def _categories(labels: pa.Array, blank: Array, codes: Array) -> pd.Categorical:
    """In sorted order, so that the order of the rows makes no difference."""
    labels = pc.if_else(pa.array(blank), None, labels)
    distinct = pc.unique(labels).drop_null().sort()
    position = pc.index_in(labels, distinct).fill_null(-1).to_numpy()
    return pd.Categorical.from_codes(position[codes], pd.Index(distinct.to_pandas(), dtype="str"))
