"""PyAMG's set-up against passflow's, on the column of 680,400 tets that `passflow bench` hangs.

pip install pyamg numpy scipy
python benches/peers/pyamg_set_up.py

PyAMG is given its matrix, and is timed on the hierarchy alone. passflow is timed from the scene's
text to a compiled program, and then through a whole frame, in which it fills its matrices.
"""

import itertools
import time
from typing import Any

import numpy as np
import pyamg
from scipy import sparse
from turns import passflow

CELLS = (35, 90, 36)
YOUNG_MODULUS, POISSON_RATIO, DENSITY, STEP = 1e7, 0.3, 1000, 1 / 30


def column() -> tuple[Any, Any]:
    """Points and tets: each cell is six tets round its diagonal."""
    sides = [cells + 1 for cells in CELLS]
    numbers = np.arange(np.prod(sides)).reshape(sides)
    strides = np.array(numbers.strides) // numbers.itemsize
    paths = [np.cumsum([0, *order]) for order in itertools.permutations(strides)]
    tets = numbers[:-1, :-1, :-1].reshape(-1, 1, 1) + np.array(paths)
    return np.indices(sides).reshape(3, -1).T / CELLS[1], tets.reshape(-1, 4)


def implicit_step(points: Any, tets: Any) -> tuple[Any, Any]:
    """M / h² + K in 3×3 blocks, and the lumped masses."""
    mu = YOUNG_MODULUS / (2 + 2 * POISSON_RATIO)
    lam = 2 * mu * POISSON_RATIO / (1 - 2 * POISSON_RATIO)
    edges = points[tets[:, 1:]] - points[tets[:, :1]]
    volumes = np.abs(np.linalg.det(edges)) / 6
    gradients = np.linalg.inv(edges).transpose(0, 2, 1)
    gradients = np.concatenate([-gradients.sum(axis=1, keepdims=True), gradients], axis=1)
    masses = np.bincount(tets.ravel(), np.repeat(DENSITY * volumes / 4, 4))
    matrix = sparse.diags(np.repeat(masses, 3) / STEP**2).tocsr()
    for a, b in itertools.product(range(4), repeat=2):
        outer = volumes[:, None, None] * gradients[:, a, :, None] * gradients[:, b, None, :]
        trace = np.trace(outer, axis1=1, axis2=2)[:, None, None] * np.eye(3)
        blocks = lam * outer + mu * (outer.transpose(0, 2, 1) + trace)
        rows = 3 * tets[:, a, None, None] + np.arange(3)[:, None]
        rows, columns = np.broadcast_arrays(rows, 3 * tets[:, b, None, None] + np.arange(3))
        matrix += sparse.csr_matrix((blocks.ravel(), (rows.ravel(), columns.ravel())), matrix.shape)
    return matrix, masses


def main() -> None:
    points, tets = column()
    matrix, masses = implicit_step(points, tets)
    is_free = points[:, 1] < 0.9999
    free = np.repeat(is_free, 3)
    matrix, points = matrix[free][:, free].tobsr((3, 3)), points[is_free]
    shifts = [np.tile(axis, len(points)) for axis in np.eye(3)]
    turns = [np.cross(axis, points).ravel() for axis in np.eye(3)]

    start = time.perf_counter()
    solver = pyamg.smoothed_aggregation_solver(matrix, np.stack(shifts + turns, axis=1))
    theirs = time.perf_counter() - start
    device, ours = passflow("newton_body", "large")

    # Both must be fit to use: passflow's run has checked its sag, and this is the first step of it.
    weight = np.outer(masses[is_free], [0, -9.81, 0]).ravel()
    sag = -solver.solve(weight, tol=1e-4, accel="cg")[1::3].min()
    of_a_bar = sag / (DENSITY * 9.81 / (2 * YOUNG_MODULUS))
    if f" {len(tets)} tets" not in ours["about"] or abs(of_a_bar - 1) > 0.08:
        raise SystemExit(f"the work differs: {len(tets)} tets sag {of_a_bar}, and {ours}")
    set_up, frame = ours["setup_ms"] / 1e3, ours["frame_ms"] / 1e3
    print(f"{len(tets)} tets: PyAMG takes {theirs:.1f} s, and passflow {set_up:.2f} s")
    print(f"with a whole frame on {device}, passflow takes {set_up + frame:.1f} s")


if __name__ == "__main__":
    main()
