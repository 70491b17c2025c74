"""Takes a joined table's columns out of the study again."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.data.files import load_survey, read_survey
from core.data.survey import Survey
from core.results import Progress
from core.spec import Join
from core.study.study import Study
from gui.files import dialogs
from gui.tabs.data.column_edits import without_columns
from gui.tabs.data.editor import Editor


def remove_join(parent: QWidget, editor: Editor, at: int) -> None:
    """The files are read only to learn which columns the join brought. The values stay those of the study."""
    before, data = editor.study, editor.setup.data
    file = dialogs.locate(parent, data.file)
    if file is None or (joins := dialogs.locate_joins(parent, data.joins)) is None:
        return
    join, name = joins[at], Path(joins[at].file).name

    def work(progress: Progress) -> tuple[Survey, set[str]]:
        held, brought = before.survey.columns, _brought(join, progress)
        others = load_survey(data.but(file=file, joins=(*joins[:at], *joins[at + 1 :])), progress, held).columns
        gone = {name for name in held if name.casefold() in brought and name not in others}
        survey = replace(before.survey, frame=before.survey.frame.drop(columns=list(gone)))
        _ = survey.digest  # the window must not wait for it
        return survey, gone

    def done(outcome: tuple[Survey, set[str]]) -> None:
        def edit(study: Study) -> Study:
            study = without_columns(study, outcome[1])
            setup = study.setup.with_data(joins=(*data.joins[:at], *data.joins[at + 1 :]))
            return replace(study, survey=outcome[0], setup=setup)

        if editor.document.is_open and editor.study.survey is before.survey:
            editor.change_study(f"remove the join with {name}", edit)

    editor.jobs.start("remove join", work, done, title=f"Removing {name}", failed=editor.refused.emit)


def _brought(join: Join, progress: Progress) -> set[str]:
    return {(join.prefix + name).casefold() for name in read_survey(Path(join.file), join.read, progress).columns}
