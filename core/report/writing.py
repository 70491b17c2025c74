"""Writes a study's report to the file or folder that a path names."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from core.analyses.reporting.privacy import file_name, files_of
from core.project.atomic import replacing
from core.report.blocks import Block, Exhibit, blocks_by_item, title_of
from core.report.excel import MAKER, excel_file
from core.report.items import stale_problems
from core.report.markup import TEMPLATES
from core.report.press import Drawing, Kind, Press, stem
from core.report.word import word_file
from core.results import Chart, InputError, Progress
from core.results.problem import Problems
from core.study.study import Study

FOLDER = ""
_KINDS: dict[str, tuple[Kind, ...]] = {
    ".docx": ("png", "svg"),
    ".pdf": (),
    ".html": ("svg",),
    ".xlsx": ("png",),
    FOLDER: ("svg", "pdf", "png"),
}


def format_of(study: Study, path: Path) -> str:
    """Its suffix, or FOLDER. Raises InputError if no report may be written there."""
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    if path.is_dir() or not (suffix or path.exists()):
        return FOLDER
    if path.exists() and _is_data(study, path):
        raise InputError.of(f"{path.name} holds data, and the report would replace it.", "Choose another name.")
    if not suffix or suffix not in _KINDS:
        remedy = "End the name in .docx, .pdf, .html or .xlsx, or name a folder for the charts."
        raise InputError.of(f"{path.name} is no kind of report.", remedy)
    return suffix


def _is_data(study: Study, path: Path) -> bool:
    """One of the study's files, even if it has moved; or any workbook that is not an earlier report."""
    files = [study.survey.name, *files_of(study.setup)]
    if path.resolve().name.casefold() in {file_name(file).casefold() for file in files}:
        return True
    if path.suffix.lower() != ".xlsx" or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        return "docProps/core.xml" not in book.namelist() or MAKER.encode() not in book.read("docProps/core.xml")


def write_report(study: Study, path: Path, press: Press, progress: Progress) -> None:
    """Raises InputError, and writes nothing, if any finding is out of date."""
    suffix, report, title = format_of(study, path), study.report, title_of(study)
    Problems(stale_problems(study)).stop_on_errors()
    blocks = [block for each in blocks_by_item(study) for block in each]
    drawn = _drawn(study, blocks, suffix, press, progress)
    if suffix == FOLDER:
        _write_charts(list(drawn), path, progress)
        return
    drawings = {figure.number: drawing for figure, drawing in drawn}
    progress.report(f"Writing {path.name}")
    if suffix == ".docx":
        content = word_file(title, blocks, drawings, report)
    elif suffix == ".xlsx":
        content = excel_file(title, blocks, drawings, progress)
    elif suffix == ".pdf":
        content = press.pdf(blocks, report, progress)
    else:
        content = TEMPLATES.get_template("page.html").render(blocks=blocks, drawings=drawings).encode()
    with replacing(path, progress) as draft:
        draft.write_bytes(content)


def _drawn(
    study: Study, blocks: Sequence[Block], suffix: str, press: Press, progress: Progress
) -> Iterator[tuple[Exhibit, Drawing]]:
    figures = [each for each in blocks if isinstance(each, Exhibit) and isinstance(each.part, Chart)]
    for figure in figures if _KINDS[suffix] else ():
        progress.report("Drawing the charts", (figure.number - 1) / len(figures))
        assert isinstance(figure.part, Chart)
        chart = replace(figure.part, title=figure.caption)
        yield figure, press.draw(chart, study.report.look, _KINDS[suffix], progress, alone=suffix == FOLDER)


def _write_charts(drawn: list[tuple[Exhibit, Drawing]], folder: Path, progress: Progress) -> None:
    if not drawn:
        raise InputError.of("The report has no chart.", "Add a finding that has one.")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError.of(f"The folder {folder} can't be made: {error.strerror}.", "Choose another.") from error
    for figure, drawing in drawn:
        for kind, content in drawing.files.items():
            with replacing(folder / f"Figure {figure.number:02} {stem(figure.caption)}.{kind}", progress) as draft:
                draft.write_bytes(content)
