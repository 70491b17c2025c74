"""What is wrong with a model file's keys and values, in plain words."""

import re
import types
import typing
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from core.results import Problem
from core.results.words import listing, suggestion

_KINDS = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "string": "text in quotes",
    "tuple": "a list in square brackets",
    "dict": "a table, such as { name = value }",
}
_NO_KEYS = ("bool", "int", "float", "str", "[key]")  # pydantic ends a place with the type that it tried there


def explain(error: ValidationError, schema: type[BaseModel]) -> Iterator[Problem]:
    """Each failed check, with the nearest known key or value."""
    by_place: dict[str, list[ErrorDetails]] = {}
    for failure in error.errors():
        steps = failure["loc"][:-1] if failure["loc"][-1] in _NO_KEYS and failure["loc"][1:] else failure["loc"]
        by_place.setdefault(".".join(map(str, steps)), []).append(failure)
    for place, failures in by_place.items():
        first = failures[0]
        *parents, key = first["loc"]
        if first["type"] == "extra_forbidden":
            known = _keys(schema, parents)
            remedy = suggestion(str(key), known) or f"The known keys are {listing(known, most=30) or 'none'}."
            yield Problem(f"{place} is not a known key.", remedy)
        elif first["type"] == "missing":
            yield Problem(f"{place} is missing.", "Add it.")
        else:
            yield Problem(f"{place} can't be {first['input']!r}.", _remedy(failures))


def _remedy(failures: list[ErrorDetails]) -> str:
    first = failures[0]
    if first["type"] == "model_type":
        example = "{ start = -1 }, { fixed = -1 } or {}" if first["loc"][0] == "parameters" else "{ key = value }"
        return f"It is a table of settings: write {example}."
    if kinds := [_KINDS[kind] for each in failures if (kind := each["type"].split("_")[0]) in _KINDS]:
        return f"It should be {', or '.join(kinds)}."
    if first["loc"] == ("model", "family") and re.search("(?i)mix|nest|latent|^mnl|multinom", str(first["input"])):
        return "Leave it out: distributions, [nests] and [classes] decide the kind of logit."
    allowed = str(first.get("ctx", {}).get("expected", "")).split("'")[1::2]
    return f"{first['msg'].replace('Input', 'It')}. {suggestion(str(first['input']), allowed)}".strip()


def _keys(schema: Any, path: list[int | str]) -> list[str]:
    """The keys allowed in the table at `path`."""
    for step in path:
        origin = typing.get_origin(schema)
        if origin is None:
            schema = schema.model_fields[step].annotation
        else:
            schema = typing.get_args(schema)[-1 if issubclass(origin, Mapping) else 0]
        if isinstance(schema, types.UnionType):  # an optional table
            schema = typing.get_args(schema)[0]
    return [field.alias or name for name, field in schema.model_fields.items()]
