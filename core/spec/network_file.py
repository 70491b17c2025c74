"""A model file's [network] also names the paths, which a study holds as its survey, and gives the utility."""

from core.results import InputError
from core.spec.base import Formula
from core.spec.network import Network
from core.spec.setup import EVERY_OTHER, Data
from core.spec.spec import Spec


class NetworkTable(Network):
    paths: str = ""
    utility: Formula = ""


def unpacked(spec: Spec) -> Spec:
    """From the file's layout to the study's."""
    setup, model, table = spec.setup, spec.model, spec.setup.network
    if not isinstance(table, NetworkTable):
        if model.options.family == "recursive_logit" or model.options.discount != 1:
            cause = "A recursive logit, and its discount, are for routes, and the model file has no [network]."
            raise InputError.of(cause, "Add [network] with its links, paths and utility.")
        return spec
    if setup.data != Data() or setup.variables or setup.alternatives:
        cause = "A route model has [network] in place of [data], [variables] and [alternatives]."
        raise InputError.of(cause, "Remove them, or remove [network].")
    if model.options.family not in ("logit", "recursive_logit"):
        raise InputError.of(f"{model.family_name} is not for routes.", 'Write family = "recursive_logit".')
    network = Network(**{name: value for name, value in table if name in Network.model_fields})
    return Spec(
        setup=setup.but(network=network).with_data(file=table.paths, read=network.reading("paths")),
        model=model.but(utilities={EVERY_OTHER: table.utility}).with_options(family="recursive_logit"),
    )


def packed(spec: Spec) -> Spec:
    setup = spec.setup
    if not setup.network:
        return spec
    network = setup.network.with_reading("paths", setup.data.read)
    table = NetworkTable(**dict(network), paths=setup.data.file, utility=spec.model.utility(EVERY_OTHER) or "")
    return spec.but(setup=setup.but(network=table, data=Data()))
