import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from core.project import save_project
from resources import FOLDER
from tests.core import kit
from tests.core.report.studies import adding, fitted


def test_it_writes_word_with_no_display_and_no_folders_name(tmp_path):
    plain = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    arguments = ["report", FOLDER / "examples" / "travel-mode.toml", "-o", tmp_path / "r.docx", "--grey"]
    done = subprocess.run([sys.executable, FOLDER.parent / "main.py", *arguments], env=plain, capture_output=True)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / "r.docx") as file:
        members = {name: file.read(name) for name in file.namelist()}
    assert b"Model card" in members["word/document.xml"] and b">train<" in members["word/media/chart1.svg"]
    assert not any(str(FOLDER).encode() in content for content in members.values())


def test_a_project_gives_its_own_report_brought_up_to_date(as_json, tmp_path):
    study = adding(fitted(), "estimates", "m")
    study = replace(study, setup=study.setup.with_data(keep="id < 100"))
    save_project(study, tmp_path / "p.whichway")
    code, facts = as_json("report", "p.whichway", "-o", "r.html")
    assert (code, facts["sections"]) == (0, ["Multinomial logit"]) and "computed again" in facts["problems"][0]
    assert "converged on 200 choices" in (tmp_path / "r.html").read_text("utf-8")
    assert as_json("report", "p.whichway", "-o", "r.html", "--standard")[1]["sections"][-1] == "Model card"


def test_a_fit_that_does_not_converge_is_reported_with_exit_code_1(as_json, tmp_path):
    flat = kit.model_text(tables='[nests.all]\nmembers = ["a", "b", "c"]\nlambda = "l"', l="")
    save_project(kit.study_of(kit.logit_survey(300), flat), tmp_path / "p.whichway")
    code, facts = as_json("report", "p.whichway", "-o", "r.html")
    assert code == 1 and "no converged fit" in facts["problems"][0] and (tmp_path / "r.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "r.pptx"], "End the name in .docx"),
        (["-o", "absent/r.html"], "could not be saved"),
        (["-o", "r.docx", "--template", "r.docx"], "replace its template"),
        (["-o", "r.docx", "--template", "absent.dotx"], "can't be opened"),
    ],
)
def test_a_bad_name_is_explained(as_json, tmp_path, arguments, message):
    save_project(adding(fitted(), "estimates", "m"), tmp_path / "p.whichway")
    code, facts = as_json("report", "p.whichway", *arguments)
    assert code == 2 and message in facts["problems"][0]
