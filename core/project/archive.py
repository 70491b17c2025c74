"""Saves and opens the zip. It holds JSON, Parquet and plain arrays: nothing that can run."""

import io
import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, ValidationError

from core.data.files.limits import check_size, check_unpacked
from core.formula import Array
from core.models import restore
from core.models.contract import Stored
from core.project.atomic import replacing
from core.project.migrations import migrated
from core.project.table import TableFacts, read_table, table_facts, write_table
from core.results import Finding, InputError, Progress
from core.spec import Model, Setup, Spec
from core.spec.base import Frozen
from core.study.fitting import library_versions
from core.study.report import Report
from core.study.study import JointFinding, Result, Study

FORMAT = 3
SUFFIX = ".whichway"
_CONTENTS, _DATA, _TABLE = "project.json", "data.parquet", "tables/{}.parquet"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, pa.ArrowException),
    *(OSError, LookupError, TypeError, ValueError),
)


class _SavedResult(Frozen):
    spec: Spec  # as it was at the fit
    data_digest: str
    versions: dict[str, str]
    facts: dict[str, Any]
    arrays: dict[str, str]  # name: member of the zip
    findings: dict[str, Finding]


class _Contents(Frozen):
    format: int
    versions: dict[str, str]
    data: TableFacts
    setup: Setup
    models: dict[str, Model]
    results: dict[str, _SavedResult]
    joint: dict[str, JointFinding] = {}
    tables: dict[str, TableFacts] = {}  # in the order of their members
    report: Report = Report()


def save_project(study: Study, path: Path, progress: Progress | None = None) -> None:
    if path.suffix.lower() != SUFFIX and path.is_file() and path.stat().st_size:
        raise InputError.of(
            f"Saving the project as {path.name} would replace a file of another kind.",
            f"Give it a name that ends in {SUFFIX}.",
        )
    progress = progress or Progress()
    tables = {file: table for file, table in study.tables.items() if file in study.setup.tables}
    with replacing(path, progress) as draft, zipfile.ZipFile(draft, "x", zipfile.ZIP_DEFLATED) as archive:
        contents = {
            "format": FORMAT,
            "versions": dict(library_versions()),
            "data": table_facts(study.survey),
            "setup": study.setup,
            "models": dict(study.models),
            "results": {name: _write_result(archive, result) for name, result in study.results.items()},
            "joint": dict(study.joint),
            "tables": {file: table_facts(table) for file, table in tables.items()},
            "report": study.report,
        }
        with io.TextIOWrapper(archive.open(_CONTENTS, "w"), encoding="utf-8") as text:
            json.dump(contents, text, default=_plain)
        members = {_DATA: study.survey} | {_TABLE.format(at): table for at, table in enumerate(tables.values())}
        for member, table in members.items():
            # Parquet is compressed already, and a member made this way is not compressed again.
            with archive.open(zipfile.ZipInfo(member), "w", force_zip64=True) as file:
                write_table(table, file, progress)


def _write_result(archive: zipfile.ZipFile, result: Result) -> dict[str, object]:
    stored, members = result.model.stored(), {}
    for name, array in stored.arrays.items():
        members[name] = f"arrays/{len(archive.filelist)}.npy"
        with archive.open(members[name], "w", force_zip64=True) as file:
            np.save(file, array, allow_pickle=False)
    return {
        "spec": result.model.spec,
        "data_digest": result.data_digest,
        "versions": dict(result.versions),
        "facts": stored.facts,
        "arrays": members,
        "findings": dict(result.findings),
    }


def _plain(value: Any) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.tolist()  # a numpy number


def open_project(path: Path, progress: Progress | None = None) -> Study:
    """Reads this one file: nothing is estimated, and no path that it names is opened."""
    try:
        check_size(path.name, path.stat().st_size)
        file = path.open("rb")
    except OSError as error:
        raise InputError.of(f"{path} can't be opened: {error.strerror}.", "Check its name.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _read(path.name, archive, progress or Progress())
    except _DAMAGE as error:
        reason = "its contents are not as saved" if isinstance(error, ValidationError) else error
        raise InputError.of(
            f"{path.name} is damaged, or is not a Whichway project ({reason}).",
            "Copy it again from where it came, or open a backup.",
        ) from error


def _read(name: str, archive: zipfile.ZipFile, progress: Progress) -> Study:
    check_unpacked(name, sum(member.file_size for member in archive.infolist()))
    plain = json.loads(archive.read(_CONTENTS))
    if plain["format"] > FORMAT:
        raise InputError.of(
            f"{name} was saved by a newer Whichway, in format {plain['format']}. This one reads formats up "
            f"to {FORMAT}.",
            "Update Whichway to open it.",
        )
    contents = _Contents.model_validate(migrated(plain))
    survey = read_table(name, archive.read(_DATA), contents.data, progress)
    results = {
        model: _read_result(archive, saved) for model, saved in contents.results.items() if model in contents.models
    }
    tables = {
        file: read_table(name, archive.read(_TABLE.format(at)), facts, progress)
        for at, (file, facts) in enumerate(contents.tables.items())
    }
    return Study(survey, contents.setup, contents.models, results, contents.joint, tables, contents.report)


def _read_result(archive: zipfile.ZipFile, saved: _SavedResult) -> Result:
    arrays = {name: _read_array(archive, member) for name, member in saved.arrays.items()}
    model = restore(saved.spec, Stored(saved.facts, arrays))
    return Result(model, saved.data_digest, saved.versions, saved.findings)


def _read_array(archive: zipfile.ZipFile, member: str) -> Array:
    return np.lib.format.read_array(io.BytesIO(archive.read(member)), allow_pickle=False)
