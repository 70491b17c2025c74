"""What the Data tab holds: how a table becomes choices. Every model of a study shares it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from core.spec.base import ONE_OR_MORE, Formula, Frozen, Names, Reading
from core.spec.forecast import Forecast
from core.spec.network import Network

EVERY_OTHER = "*"  # stands for each alternative that is not listed

Code = bool | int | float | str
# Kinds of unusable choice situation that the user may choose to leave out.
Skip = Literal["no_choice", "several_choices", "unknown_choice", "chosen_unavailable", "nothing_available"]


def _named_alike(keys: object) -> object:
    """A name, or a list of names, is of keys that both tables call the same."""
    names = [keys] if isinstance(keys, str) else keys
    return {str(name): name for name in names} if isinstance(names, list) else keys


class Join(Frozen):
    """Another table whose columns are added to each row by key."""

    file: str
    on: Annotated[dict[str, str], BeforeValidator(_named_alike)]  # the survey's column: the other table's column
    prefix: str = ""  # put before the names of the added columns
    unmatched: Literal["stop", "blank"] = "stop"
    read: Reading = Reading()


class Data(Frozen):
    file: str = ""
    read: Reading = Reading()
    joins: Annotated[tuple[Join, ...], ONE_OR_MORE] = ()
    keep: Formula | None = None
    leave_out: Names = ()  # formulas; a situation goes if one is true in any of its rows
    skip: Annotated[tuple[Skip, ...], ONE_OR_MORE] = ()
    choice: str = ""
    situation: Names = ()
    alternative: str | None = None
    person: Names = ()
    cluster: Names = ()
    weight: Formula | None = None
    weight_kind: Literal["survey", "count"] = "survey"
    traits: Names = ()
    categorical: Names = ()
    less_is_better: Names = ()
    unconfirmed: Names = ()  # guesses that the user has still to confirm; see core.data.guess.doubts

    @property
    def is_long(self) -> bool:
        return bool(self.situation or self.alternative)

    @property
    def clustered_by(self) -> tuple[str, ...]:
        """The columns that errors, splits and resamples go by."""
        return self.cluster or self.person


class Alternative(Frozen):
    code: Code | None = None  # its value in the file; by default its name
    available: Formula | None = None
    attributes: dict[str, Formula] = {}  # each is a column's name or a formula


class Note(Frozen):
    """What the user has said about a column, a derived column or an attribute."""

    label: str = ""
    unit: str = ""
    kind: Literal["time", "cost"] | None = None
    # Codes that mean "no answer". An empty list says that the column was checked and has none.
    missing: Annotated[tuple[float | str, ...], ONE_OR_MORE] | None = None


def _after(alternative: str, label: str) -> str:
    rest = label[len(alternative) + 1 :]
    is_named = label.lower().startswith(f"{alternative.lower()} ") and rest[:1].isalpha()  # not as in "Car (min)"
    return rest[:1].upper() + rest[1:] if is_named else label


class Setup(Frozen):
    data: Data = Data()
    variables: dict[str, Formula] = {}  # in order; one with a column's name takes that column's place
    alternatives: dict[str, Alternative] = {}
    columns: dict[str, Note] = {}
    network: Network | None = None  # of a route study, whose table is the observed paths
    forecast: Forecast = Forecast()

    @property
    def tables(self) -> tuple[str, ...]:
        """The files that a study holds besides its survey."""
        return (*(self.network.files if self.network else ()), *self.forecast.files)

    def with_data(self, **changes: Any) -> "Setup":
        return self.but(data=self.data.but(**changes))

    def with_note(self, *names: str, **changes: Any) -> "Setup":
        return self.but(columns={**self.columns, **{name: self.note(name).but(**changes) for name in names}})

    def note(self, name: str) -> Note:
        return self.columns.get(name, Note())

    def label(self, name: str) -> str:
        return self.note(name).label or self._implied_label(name) or name

    def _implied_label(self, name: str) -> str:
        """A mark of filled blanks is called after its column. An attribute is "Time" for "Car time" and "Bus time"."""
        if name.endswith("_unknown") and (name in self.variables or name in self.attribute_names):
            return f"{self.label(name.removesuffix('_unknown'))} unknown"
        if not (label := self._agreed_label(name)):
            return ""
        others = {*self.attribute_names, *self.data.traits} - {name}
        taken = (self.note(each).label or self._agreed_label(each) or each for each in others)
        return "" if label.casefold() in map(str.casefold, taken) else label

    def _agreed_label(self, name: str) -> str:
        held = {owner: each.attributes[name] for owner, each in self.alternatives.items() if name in each.attributes}
        labels = {_after(owner, self.note(column).label) for owner, column in held.items()}
        return labels.pop() if len(labels) == 1 else ""

    def alternative(self, name: str) -> Alternative:
        return self.alternatives.get(name) or self.alternatives.get(EVERY_OTHER, Alternative())

    def essence(self) -> tuple[object, ...]:
        """All that decides how a table becomes choices; not labels, units or roles."""
        data = self.data.model_dump(
            exclude={"file", "read", "joins", "traits", "categorical", "less_is_better", "unconfirmed"}
        )
        missing = {name: note.missing for name, note in self.columns.items() if note.missing}
        network = self.network and self.network.essence()
        return data, list(self.variables.items()), list(self.alternatives.items()), missing, network

    def wording(self) -> tuple[object, ...]:
        """The labels, units and roles, which change a finding without changing the choices."""
        return self.columns, self.data.traits, self.data.categorical, self.data.less_is_better

    @property
    def attribute_names(self) -> tuple[str, ...]:
        return tuple({name: None for each in self.alternatives.values() for name in each.attributes})
