"""How an analysis declares itself, so that the window and the command line can offer it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, Generic, Literal, TypeVar

from pydantic import ValidationError

from core.analyses.common import unconverged
from core.models import AnyModel
from core.models.contract import FittedModel
from core.models.routes.fitted import RouteModel
from core.results import Finding, InputError, Progress
from core.spec.base import Frozen
from core.spec.mistakes import explain
from core.study.routes import route_data
from core.study.study import NOT_FOR_ROUTES, Study

OptionsT = TypeVar("OptionsT", bound=Frozen)
Topic = Literal["importance", "response", "person", "sense", "fairness", "network"]
QUESTIONS: dict[Topic, str] = {
    "importance": "What matters most?",
    "response": "How does an attribute change the choice?",
    "person": "Why this person?",
    "sense": "Does the model behave sensibly?",
    "fairness": "Is it fair?",
    "network": "What does the network look at?",
}


@dataclass(frozen=True)
class Analysis(Generic[OptionsT]):
    name: str  # on the command line
    title: str
    question: str  # what it answers, in the user's words
    # Its fields all have defaults, a `title` and a one-sentence `description`; the window builds a form.
    options: type[OptionsT]
    compute: Callable[[Study, str, OptionsT, Progress], Finding]  # given the name of a fitted model
    # Why it can't be run on a model of choices, or "".
    obstacle: Callable[[FittedModel], str] = lambda model: ""
    # For an option picked from a list that depends on the model: {value: label}, the default first.
    menus: Mapping[str, Callable[[Study, str], dict[str, str]]] = field(default_factory=dict)
    # The same, for a list that depends on the other options too.
    linked_menus: Mapping[str, Callable[[Study, str, OptionsT], dict[str, str]]] = field(default_factory=dict)
    slow: bool = False  # it refits the model, so it waits to be asked for
    of_all_models: bool = False  # it needs no result, and its finding is kept with the study
    topic: Topic = "response"  # the question of the Explanation tab that it is listed under
    load: Callable[[], object] = lambda: None  # its libraries and kernels, which are not part of its time
    basis: Callable[[Study], str] = lambda study: ""  # what a finding depends on besides the fit and the options
    reads: Literal["choices", "routes", "either"] = "choices"  # the kind of study that it is for

    def parse(self, settings: Mapping[str, Any]) -> OptionsT:
        try:
            return self.options.model_validate(settings)
        except ValidationError as error:
            raise InputError(*explain(error, self.options)) from error

    def key(self, options: OptionsT | None = None, study: Study | None = None) -> str:
        """What its finding is kept under in a result. One that has a `basis` needs the study."""
        settings = options.model_dump_json(exclude_defaults=True) if options else "{}"
        key = self.name if settings == "{}" else f"{self.name} {settings}"
        basis = self.basis(study) if study else ""
        return f"{key} #{sha256(basis.encode()).hexdigest()[:16]}" if basis else key

    def obstacle_to(self, model: AnyModel) -> str:
        """Why it can't be run on the model, if there is a reason."""
        if isinstance(model, RouteModel):
            return unconverged(model) if self.reads == "routes" else ""
        return self.obstacle(model)

    def check_kind(self, study: Study) -> None:
        if self.reads == "choices" and study.setup.network:
            raise InputError(NOT_FOR_ROUTES)
        if self.reads == "routes" and not study.setup.network:
            raise InputError.of(f"{self.name} is for routes, and this study has no network.")

    def run(self, study: Study, name: str, options: OptionsT | None, progress: Progress) -> Finding:
        self.check_kind(study)
        if not self.of_all_models and not study.is_current(name):
            raise InputError.of(f"{name} has no result for today's data and specification.", "Estimate it.")
        if not self.of_all_models and (reason := self.obstacle_to(study.results[name].model)):
            raise InputError.of(reason)
        (route_data if study.setup.network else Study.choices)(study)  # reading is not part of its time
        if not self.of_all_models and study.results[name].model.fit.training:
            progress.report("Loading the trained model")  # in a reopened project, with the library that runs it
            study.choice_model(name).probabilities(study.choices().take(slice(1)))
        self.load()
        start = time.perf_counter()
        finding = self.compute(study, name, options or self.options(), progress)
        return replace(finding, seconds=time.perf_counter() - start)
