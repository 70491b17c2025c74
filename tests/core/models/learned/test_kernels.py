import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from core.models.learned.encoder import Features
from core.models.learned.kernels import branches, fused, walking, waves
from core.models.learned.kernels.loading import load_learned_kernels
from core.models.learned.networks.trainer import Trainer
from core.models.learned.trees.forest import Tree, packed, scores_of
from core.spec.families import FAMILIES
from tests.core import kit


def trained(family, learning=""):
    tables = f'[model]\nfamily = "{family}"\n[learning]\nepochs = 2\nmembers = 3\nwidth = 7\n{learning}'
    study = kit.fitted(kit.logit_survey(150), kit.model_text('traits = ["income"]', tables=tables))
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


@pytest.mark.parametrize("leaves", [2, 128, 129])  # 129 leaves have more nodes than a byte can number
def test_trees_of_any_size_give_what_scikit_learn_does(leaves):
    random = np.random.default_rng(0)
    table = random.normal(size=(1100, 5)).astype(np.float32)
    grown = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0).fit(table, random.normal(size=len(table)))
    nodes = grown.tree_
    tree = Tree(nodes.feature, nodes.threshold, nodes.children_left, nodes.children_right, nodes.value.ravel())
    assert scores_of(packed([(tree, 0, 0)]), table, 1, 1).ravel() == pytest.approx(grown.predict(table), abs=1e-14)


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


@pytest.mark.parametrize("zones", [3, 24])
def test_a_network_gives_repeated_situations_the_scores_that_each_has_alone(zones):
    modes = ("c", *(f"z{number}" for number in range(zones - 1)))  # c is not always there
    frame = kit.as_long(kit.logit_survey(60, modes=modes), modes)
    frame = frame.assign(
        job=np.array(["none", "part", "full"])[frame.id % 3], seat=np.resize(list("xyyxy"), len(frame))
    )
    tables = '[model]\nfamily = "asu_dnn"\n[learning]\nepochs = 2\nwidth = 6\nmembers = 3\n[alternatives."*"]\n'
    tables += 'attributes = { time = "time", cost = "cost / income", seat = "seat" }'
    study = kit.fitted(
        frame,
        kit.model_text('traits = ["income", "job"]', tables=tables, modes=(), long=True, b_time=None, b_cost=None),
    )
    model, data = study.results["m"].model, study.choices()
    copies = np.random.default_rng(0).integers(len(data), size=3000)
    assert model.predictor.repeated_scores(model.encoder(), data.take(copies)) is not None
    assert model.member_scores(data.take(copies)) == pytest.approx(model.member_scores(data)[..., copies], abs=1e-12)
