"""Writes a model file with the advisor's terms added."""

from argparse import Namespace
from zipfile import is_zipfile

from core.analyses.advisor.analysis import ADVICE
from core.analyses.advisor.offers import offers_in
from core.commands.common import Outcome, fitted, found, unconverged
from core.project.model_file import free_data_path, save_model_file, source_problem
from core.results import InputError, Progress


def advise(options: Namespace, progress: Progress) -> Outcome:
    given = {"terms": options.terms, "bar": options.bar, "held_out": options.held_out, "seed": options.seed}
    settings = ADVICE.parse({key: value for key, value in given.items() if value is not None})
    if (output := options.output) and (output.suffix.lower() != ".toml" or output.resolve() == options.file.resolve()):
        raise InputError.of(
            f"The advised model can't be written to {output.name}.", "Give a new name that ends in .toml."
        )
    study, name = fitted(options, progress)
    if not (fit := study.results[name].model.fit).converged:
        return unconverged(fit.problems)
    finding = ADVICE.run(study, name, settings, progress)
    ranked = [offer for offer in offers_in(finding) if offer.together]
    if output:
        advised = study.with_model(
            name, next((each.together for each in ranked[::-1] if each.together), study.models[name])
        )
        # A project may outlive its data file, and then the data is written out too.
        is_lost = is_zipfile(options.file) and source_problem(study, progress)
        save_model_file(advised, name, output, free_data_path(output) if is_lost else None, progress)
    return found(finding, parameters_added=ranked[-1].parameters if ranked else 0)
