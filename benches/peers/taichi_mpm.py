"""MLS-MPM in Taichi against `passflow bench`'s `mpm`, on the same Vulkan driver.

pip install taichi numpy
python benches/peers/taichi_mpm.py

The work is that of src/cli/bench/solvers.rs: a block of sand slumps on a floor. It is written as
Taichi's own examples are, with one kernel for a substep, a dense grid that only just holds the
domain, and the floor's friction on the nodes.
"""

import itertools
import math

import numpy as np
from taichi_kernels import digest, field, inlined, kernel, median_frame, ti
from turns import Outcome, compare

SPACING, SIDE, FRAMES, SUBSTEPS = 0.01, 40, 6, 80
DENSITY, YOUNG_MODULUS, POISSON_RATIO, FRICTION = 1600, 1e6, 0.3, 0.5
CELL, STEP, GRAVITY = 2 * SPACING, 1 / 60 / SUBSTEPS, 9.81
# The domain is 0.8 by 0.5 by 0.8 m, and the grid has two more cells on each side.
MARGIN, NODES = 2, (45, 30, 45)


def sand() -> Outcome:
    mu = YOUNG_MODULUS / (2 * (1 + POISSON_RATIO))
    lame = 2 * mu * POISSON_RATIO / (1 - 2 * POISSON_RATIO)
    cone = math.tan(math.radians(30)) * (lame + 2 * mu / 3) / (math.sqrt(2) * mu)
    start = (np.indices((SIDE,) * 3).reshape(3, -1).T + 0.5) * SPACING + [0.2, 0, 0.2]
    x, v, gaps = field(start), field(0 * start), field(np.zeros(len(start)))
    gradients, deformations = (ti.Matrix.field(3, 3, ti.f32, len(start)) for _ in range(2))
    deformations.from_numpy(np.tile(np.eye(3, dtype=np.float32), (len(start), 1, 1)))
    nodes = ti.Vector.field(4, ti.f32, NODES)
    offsets = list(itertools.product(range(3), repeat=3))

    @inlined
    def spline(point):  # type: ignore[no-untyped-def]
        place = point / CELL + MARGIN
        first = ti.cast(place - 0.5, ti.i32)
        at = place - first
        weights = [0.5 * (1.5 - at) ** 2, 0.75 - (at - 1) ** 2, 0.5 * (at - 0.5) ** 2]
        return first, at, ti.Matrix.rows(weights)

    @inlined
    def kirchhoff_stress(p):  # type: ignore[no-untyped-def]
        u, sigma, w = ti.svd(deformations[p] + STEP * gradients[p] @ deformations[p])
        strain = ti.log(ti.max(ti.Vector([sigma[0, 0], sigma[1, 1], sigma[2, 2]]), 0.05))
        shear, whole = strain - strain.sum() / 3, strain.sum() + gaps[p]
        swelling, gaps[p] = ti.min(whole, 0), ti.max(whole, 0)
        strain = shear * ti.min(-cone * swelling / ti.max(shear.norm(), 1e-20), 1) + swelling / 3
        principal = ti.Matrix.zero(ti.f32, 3, 3)
        for k in ti.static(range(3)):
            sigma[k, k], principal[k, k] = ti.exp(strain[k]), 2 * mu * strain[k] + lame * swelling
        deformations[p] = u @ sigma @ w.transpose()
        return u @ principal @ u.transpose()

    @kernel
    def substep():  # type: ignore[no-untyped-def]
        for node in ti.grouped(nodes):
            nodes[node] = ti.Vector.zero(ti.f32, 4)
        for p in x:
            affine = CELL * gradients[p] - 4 * STEP / (DENSITY * CELL) * kirchhoff_stress(p)
            first, at, weights = spline(x[p])
            own = v[p]
            for i, j, k in ti.static(offsets):
                velocity = own + affine @ (ti.Vector([i, j, k]) - at)
                weight = weights[i, 0] * weights[j, 1] * weights[k, 2]
                nodes[first + ti.Vector([i, j, k])] += weight * ti.math.vec4(velocity, 1.0)
        for node in ti.grouped(nodes):
            sums = nodes[node]
            if sums.w > 0:
                velocity = sums.xyz / sums.w - ti.Vector([0.0, STEP * GRAVITY, 0.0])
                if node.y <= MARGIN and velocity.y < 0:
                    kept = ti.max(1 + FRICTION * velocity.y / ti.max(velocity.xz.norm(), 1e-20), 0)
                    velocity *= ti.Vector([kept, 0.0, kept])
                nodes[node].xyz = velocity
        for p in x:
            first, at, weights = spline(x[p])
            velocity, moments = ti.Vector.zero(ti.f32, 3), ti.Matrix.zero(ti.f32, 3, 3)
            for i, j, k in ti.static(offsets):
                weight = weights[i, 0] * weights[j, 1] * weights[k, 2]
                share = weight * nodes[first + ti.Vector([i, j, k])].xyz
                velocity += share
                moments += share.outer_product(ti.Vector([i, j, k]) - at)
            v[p], gradients[p] = velocity, 4 / CELL * moments
            x[p] += STEP * velocity

    def frame() -> None:
        for _ in range(SUBSTEPS):
            substep()

    milliseconds, end = median_frame(FRAMES, frame), x.to_numpy()
    drop = start[:, 1].mean() - end[:, 1].mean(dtype=np.float64)
    return Outcome(milliseconds, [drop / (GRAVITY * (FRAMES / 60) ** 2 / 2)], digest(end))


if __name__ == "__main__":
    ti.init(arch=ti.vulkan)
    # The two meet the floor in different ways.
    compare("mpm", "Taichi", sand, 0.1)
