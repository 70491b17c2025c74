from harness import measure
from xlogit import MixedLogit, MultinomialLogit


def prepare(case, optimiser="BFGS"):
    table = case.long()
    given = {
        "X": table[case.names],
        "y": table["chosen"],
        "varnames": case.names,
        "alts": table["alternative"],
        "ids": table["situation"],
        "avail": None if case.available.all() else table["available"],
        "verbose": 0,
    }
    if case.random:
        randvars = dict.fromkeys(case.random, "n")
        given |= {"randvars": randvars, "panels": table["person"], "n_draws": case.draws}
        given |= {"optim_method": optimiser}

    def fit():
        model = MixedLogit() if case.random else MultinomialLogit()
        model.fit(**given)
        return model.loglikelihood, model.stderr

    return fit


measure(prepare)
