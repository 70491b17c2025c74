"""The comparison of all the study's models. One that is out of date is not shown at all."""

import json

from core.analyses.comparison import COMPARISON
from core.results.words import listing
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.estimation.rivals import RivalButton
from gui.tabs.estimation.task_page import TaskPage
from gui.tabs.tab import NO_MODEL
from gui.views.finding import FindingView
from gui.views.options import OptionsForm
from gui.views.widgets import Card, EmptyState, button, row, show_if

_ONE_MODEL = "Add another family, above, to hold {} against. Or score it alone, on held-out choices."


class CompareView(TaskPage):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "comparison")
        self.form = OptionsForm()
        self.form.changed.connect(self.invalidate)
        options = Card()
        options.body.setContentsMargins(16, 8, 16, 8)
        self.rival = RivalButton(document, jobs)
        options.body.addLayout(line := row(self.form, self.rival))
        line.setStretch(0, 1)
        self.problems.repair_chosen.connect(document.repair)
        self.finding = FindingView(jobs=jobs)
        self.run = button("Compare", self._compare, icon="mdi6.scale-balance", role="primary")
        self.empty = EmptyState("mdi6.scale-balance", "", "", self.run)
        self.fill(options, self.busy, self.problems, self.finding, empty=self.empty)
        document.opened.connect(self._reset)
        self._reset()

    def refresh(self) -> None:
        study, running, options = self.document.study, self.is_running, COMPARISON.parse(self.form.settings)
        key = COMPARISON.key(options)
        finding = None if running else study.joint_finding(key)
        self.finding.show_finding(finding)
        self.finding.offer(self.document, COMPARISON, options)
        self.form.setEnabled(not running)
        self.rival.setEnabled(bool(study.models) and not running)
        self.form.fields["held_out"].setEnabled(self.form.settings.get("folds", 1) == 1)
        self.form.fields["by_row"].setVisible(bool(study.setup.data.person or study.setup.data.cluster))
        self.show_task(study)
        show_if(self.empty, not (finding or running))
        self.run.setVisible(bool(study.models))
        text = (
            f"This fits {listing(list(study.models))} on the same part of the data, and scores the predictions "
            "on the rest. You can go on working meanwhile."
        )
        if not study.models:
            self.empty.say(*NO_MODEL)
        elif key in study.joint:
            self.empty.say("The comparison is out of date", f"The data or the models have changed since. {text}")
        elif len(study.models) == 1:
            self.empty.say("There is only one model", _ONE_MODEL.format(*study.models))
        else:
            self.empty.say(f"Compare {len(study.models)} models", text)

    def _compare(self) -> None:
        study, options = self.document.study, COMPARISON.parse(self.form.settings)
        self.start(
            "Comparing the models",
            study,
            lambda progress: COMPARISON.run(study, "", options, progress),
            lambda finding: self.document.keep_joint(COMPARISON.key(options), study.stamped(finding)),
        )

    def _reset(self) -> None:
        """A project opens on the options of its latest comparison."""
        keys = [key.partition(" ") for key in self.document.study.joint] if self.document.is_open else []
        latest = next((text for name, _, text in reversed(keys) if name == COMPARISON.name), "")
        self.form.show_options(COMPARISON.options, {}, json.loads(latest or "{}"))
