"""What every table of the model file has in common."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _as_name(value: object) -> object:
    return str(value) if type(value) is int else value  # a zone is named by its number


def _as_tuple(value: object) -> object:
    return (value,) if isinstance(value, str | int | float | dict) else value


def _as_text(value: object) -> object:
    return str(value + 0) if isinstance(value, int | float) else value  # true becomes 1


Label = Annotated[str, BeforeValidator(_as_name)]
ONE_OR_MORE = BeforeValidator(_as_tuple)
Names = Annotated[tuple[Label, ...], ONE_OR_MORE]
Formula = Annotated[str, BeforeValidator(_as_text)]  # a bare number is a formula too
Real = Annotated[float, Field(strict=True)]  # strict, or `fixed = true` would mean 1


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, ser_json_inf_nan="constants")

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**{**dict(self), **changes})


class Reading(Frozen):
    """How to read a file. What is not given is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: Annotated[int, Field(ge=0, le=1_000_000)] | None = None  # counted from 1; 0 if there are no names
