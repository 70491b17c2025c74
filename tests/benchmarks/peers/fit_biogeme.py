import pandas as pd
from biogeme import models, nests
from biogeme.biogeme import BIOGEME
from biogeme.database import Database
from biogeme.expressions import Beta, Draws, MonteCarlo, MultipleSum, PanelLikelihoodTrajectory, Variable, log
from biogeme.parameters import Parameters
from biogeme.results_processing import EstimateVarianceCovariance
from harness import cache_jax_compilation, measure

cache_jax_compilation()
HALTON = ("NORMAL_HALTON2", "NORMAL_HALTON3", "NORMAL_HALTON5")


def prepare(case, errors="Hessian"):
    table = {"chosen": case.chosen, "person": case.person}
    for j in range(len(case.alternatives)):
        table[f"available_{j}"] = case.available[:, j].astype(int)
        table |= {f"{name}_{j}": column for name, column in case.utility(j).items() if column is not None}
    table = pd.DataFrame(table)

    def fit():
        database = Database("survey", table.copy())
        if case.random:
            database.panel("person")
        biogeme = BIOGEME(
            database,
            log_likelihood(case, table.columns),
            parameters=Parameters(),
            number_of_draws=case.draws or 1,
            seed=1,
            # Doing without the Hessian is its remedy for a slow simulated model.
            calculating_second_derivatives="never" if errors == "BHHH errors" else "analytical",
            generate_html=False,
            generate_yaml=False,
            save_iterations=False,
        )
        biogeme.model_name = "benchmark"
        result = biogeme.estimate()
        kind = EstimateVarianceCovariance.BHHH if errors == "BHHH errors" else EstimateVarianceCovariance.ROBUST
        return result.final_log_likelihood, [result.get_parameter_std_err(n, kind) for n in result.beta_names]

    return fit


def log_likelihood(case, columns):
    b = {name: Beta(name, 0, None, None, 0) for name in case.names}
    for k, name in enumerate(case.random):
        b[name] += Beta(f"{name}_sd", 1, None, None, 0) * Draws(f"{name}_draw", HALTON[k])
    available = {j: Variable(f"available_{j}") for j in range(len(case.alternatives))}
    utilities = {
        j: MultipleSum([b[n] * Variable(f"{n}_{j}") if f"{n}_{j}" in columns else b[n] for n in case.utility(j)])
        for j in available
    }
    chosen = Variable("chosen")
    if case.random:
        return log(MonteCarlo(PanelLikelihoodTrajectory(models.logit(utilities, available, chosen))))
    if not case.nests:
        return models.loglogit(utilities, available, chosen)
    return nested(case, utilities, available, chosen)


def nested(case, utilities, available, chosen):
    position = case.alternatives.index
    groups = [(Beta(f"mu_{name}", 1, 1, 10, 0), nest["members"]) for name, nest in case.nests.items()]
    if isinstance(groups[0][1], list):
        tree = tuple(nests.OneNestForNestedLogit(mu, list(map(position, members))) for mu, members in groups)
        return models.lognested(utilities, available, nests.NestsForNestedLogit(list(utilities), tree), chosen)
    alpha = Beta("alpha_existing", 0.5, 0, 1, 0)
    allocation = {1: 1.0, "alpha_existing": alpha, "1 - alpha_existing": 1 - alpha}
    graph = tuple(
        nests.OneNestForCrossNestedLogit(mu, {position(name): allocation[a] for name, a in members.items()})
        for mu, members in groups
    )
    return models.logcnl(utilities, available, nests.NestsForCrossNestedLogit(list(utilities), graph), chosen)


measure(prepare)
