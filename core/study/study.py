"""Everything that the user has made, as one frozen value. An edit gives a new study."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import TYPE_CHECKING

from core.results import Finding, InputError, Problem, Repair
from core.spec import Model, Setup, Spec
from core.study.report import Report

if TYPE_CHECKING:  # the window starts without the numerical libraries
    from core.data.choices import ChoiceData
    from core.data.survey import Survey
    from core.models import AnyModel
    from core.models.contract import FittedModel

EARLIER = "earlier "  # before the key of a finding in old words; it is shown only if it can't be computed again
NOT_FOR_ROUTES = Problem(
    "That is for choices among alternatives, and this is a study of routes.",
    "Its analyses are estimates, flows, routes, link_scenario and busiest_links.",
)


@dataclass(frozen=True, eq=False)
class Result:
    model: "AnyModel"  # it carries the specification that made it
    data_digest: str
    versions: Mapping[str, str]  # of Whichway and its libraries
    findings: Mapping[str, Finding] = field(default_factory=dict)  # by `Analysis.key`


@dataclass(frozen=True)
class JointFinding:
    """A finding about all the models, with what they and the data were at the time."""

    finding: Finding
    data_digest: str
    specs: dict[str, Spec]


@dataclass(frozen=True, eq=False)
class Study:
    survey: "Survey"  # with its joins made
    setup: Setup = field(default_factory=Setup)
    models: Mapping[str, Model] = field(default_factory=dict)
    results: Mapping[str, Result] = field(default_factory=dict)  # by model name; they may be out of date
    joint: Mapping[str, JointFinding] = field(default_factory=dict)  # by `Analysis.key`; so may these
    tables: Mapping[str, "Survey"] = field(default_factory=dict)  # by the file names in `Setup.tables`
    report: Report = field(default_factory=Report)

    @property
    def digest(self) -> str:
        """A hash of all the data that models are fitted on."""
        if not self.setup.network:
            return self.survey.digest
        tables = (self.survey, *(self.tables[file] for file in self.setup.network.files))
        return sha256("".join(table.digest for table in tables).encode()).hexdigest()

    def spec(self, name: str) -> Spec:
        return Spec(setup=self.setup, model=self.models[name])

    def choices(self) -> "ChoiceData":
        """Raises InputError while the set-up is incomplete. The first call is slow on a large table."""
        from core.data.prepare import prepared

        if self.setup.network:
            raise InputError(NOT_FOR_ROUTES)
        return prepared(self.survey, self.setup)

    def choice_model(self, name: str) -> "FittedModel":
        """The named result's model, for what can't be done with a model of routes."""
        from core.models.routes.fitted import RouteModel

        if isinstance(model := self.results[name].model, RouteModel):
            raise InputError(NOT_FOR_ROUTES)
        return model

    def is_current(self, name: str) -> bool:
        """Whether the model has a result that today's data and specification would give again."""
        result = self.results.get(name)
        if result is None or result.data_digest != self.digest:
            return False
        return result.model.spec.fits_like(self.spec(name))

    def joint_finding(self, key: str) -> Finding | None:
        """The finding, if it is of today's data and of every model as it is today."""
        kept = self.joint.get(key)
        if kept is None or kept.data_digest != self.digest or kept.specs.keys() != self.models.keys():
            return None
        return kept.finding if all(spec.fits_like(self.spec(name)) for name, spec in kept.specs.items()) else None

    def stamped(self, finding: Finding) -> JointFinding:
        return JointFinding(finding, self.digest, {name: self.spec(name) for name in self.models})

    def with_joint(self, key: str, kept: JointFinding) -> "Study":
        """The latest comes last."""
        return replace(self, joint={**{each: old for each, old in self.joint.items() if each != key}, key: kept})

    def with_setup(self, setup: Setup) -> "Study":
        return replace(self, setup=setup)

    def with_model(self, name: str, model: Model) -> "Study":
        return replace(self, models={**self.models, name: model})

    def with_spec(self, name: str, spec: Spec) -> "Study":
        return self.with_setup(spec.setup).with_model(name, spec.model)

    def with_result(self, name: str, result: Result) -> "Study":
        return replace(self, results={**self.results, name: result})

    def with_finding(self, name: str, key: str, finding: Finding) -> "Study":
        result = self.results[name]
        return self.with_result(name, replace(result, findings={**result.findings, key: finding}))

    def repaired(self, name: str, repair: Repair) -> "Study":
        """With a repair made to the set-up, or to the named model if there is one."""
        from core.spec.repairs import apply_repair
        from core.spec.terms.removal import with_lost_attributes_written_out as whole

        spec = apply_repair(Spec(setup=self.setup, model=self.models.get(name, Model())), repair)
        study = self.with_spec(name, spec) if name in self.models else self.with_setup(spec.setup)
        models = {key: whole(each, self.setup, spec.setup, self.survey.columns) for key, each in study.models.items()}
        return study if models == study.models else replace(study, models=models)

    def renamed(self, name: str, new_name: str) -> "Study":
        models = {new_name if key == name else key: model for key, model in self.models.items()}
        results = {new_name if key == name else key: result for key, result in self.results.items()}
        return replace(self, models=models, results=results, report=self.report.renamed(name, new_name))

    def without(self, name: str) -> "Study":
        models = {key: model for key, model in self.models.items() if key != name}
        return replace(self, models=models, results={k: r for k, r in self.results.items() if k != name})

    def unused_name(self, stem: str = "Model") -> str:
        names = (f"{stem} {number}" for number in range(1, len(self.models) + 2))
        return next(name for name in names if name not in self.models)
