import numpy as np
import pytest

from core.models.learned.encoder import Features
from core.models.learned.kernels import branches, fused, walking, waves
from core.models.learned.kernels.loading import load_learned_kernels
from core.models.learned.networks.trainer import Trainer
from core.spec.families import FAMILIES
from tests.core import kit


def trained(family, learning=""):
    tables = f'[model]\nfamily = "{family}"\n[learning]\nepochs = 2\nmembers = 3\nwidth = 7\n{learning}'
    study = kit.estimated(kit.study_of(kit.logit_survey(150), kit.model_text('traits = ["income"]', tables=tables)))
    return study.results["m"].model, study.choices()


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("family", [name for name, each in FAMILIES.items() if each.learned and each.smooth])
def test_compiled_layers_give_what_torch_does(family, depth):
    model, data = trained(family, f"depth = {depth}")
    network, batch = model.predictor.network, model.predictor.network.batch(model.encoder().features(data))
    with_slopes = Features(*(each.clone().requires_grad_() for each in batch[:-1]), batch.available)
    expected = network(with_slopes).detach().numpy()
    assert model.member_scores(data) == pytest.approx(expected, abs=1e-12)
    assert model.member_scores(data.take(slice(5, 6))) == pytest.approx(expected[..., 5:6], abs=1e-12)


@pytest.mark.parametrize("family", [name for name, each in FAMILIES.items() if each.learned and each.smooth])
def test_training_never_reads_a_tensor_as_an_array_which_on_cuda_would_fail(family, monkeypatch):
    run = Trainer.run

    def without_arrays(trainer):
        with monkeypatch.context() as patched:
            patched.setattr("torch.Tensor.numpy", None)
            return run(trainer)

    monkeypatch.setattr(Trainer, "run", without_arrays)
    assert all(type(each) is np.ndarray for each in trained(family, "dropout = 0.1")[0].arrays.values())


def test_waves_are_cosines_far_from_zero_too():
    x, one = np.linspace(-300, 300, 1001)[None, None], np.ones((1, 1))
    assert waves.summed_waves(x, one[None], 0 * one, one) == pytest.approx(np.cos(x[0]), abs=1e-13)


def test_loading_compiles_the_only_version_of_each_kernel_that_is_used():
    load_learned_kernels()
    for family in ("asu_dnn", "gaussian_process", "tree"):
        model, data = trained(family)
        model.member_scores(data.take(np.zeros(3000, dtype=int)))
    model.mixed_scores(data.take(slice(2)), np.array([[False], [True]]))
    kernels = fused._run, branches.join_branches, waves.summed_waves, walking.add_leaves, walking.add_mixed_leaves
    assert [len(each.signatures) for each in kernels] == [1] * 5
