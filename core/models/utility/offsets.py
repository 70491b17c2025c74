"""A calibration's constants, written into the utilities as fixed parameters."""

from collections.abc import Collection, Mapping

from core.formula import quoted
from core.spec import Parameter, Spec
from core.spec.terms.names import fresh, slug


def with_offsets(spec: Spec, offsets: Mapping[str, float], columns: Collection[str]) -> Spec:
    if not offsets:
        return spec
    model = spec.model
    taken = {*columns, *spec.setup.variables, *spec.setup.attribute_names, *model.parameters}
    utilities, parameters = dict(model.utilities), dict(model.parameters)
    for alternative, offset in offsets.items():
        name = fresh(slug("calibration", alternative), taken)
        utilities[alternative] = f"{quoted(name)} + ({model.utility(alternative)})"
        parameters[name] = Parameter(fixed=offset)
    return spec.but(model=model.but(utilities=utilities, parameters=parameters))
