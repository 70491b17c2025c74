"""Trains a network of any family, and makes one again from its arrays."""

import numpy as np
import torch

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.learned.encoder import Encoder, Features
from core.models.learned.networks.asu_dnn import AlternativeSpecific
from core.models.learned.networks.attention import Attention
from core.models.learned.networks.cnn import Convolutional
from core.models.learned.networks.f_dnn import FullyConnected
from core.models.learned.networks.gaussian_process import GaussianProcess
from core.models.learned.networks.l_mnl import LearningLogit
from core.models.learned.networks.network import Network
from core.models.learned.networks.repeats import repeated_scores
from core.models.learned.networks.reslogit import ResLogit
from core.models.learned.networks.skip_nn import ChoiceSetNetwork
from core.models.learned.networks.tastenet import TasteNet
from core.models.learned.networks.trainer import Trainer
from core.models.learned.plan import Examples, Plan, Trained, batches
from core.results import InputError, Progress

_CACHED = 1 << 18  # numbers in a tensor, while it still fits in the processor's cache
NETWORKS: dict[str, type[Network]] = {
    "asu_dnn": AlternativeSpecific,
    "f_dnn": FullyConnected,
    "skip_nn": ChoiceSetNetwork,
    "l_mnl": LearningLogit,
    "tastenet": TasteNet,
    "reslogit": ResLogit,
    "gaussian_process": GaussianProcess,
    "attention": Attention,
    "cnn": Convolutional,
}


def train(plan: Plan, examples: Examples, progress: Progress) -> Trained:
    network, device = _untrained(plan), "cuda" if torch.cuda.is_available() else "cpu"
    history, kept = Trainer(network, examples, progress, device).run()
    estimates = _for_prediction(network).conclude(examples, progress)
    arrays = {name: each.numpy().copy() for name, each in network.state_dict().items()}
    return Trained(arrays, network.size, history, kept, estimates, device)


class NetworkPredictor:
    def __init__(self, plan: Plan, arrays: dict[str, Array]) -> None:
        self.network = _for_prediction(_untrained(plan))
        try:
            self.network.load_state_dict({name: torch.tensor(arrays[name]) for name in self.network.state_dict()})
        except (KeyError, RuntimeError) as error:
            raise InputError.of("The saved weights do not fit this model.", "Estimate it again.") from error

    def scores(self, features: Features) -> Array:
        (alternatives, situations), network = features.available.shape, self.network
        pieces = map(
            features.take, batches(situations, alternatives * network.settings.members * network.held, _CACHED)
        )
        return np.concatenate([network(network.batch(each)).numpy() for each in pieces], axis=-1)

    def repeated_scores(self, encoder: Encoder, data: ChoiceData) -> Array | None:
        return repeated_scores(self.network, encoder, data) if type(self.network) is AlternativeSpecific else None

    def draws(self, features: Features) -> Array | None:
        draws = self.network.draws(self.network.batch(features))
        return None if draws is None else draws.numpy()

    def tastes(self, features: Features) -> dict[str, Array]:
        return {name: each.numpy() for name, each in self.network.tastes(self.network.batch(features)).items()}


class _Mixer(NetworkPredictor):
    network: FullyConnected

    def mixed_scores(self, corners: Features, subsets: Array) -> Array:
        mixing = np.vstack([1.0 - subsets.sum(axis=1), subsets.T])
        return self.network.utilities(self.network.batch(corners)).fused(mixing=mixing).permute(3, 1, 0, 2).numpy()


def predictor(plan: Plan, arrays: dict[str, Array]) -> NetworkPredictor:
    mixes = issubclass(NETWORKS[plan.spec.model.options.family], FullyConnected)
    return (_Mixer if mixes else NetworkPredictor)(plan, arrays)


def _untrained(plan: Plan) -> Network:
    torch.set_num_threads(1)  # on steps this small, threads wait for each other: ten times slower on a busy computer
    return NETWORKS[plan.spec.model.options.family](plan)


def _for_prediction(network: Network) -> Network:
    """In float64, since an elasticity is the response to a nudge of one part in a million."""
    return network.cpu().double().eval().requires_grad_(False)
