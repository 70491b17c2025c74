"""The manual's Markdown pages as HTML and as sections to search. Nothing here knows of Qt."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

import resources

FOLDER = resources.FOLDER.parent / "docs"
CONTENTS = {
    "Start": ("tutorial.md", "choosing.md", "installing.md"),
    "Data": ("files.md", "data.md", "doctor.md"),
    "Models": ("specification.md", "learned-models.md", "sparse.md", "bayes.md", "influence.md", "routes.md"),
    "Results": ("results.md", "comparison.md", "advisor.md", "forecast.md", "report.md", "project-file.md"),
    "Explanations": ("shap.md", "explanations.md", "network-explanations.md"),
    "Reference": ("methods.md", "model-file.md", "benchmarks.md", "architecture.md"),
}
FILES = tuple(file for files in CONTENTS.values() for file in files)
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_CODE = re.compile(r"<pre><code.*?>(.*?)\n</code></pre>", re.DOTALL)
_PADDED = r'<table width="100%"><tr><td class="code"><pre>\1</pre></td></tr></table>'  # Qt pads only cells


@dataclass(frozen=True)
class Section:
    file: str
    anchor: str
    heading: str
    level: int
    words: str  # of its heading and its text, in lower case

    @property
    def address(self) -> str:
        return f"{self.file}#{self.anchor}" if self.level > 1 else self.file


@dataclass(frozen=True)
class Page:
    html: str
    sections: tuple[Section, ...]

    @property
    def title(self) -> str:
        return self.sections[0].heading


@cache
def read(file: str) -> Page:
    tokens = _MARKDOWN.parse((FOLDER / file).read_text(encoding="utf-8"))
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    sections = []
    for start, end in pairwise([*starts, len(tokens)]):
        heading = _plain(tokens[start + 1])
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")  # as GitHub makes them
        tokens[start].attrSet("id", anchor)
        words = " ".join(" ".join(map(_plain, tokens[start:end])).lower().split())
        sections.append(Section(file, anchor, heading, int(tokens[start].tag[1]), words))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Page(_CODE.sub(_PADDED, html), tuple(sections))


def _plain(token: Token) -> str:
    if token.type == "inline":
        return "".join(map(_plain, token.children or ()))
    if token.type == "softbreak":
        return " "
    return token.content if token.type in ("text", "code_inline", "code_block", "fence") else ""


def search(query: str) -> tuple[list[str], list[Section]]:
    """The sections with the phrase, or else with all its words, best first; and what was found in them."""
    sections = [section for file in FILES for section in read(file).sections]
    words = query.lower().split()
    phrase = " ".join(words)
    terms = [phrase] if any(phrase in each.words for each in sections) else words

    def rank(section: Section) -> tuple[int, int]:
        return sum(term in section.heading.lower() for term in terms), sum(map(section.words.count, terms))

    found = [each for each in sections if all(term in each.words for term in terms)]
    return terms, sorted(found, key=rank, reverse=True)
