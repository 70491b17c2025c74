"""Cuts column names that have their alternative joined on, such as BUSSEATS or ttcar, into words."""

from collections.abc import Collection, Iterator, Mapping
from itertools import takewhile

from core.data.guess import words as hint

_PLAIN = 3  # letters, from which a name before a time or a cost is no accident


def unjoined(columns: Collection[str], own: Mapping[str, Collection[str]]) -> dict[str, hint.Words]:
    """`own` has the columns that each utility alone reads. A cut needs a rival's column that is named alike."""
    spelled = {column: hint.words(column) for column in columns}
    tags = {key: _tags(key, [spelled[each][0] for each in found if spelled[each]]) for key, found in own.items()}
    cuts = {
        column: [(key, *cut) for key in tags for tag in tags[key] for cut in _cuts(words[0], tag)]
        for column, words in spelled.items()
        if len(words) == 1
    }
    sharing: dict[str, set[str]] = {}
    for key, _, stem in (cut for each in cuts.values() for cut in each):
        sharing.setdefault(stem, set()).add(key)
    for column, found in cuts.items():
        likely = [(tag, stem) for _, tag, stem in found if len(sharing[stem]) > 1 or _is_plain(tag, stem)]
        spelled[column] = max(likely, key=lambda cut: (len(sharing[cut[1]]), len(cut[0])), default=spelled[column])
    return spelled


def _is_plain(tag: str, stem: str) -> bool:
    return len(tag) >= _PLAIN and bool(hint.kind_of(stem))


def _tags(key: str, names: list[str]) -> list[str]:
    """The alternative's name, and whatever its columns all begin or end with."""
    ends = [_start(names), _start([name[::-1] for name in names])[::-1]] if names[1:] else []
    return [tag for tag in ("".join(hint.words(key)), *ends) if tag]


def _start(names: list[str]) -> str:
    return "".join(letters[0] for letters in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False)))


def _cuts(word: str, tag: str) -> Iterator[tuple[str, str]]:
    yield from ((tag, stem) for stem in (word.removeprefix(tag), word.removesuffix(tag)) if stem not in ("", word))
