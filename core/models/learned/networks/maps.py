"""Where a network looks among the alternatives. Each map is (judged, looked at, members, situations)."""

import torch

from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.networks.attention import Attention
from core.models.learned.networks.cnn import Convolutional
from core.models.learned.networks.network import Network


def attention(network: Network, features: Features) -> Array:
    """The mean over layers."""
    assert isinstance(network, Attention)
    return torch.stack(network.attended(network.batch(features))[1]).mean(dim=0).numpy()


def cam(network: Network, features: Features) -> Array:
    """Zhou and others (2016). The head is linear around each row, which gives each utility its weights."""
    assert isinstance(network, Convolutional)
    batch = network.batch(features)
    maps = network.maps(batch).requires_grad_()
    (weights,) = torch.autograd.grad(network.judged(batch, maps).sum(), maps)  # each utility reads its own place
    return torch.einsum("jmnc,kmnc->jkmn", weights, maps.detach()).numpy()


def grad_cam(network: Network, features: Features) -> Array:
    """Selvaraju and others (2017), for the log of each probability."""
    assert isinstance(network, Convolutional)
    batch = network.batch(features)
    maps = network.maps(batch).requires_grad_()
    chances = network.offered(network.judged(batch, maps), batch.available).log_softmax(dim=0)
    slopes = torch.stack([torch.autograd.grad(each.sum(), maps, retain_graph=True)[0] for each in chances])
    weights = slopes.sum(dim=1) / batch.available.sum(dim=0)[..., None]
    return torch.einsum("jmnc,kmnc->jkmn", weights, maps.detach()).relu().numpy()
