import jax
from harness import cache_jax_compilation, measure
from jaxlogit.mixed_logit import ConfigData, MixedLogit

jax.config.update("jax_enable_x64", True)
cache_jax_compilation()


def prepare(case, optimiser="L-BFGS-scipy"):
    table = case.long()

    def fit():
        model = MixedLogit()
        model.fit(
            X=table[case.names],
            y=table["chosen"],
            varnames=case.names,
            alts=table["alternative"],
            ids=table["situation"],
            randvars=dict.fromkeys(case.random, "n"),
            config=ConfigData(
                avail=None if case.available.all() else table["available"],
                panels=table["person"],
                n_draws=case.draws,
                optim_method=optimiser,
            ),
        )
        return model.loglikelihood, model.stderr

    return fit


measure(prepare)
