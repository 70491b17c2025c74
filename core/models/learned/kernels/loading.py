"""Calls every kernel once, so that it is compiled before it is needed."""

import numpy as np

from core.models.learned.kernels.branches import join_branches
from core.models.learned.kernels.fused import Program, tiled
from core.models.learned.kernels.walking import add_leaves, add_mixed_leaves
from core.models.learned.kernels.waves import summed_waves


def load_learned_kernels() -> None:
    ones, places, program = np.ones((1, 1, 1, 1)), np.zeros((1, 1), np.uint32), Program()
    program.run(program.add([(tiled(ones), program.read(0, ones))], False), 1)
    join_branches(ones, places, ones, places[0], ones[0], ones[0], ones[0].copy(), 0)
    summed_waves(ones[0], ones[0], ones[0, 0], ones[0, 0])
    leaf, table = np.zeros(1, np.int32), ones[0].astype(np.float32)
    tree = np.array([[1, 0, 0]]), leaf, np.zeros(1), leaf, leaf, np.zeros(1)
    add_leaves(ones[0], table[0], *tree)
    add_mixed_leaves(ones, table, *tree)
