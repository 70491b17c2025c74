import io
import json
import subprocess
import sys
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.data.files import limits
from core.data.survey import Survey
from core.project import FORMAT, open_project, save_project
from core.report.items import computed, stale_problems
from core.results import Cancelled, Finding, InputError, Progress
from core.study.study import EARLIER, Study
from tests.core.project.sample import SAVED, sample_study

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def study():
    return sample_study()


@pytest.fixture
def saved(study, tmp_path):
    save_project(study, tmp_path / "a.whichway")
    return tmp_path / "a.whichway"


def rewrite(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members[member])
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_project_never_replaces_a_survey(study, tmp_path):
    survey = tmp_path / "trips.csv"
    survey.write_text("choice\n1\n")
    with pytest.raises(InputError, match=r"trips\.csv would replace"):
        save_project(study, survey)
    assert survey.read_text() == "choice\n1\n"


def test_everything_comes_back(study, saved):
    opened = open_project(saved)
    assert opened.survey.digest == study.survey.digest
    assert opened.survey.column_labels == study.survey.column_labels
    assert opened.survey.value_labels == study.survey.value_labels
    assert (opened.setup, list(opened.models.items())) == (study.setup, list(study.models.items()))
    before, after = study.results["Travel mode"], opened.results["Travel mode"]
    assert after.versions == before.versions
    for key, finding in before.findings.items():
        np.testing.assert_equal(asdict(after.findings[key]), asdict(finding))  # NaN equals NaN
    data = opened.choices()
    np.testing.assert_array_equal(after.model.probabilities(data), before.model.probabilities(data))
    assert [opened.is_current(name) for name in opened.models] == [True, False, False]
    assert list(opened.results) == ["Travel mode", "Changed"]


def test_a_result_of_other_data_stays_out_of_date(study, tmp_path):
    save_project(replace(study, survey=Survey(study.survey.frame.iloc[:400])), tmp_path / "a.whichway")
    assert not open_project(tmp_path / "a.whichway").is_current("Travel mode")


def test_awkward_columns_keep_their_digest(tmp_path):
    frame = pd.DataFrame(
        {
            "a.b": [np.nan, -0.0, np.inf],
            "=1+1": pd.Categorical(["007", None, "NA"], categories=["unused", "NA", "007"]),
            "費用": [1, 2, 3],
            "empty": pd.Categorical([None] * 3),
        }
    )
    save_project(Study(Survey(frame)), tmp_path / "a.whichway")
    assert open_project(tmp_path / "a.whichway").survey.digest == Survey(frame).digest


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_file_of_each_format_opens(number):
    opened = open_project(SAVED / f"format-{number}.whichway")
    assert len(opened.survey) == 840
    assert [opened.is_current(name) for name in opened.models] == [True, False, False]
    result = opened.results["Travel mode"]
    assert all(finding.tables and finding.charts for finding in result.findings.values())
    data = opened.choices()
    # A logit with constants reproduces the shares: 58 by air, 63 by train, 30 by bus, 59 by car.
    assert result.model.probabilities(data).sum(axis=1) == pytest.approx([58, 63, 30, 59], abs=1e-3)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_every_family_saved_in_each_format_predicts_as_it_did(number):
    opened = open_project(SAVED / f"families-{number}.whichway")
    assert len(opened.results) == {1: 17, 2: 23, 3: 24}[number]
    for name, result in opened.results.items():
        assert opened.is_current(name)
        expected = result.findings["check"].tables["probabilities"].rows
        found = result.model.probabilities(opened.choices())[:, :8].T
        assert found.tolist() == [pytest.approx(row, abs=1e-6) for row in expected], name


@pytest.mark.parametrize("number", range(2, FORMAT + 1))
@pytest.mark.parametrize(("kind", "analysis", "tables"), [("forecast", "shares", 1), ("routes", "busiest_links", 2)])
def test_a_saved_report_is_current_and_is_what_its_study_gives(number, kind, analysis, tables):
    opened = open_project(SAVED / f"{kind}-{number}.whichway")
    assert len(opened.tables) == tables
    assert stale_problems(opened) == []
    item = next(each for each in opened.report.items if each.analysis == analysis)
    before, after = (next(iter(each.finding.tables.values())) for each in (item, computed(opened, item, Progress())))
    assert [list(row) for row in after.rows] == [pytest.approx(list(row), nan_ok=True) for row in before.rows]


def test_the_explanations_of_format_1_are_kept_but_not_as_current(study, tmp_path):
    path, finding = tmp_path / "a.whichway", Finding("SHAP", "It lent the price of a pass to fare payers.")
    save_project(study.with_finding("Travel mode", 'shap {"rows":5}', finding), path)
    rewrite(path, "project.json", lambda old: json.dumps(json.loads(old) | {"format": 1}))
    findings = open_project(path).results["Travel mode"].findings
    assert list(findings) == ["estimates", EARLIER + 'shap {"rows":5}']
    assert findings[EARLIER + 'shap {"rows":5}'] == finding


def test_opening_reads_no_other_file_and_fits_nothing(saved):
    script = (
        "import sys, pathlib; from core.project import open_project\n"
        "def refuse(event, arguments):\n"
        "    assert event != 'pickle.find_class' and not (event == 'open' and '.csv' in str(arguments[0]))\n"
        "def watch(frame, event, _):\n"
        "    assert frame.f_code.co_name not in ('estimate', 'fit', 'import_table')\n"
        "sys.addaudithook(refuse); sys.setprofile(watch)\n"
        "print(len(open_project(pathlib.Path(sys.argv[1])).results))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, saved], cwd=ROOT).strip() == b"2"


def test_a_newer_format_is_refused(saved):
    rewrite(saved, "project.json", lambda _: json.dumps({"format": FORMAT + 1, "anything": "else"}))
    with pytest.raises(InputError, match=r"saved by a newer Whichway.*Update"):
        open_project(saved)


def pickled(_):
    file = io.BytesIO()
    np.save(file, np.array([{}], dtype=object))
    return file.getvalue()


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("project.json", lambda text: text[:500]),
        ("project.json", lambda _: b"[]"),
        ("project.json", lambda _: b"[" * 100_000),
        ("project.json", lambda text: text.replace(b'"setup"', b'"other"')),
        ("project.json", lambda text: text.replace(b'"digest": "', b'"digest": "0')),
        ("project.json", lambda text: text.replace(b"arrays/0", b"../../0")),
        ("data.parquet", lambda content: content[:-20]),
        ("arrays/0.npy", pickled),
    ],
)
def test_damage_is_refused(saved, member, change):
    rewrite(saved, member, change)
    with pytest.raises(InputError, match="is damaged"):
        open_project(saved)


def test_a_file_cut_short_or_gone(saved):
    saved.write_bytes(saved.read_bytes()[:-100])
    with pytest.raises(InputError, match="is damaged"):
        open_project(saved)
    saved.unlink()
    with pytest.raises(InputError, match="can't be opened"):
        open_project(saved)


def test_unpacked_size_is_limited(saved, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        open_project(saved)


def test_a_kill_in_mid_save_leaves_the_earlier_file(study, saved):
    before = saved.read_bytes()
    script = (
        "import sys, pathlib; from core.project import *; from core.results import Progress\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "save_project(open_project(path), path, Progress(lambda step: input('writing\\n')))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, saved], cwd=ROOT, **pipes) as saver:
        assert saver.stdout.readline().strip() == b"writing"
        saver.kill()
    assert saved.read_bytes() == before
    assert len(list(saved.parent.iterdir())) == 2  # the draft
    save_project(study, saved)
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("room", [0, 0.3, 0.7, 0.999])
def test_a_full_disk_leaves_the_earlier_file(study, saved, room):
    resource = pytest.importorskip("resource", reason="only Unix can cap the size of a file")
    before, usual = saved.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room * len(before)), usual[1]))
    try:
        with pytest.raises(InputError, match=r"could not be saved.*Nothing there has changed"):
            save_project(study, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_cancelled_save_leaves_the_earlier_file(study, saved):
    before = saved.read_bytes()
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        save_project(study.without("Changed"), saved, progress)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_missing_folder_is_explained(study, tmp_path):
    with pytest.raises(InputError, match="another folder"):
        save_project(study, tmp_path / "gone" / "a.whichway")
