from harness import measure
from torchdcm import (
    Beta,
    ChoiceDataset,
    MixedLogit,
    MultinomialLogit,
    Nest,
    NestedLogit,
    RandomCoefficient,
    UtilitySpec,
)


def prepare(case):
    table = case.long()
    table["alternative"] = [case.alternatives[j] for j in table["alternative"]]
    data = ChoiceDataset.from_long(
        table,
        obs_id="situation",
        alt_id="alternative",
        choice="chosen",
        variables=case.names,
        availability="available",
        individual_id="person" if case.random else None,
    )
    spec = UtilitySpec()
    for j, alternative in enumerate(case.alternatives):
        terms = [Beta(name) if column is None else Beta(name) * name for name, column in case.utility(j).items()]
        spec.utility(alternative, sum(terms[1:], terms[0]))

    def model():
        if case.random:
            return MixedLogit(spec, [RandomCoefficient(name) for name in case.random], n_draws=case.draws)
        if case.nests:
            nests = {name: Nest(nest["members"]) for name, nest in case.nests.items()}
            alone = [a for a in case.alternatives if all(a not in n.alternatives for n in nests.values())]
            return NestedLogit(spec, nests | {name: Nest([name], init=1, fixed=True) for name in alone})
        return MultinomialLogit(spec)

    def fit():
        result = model().fit(data)
        return result.loglike, result.bse

    return fit


measure(prepare)
