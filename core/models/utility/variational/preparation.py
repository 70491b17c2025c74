"""All that comes before a variational fit: the checks, the plain logit and the priors."""

from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.optimiser import Climb
from core.models.utility.baseline import Baseline
from core.models.utility.diagnosis.examination import Examination, examine
from core.models.utility.diagnosis.identification import unidentified
from core.models.utility.fitting import starts_from
from core.models.utility.structure.structure import Structure
from core.models.utility.variational.peak import Beliefs
from core.models.utility.variational.priors import Prior, priors_of
from core.models.utility.variational.support import out_of_range, unsupported
from core.results import Progress
from core.results.problem import Problems
from core.spec import Spec


@dataclass(frozen=True)
class Prepared:
    exam: Examination
    structure: Structure
    baseline: Baseline
    plain: Climb  # to the plain logit's optimum, which may have run away
    priors: dict[str, Prior]

    def start(self, beliefs: Beliefs) -> dict[str, float]:
        """From the plain logit, but within the priors' reach and off the bounds."""
        structure, starts = self.structure, starts_from(self.exam, self.baseline, self.plain.values)
        values = structure.start(starts.spread_out(structure, starts.inherited(structure)))
        values = np.clip(values, beliefs.mean - 4 * beliefs.sd, beliefs.mean + 4 * beliefs.sd)
        margin = np.minimum(beliefs.sd, beliefs.upper - beliefs.lower) / 100
        return structure.named(np.clip(values, beliefs.lower + margin, beliefs.upper - margin))


def examine_bayesian(spec: Spec, data: ChoiceData, progress: Progress) -> Examination:
    if refusals := Problems(unsupported(spec.model)):
        return Examination(refusals)
    exam = examine(spec, data, progress)
    if exam.structure:
        exam.problems += out_of_range(exam.structure)
    return exam


def prepared(spec: Spec, data: ChoiceData, progress: Progress) -> Prepared:
    """Raises InputError with everything that stands in the way."""
    exam = examine_bayesian(spec, data, progress)
    exam.problems.stop_on_errors()
    structure, baseline = exam.structure, exam.baseline
    assert structure and baseline
    plain = baseline.solve(lambda value: progress.report("Starting from the plain logit"))
    if baseline.curved and not spec.model.random:
        Problems(unidentified(baseline, baseline.spread_at(plain.values), baseline.structure.names)).stop_on_errors()
    return Prepared(exam, structure, baseline, plain, priors_of(structure, baseline, plain.values, progress))
