"""The model file: a `Spec` as TOML."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from core.results import InputError
from core.spec.base import Formula, Frozen
from core.spec.endogeneity import Control, InfluenceTable
from core.spec.forecast import Forecast
from core.spec.mistakes import explain
from core.spec.model import LatentClass, Learning, Model, Nest, Options, Parameter, Share
from core.spec.network_file import NetworkTable, packed, unpacked
from core.spec.setup import EVERY_OTHER, Alternative, Data, Note, Setup
from core.spec.sparsity import Sparsity
from core.spec.spec import Spec

# By the reader's message and the line at fault. The first that fits is given.
_REMEDIES = {
    r"twice|overwrite|Duplicate": "A table or a key may be given only once.",
    r"Illegal character '\\n'": 'Close the quotes. A formula of several lines goes between """ and """.',
    r"\n\[": 'A name with spaces or signs goes in quotes: [alternatives."city bus"].',
    r"\n.*\\": "Write / between folders.",
    r"= *([-+]?\d+,\d|-?\.\d|[−–])": "Write numbers as in -0.5 and 1000.",
    "": "Write key = value, with text in straight double quotes and any text within it in single ones.",
}


class _AlternativeTable(Alternative):
    utility: Formula | None = None


class _File(Frozen):
    """The file's own layout, which keeps each utility beside its alternative."""

    data: Data = Data()
    network: NetworkTable | None = None
    variables: dict[str, Formula] = {}
    columns: dict[str, Note] = {}
    alternatives: dict[str, _AlternativeTable] = {}
    nests: dict[str, Nest] = {}
    classes: dict[str, LatentClass] = {}
    model: Options = Options()
    learning: Learning = Learning()
    lasso: Sparsity = Sparsity()
    influence: InfluenceTable = None
    control: Control | None = None
    parameters: dict[str, Parameter] = {}
    calibration: dict[str, Share] = {}
    forecast: Forecast = Forecast()


def read_spec(path: Path) -> Spec:
    """Read a model file. The paths of its data files come back absolute."""
    try:
        text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))  # as the names of columns are
    except OSError as error:
        raise InputError.of(f"{path} can't be opened: {error.strerror}.", "Check its name.") from error
    except UnicodeDecodeError as error:
        raise InputError.of(f"{path.name} is not UTF-8 text.", "Save it again as UTF-8.") from error
    return _with_paths(parse_spec(text), lambda file: os.path.normpath(_folder(path) / file.replace("\\", "/")))


def write_spec(spec: Spec, path: Path) -> None:
    """Write a model file whose data paths are relative to it."""

    def relative(file: str) -> str:
        target, folder = _folder(Path(file)) / Path(file).name, _folder(path)
        return Path(os.path.relpath(target, folder) if target.drive == folder.drive else target).as_posix()

    path.write_text(spec_text(_with_paths(spec, relative)), encoding="utf-8")


def _folder(path: Path) -> Path:
    """Where a file really lies, since ".." from a linked folder leads to the real one's parent."""
    return path.absolute().parent.resolve()


def parse_spec(text: str) -> Spec:
    try:
        file = _File.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip()[:200] if found else ""
        remedy = next(each for pattern, each in _REMEDIES.items() if re.search(pattern, f"{error}\n{line}"))
        quote = f" That line is: {line}" * bool(line)
        raise InputError.of(f"The model file is not valid TOML: {error}. {remedy}{quote}") from error
    except ValidationError as error:
        raise InputError(*explain(error, _File)) from error
    tables = file.alternatives
    alternatives = {
        name: Alternative(code=each.code, available=each.available, attributes=each.attributes)
        for name, each in tables.items()
    }
    spec = Spec(
        setup=Setup(**_shared(file, Setup), alternatives=alternatives),
        model=Model(
            utilities={name: each.utility for name, each in tables.items() if each.utility is not None},
            options=file.model,
            **_shared(file, Model),
        ),
    )
    return unpacked(spec)


def spec_text(spec: Spec) -> str:
    setup, model = packed(spec).setup, spec.model
    # The file has "*" only where the data has such alternatives; elsewhere the utility is spelled out.
    utility = model.utilities.get if EVERY_OTHER in setup.alternatives else model.utility
    # An alternative that the data brings in through "*" is listed in order to give it its own utility.
    unlisted = model.utilities.keys() - setup.alternatives.keys() if EVERY_OTHER in setup.alternatives else set()
    alternatives = setup.alternatives | {name: setup.alternative(name) for name in model.utilities if name in unlisted}
    file = _File(
        **_shared(setup, _File),
        **_shared(model, _File),
        alternatives={
            name: _AlternativeTable(**dict(each), utility=utility(name)) for name, each in alternatives.items()
        },
        model=model.options,
    )
    return tomli_w.dumps(file.model_dump(by_alias=True, exclude_defaults=True))


def _shared(source: Frozen, target: type[Frozen]) -> dict[str, Any]:
    """The tables that the file and the specification hold alike."""
    return {name: table for name, table in source if name in target.model_fields and name != "alternatives"}


def _with_paths(spec: Spec, convert: Callable[[str], str]) -> Spec:
    data = spec.setup.data
    joins = tuple(join.but(file=convert(join.file)) for join in data.joins)
    setup = spec.setup.with_data(file=data.file and convert(data.file), joins=joins)
    network = setup.network and setup.network.with_paths(convert)
    return spec.but(setup=setup.but(network=network, forecast=setup.forecast.with_paths(convert)))
