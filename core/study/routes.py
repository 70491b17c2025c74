"""A route study's network and trips."""

import threading
from dataclasses import replace

import pandas as pd

from core.data.network import Roads, Trips, roads_of, trips_of
from core.data.survey import Survey
from core.models.routes.fitted import RouteModel
from core.models.routes.prediction import load
from core.results import InputError, Progress
from core.results.table import inert
from core.spec import Setup
from core.spec.network import Network
from core.study.study import Study

_lock = threading.Lock()
_latest: tuple[object, Roads, Trips] | None = None


def empty_route_study() -> Study:
    return Study(Survey(pd.DataFrame({"trip": [], "link": []}, dtype=float), "Routes"), Setup(network=Network()))


def route_data(study: Study) -> tuple[Roads, Trips]:
    """Raises InputError while the tables are incomplete or at odds."""
    global _latest
    network = study.setup.network
    assert network
    with _lock:
        key = study.digest, network.essence()
        if not _latest or _latest[0] != key:
            roads = roads_of(network, study.tables)
            if not study.setup.data.file:
                raise InputError.of("No table of trips is named.", 'Choose one, or add paths = "…" under [network].')
            _latest = key, roads, trips_of(study.survey, network, roads)
        return _latest[1:]


def route_model(study: Study, name: str) -> RouteModel:
    model = study.results[name].model
    assert isinstance(model, RouteModel)
    return model


def predicted_flows(study: Study, name: str, paths: Survey, progress: Progress) -> pd.DataFrame:
    """A row for each link, in its table's order: how often these trips are expected to use it."""
    if (network := study.setup.network) and paths.digest != study.survey.digest:  # its trip 17 is another trip
        study = study.with_setup(study.setup.but(network=network.but(leave_out=())))
    roads, trips = route_data(replace(study, survey=paths))
    names = pd.DataFrame(dict(zip(("link", "from_node", "to_node"), roads.names(slice(None)), strict=True))).map(inert)
    predicted = load(route_model(study, name), roads, trips, progress).flows
    return names.assign(observed=trips.flows(len(names)), predicted=predicted)
