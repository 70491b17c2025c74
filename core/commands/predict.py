"""Gives each situation's probabilities."""

from argparse import Namespace

from core.analyses.forecast.futures import scenarios_of
from core.commands.common import Outcome, fitted, unconverged
from core.data.files import load_survey
from core.results import InputError, Progress
from core.study.predictions import predictions, predictions_csv, scenario_predictions
from core.study.routes import predicted_flows


def predict(options: Namespace, progress: Progress) -> Outcome:
    study, name = fitted(options, progress)
    model, survey = study.results[name].model, study.survey
    if not model.fit.converged:
        return unconverged(model.fit.problems)
    if options.on:
        survey = load_survey(study.setup.data.but(file=str(options.on.absolute())), progress, survey.columns)
    if study.setup.network and options.scenario:
        raise InputError.of(
            "Named scenarios are for surveys, and this is a study of routes.", "Use `whichway analyse link_scenario`."
        )
    if study.setup.network:
        flows = predicted_flows(study, name, survey, progress)
        return Outcome(0, {"flows": flows.to_dict("records")}, predictions_csv(flows))
    if (title := options.scenario) and options.on:
        raise InputError.of("A scenario can't be combined with --on.", "Name the file in the scenario.")
    if title:
        table, problems = scenario_predictions(study, name, title, scenarios_of(study, title)[title], progress)
    else:
        table, problems = predictions(study.choice_model(name), survey, options.ids)
    if options.json:
        return Outcome(0, {"probabilities": table.to_dict("records")}, "", problems)
    return Outcome(0, {}, predictions_csv(table), problems)
