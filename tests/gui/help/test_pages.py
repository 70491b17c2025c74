"""Holds the manual's text against itself and against the program."""

import re
import tomllib
import typing
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt
from pydantic import BaseModel

import core
from core.analyses import BY_NAME
from core.commands.cli import _parser
from core.spec.file import _File
from gui.help import pages
from gui.help.topics import TOPICS

ROOT = pages.FOLDER.parent
PATHS = sorted([*pages.FOLDER.glob("*.md"), ROOT / "README.md", ROOT / "CHANGELOG.md"])
each_page = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name)


def tokens(path):
    blocks = MarkdownIt("commonmark").enable("table").parse(path.read_text("utf-8"))
    return [token for block in blocks for token in block.children or [block]]


def targets(path):
    return [
        token.attrs.get("href") or token.attrs["src"]
        for token in tokens(path)
        if token.tag in ("a", "img") and token.attrs
    ]


def names_in(path):
    code = " ".join(token.content for token in tokens(path) if token.tag == "code")
    return {*re.findall(r"[\w-]+", code), *re.findall(r"\w+", code)}


def resolves(target, path):
    address = urlsplit(target)
    file = (path.parent / address.path).resolve() if address.path else path
    if address.scheme or not file.is_file() or not file.is_relative_to(path.parent):  # Help has only docs/
        return False
    return not address.fragment or address.fragment in [each.anchor for each in pages.read(file.name).sections]


@each_page
def test_every_link_anchor_and_image_resolves(path):
    assert [target for target in targets(path) if not resolves(target, path)] == []


def test_every_topic_resolves():
    assert [target for target in TOPICS.values() if not resolves(target, pages.FOLDER / "tutorial.md")] == []


def test_the_contents_and_the_readme_list_every_page():
    files = sorted(path.name for path in pages.FOLDER.glob("*.md"))
    assert sorted(pages.FILES) == files
    assert {f"docs/{file}" for file in files} <= set(targets(ROOT / "README.md"))


def test_every_image_is_used():
    used = {(path.parent / target) for path in PATHS for target in targets(path)}
    assert set(pages.FOLDER.rglob("*.png")) <= used


@pytest.mark.parametrize("file", pages.FILES)
def test_a_page_has_one_title_and_no_anchor_twice(file):
    sections = pages.read(file).sections
    assert [each for each in sections if each.level == 1] == [sections[0]]
    assert len({each.anchor for each in sections}) == len(sections)


def test_every_toml_example_is_part_of_a_model_file():
    examples = [token.content for path in PATHS for token in tokens(path) if token.info == "toml"]
    assert len([_File.model_validate(tomllib.loads(each)) for each in examples]) > 5


def keys_of(kind):
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield field.alias or name
            yield from keys_of(field.annotation)
    for inner in typing.get_args(kind):
        yield from keys_of(inner)


def test_the_reference_has_every_key_command_and_analysis():
    commands = next(action.choices for action in _parser()._actions if action.choices)
    flags = [
        action.option_strings[0] for each in commands.values() for action in each._actions[1:] if action.option_strings
    ]
    assert {*keys_of(_File), *commands, *flags, *BY_NAME} - names_in(pages.FOLDER / "model-file.md") == set()


def test_each_analysis_is_on_a_page_with_all_its_options():
    written = [names_in(path) for path in PATHS]
    wanted = [{name, *analysis.options.model_fields} for name, analysis in BY_NAME.items()]
    assert [names for names in wanted if not any(names <= page for page in written)] == []


def test_the_changelog_starts_at_this_version():
    assert re.search(r"## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1] == core.__version__
