"""Taichi against `passflow bench`, on the same Vulkan driver.

pip install taichi numpy
python benches/peers/taichi_kernels.py [distance_cloth] [transfers] [stencil]

With several devices, choose the same by TI_VISIBLE_DEVICE and PASSFLOW_DEVICE. The workloads are
those of src/cli/bench/kernels.rs. Each is written as Taichi runs it best: one kernel for a substep,
with its sizes and colours unrolled, and with no multipliers, since one sweep has no use for them.
"""

import hashlib
import itertools
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

os.environ.update(TI_SKIP_VERSION_CHECK="ON", TI_ENABLE_FALLBACK="0")

import numpy as np
import taichi as ti
from turns import Outcome, compare

Function = Callable[..., Any]
kernel: Callable[[Function], Function] = ti.kernel
inlined: Callable[[Function], Function] = ti.func


def median_frame(frames: int, step: Callable[[], None]) -> float:
    """In ms, without the first, in which the kernels are compiled."""
    times = []
    for _ in range(frames):
        start = time.perf_counter()
        step()
        ti.sync()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


def digest(state: Any) -> str:
    return hashlib.sha1(state.tobytes()).hexdigest()


def field(values: Any) -> Any:
    kind = ti.i32 if values.dtype.kind == "i" else ti.f32
    if values.ndim == 1:
        made = ti.field(kind, len(values))
    else:
        made = ti.Vector.field(values.shape[1], kind, len(values))
    made.from_numpy(values.astype(np.int32 if kind == ti.i32 else np.float32))
    return made


def distance_cloth() -> Outcome:
    side, frames, substeps = 128, 15, 10
    step = 1 / 60 / substeps
    drop = 9.81 * step**2
    row, column = np.divmod(np.arange(side * side), side)
    start = np.stack([column, 0 * row, row], axis=1) / (side - 1)
    colours, softness = [], []
    links = [(1, 0, 1e-6), (0, 1, 1e-6), (1, 1, 1e-4), (1, -1, 1e-4), (2, 0, 1e-2), (0, 2, 1e-2)]
    for (across, down, compliance), parity in itertools.product(links, (0, 1)):
        inside = (column + across < side) & (row + down >= 0) & (row + down < side)
        turn = column // across if across else row // down
        first = np.flatnonzero(inside & (turn % 2 == parity))
        colours.append(np.stack([first, first + across + side * down], axis=1))
        softness.append(np.full(len(first), compliance / step**2))
    pairs = np.concatenate(colours)
    lengths = np.linalg.norm(start[pairs[:, 0]] - start[pairs[:, 1]], axis=1)
    ranges = list(itertools.pairwise(itertools.accumulate(map(len, colours), initial=0)))
    assert len(pairs) == 97_026
    inverse_masses = np.full(side * side, side * side / 0.2)
    inverse_masses[[0, side - 1]] = 0
    x, before, w = field(start), field(start), field(inverse_masses)
    ends, rest, alpha = field(pairs), field(lengths), field(np.concatenate(softness))

    @kernel
    def substep():  # type: ignore[no-untyped-def]
        for i in x:
            here = x[i]
            if w[i] > 0:
                x[i] = here + (here - before[i]) - ti.Vector([0.0, drop, 0.0])
            before[i] = here
        for first, last in ti.static(ranges):
            for c in range(first, last):
                a, b = ends[c]
                xa, xb, wa, wb = x[a], x[b], w[a], w[b]
                now = ti.max((xb - xa).norm(), 1e-9)
                shift = (xb - xa) * ((now - rest[c]) / (now * (wa + wb + alpha[c])))
                x[a] = xa + wa * shift
                x[b] = xb - wb * shift

    def frame() -> None:
        for _ in range(substeps):
            substep()

    milliseconds = median_frame(frames, frame)
    end, stretch = before.to_numpy(), slice(ranges[3][1])
    now = np.linalg.norm(end[pairs[stretch, 0]] - end[pairs[stretch, 1]], axis=1)
    fall = -end[-1, 1] / (drop * sum(range(frames * substeps)))
    return Outcome(milliseconds, [fall, np.abs(now / lengths[stretch] - 1).mean()], digest(end))


def transfers() -> Outcome:
    side, count, frames = 32, 250_000, 8
    cells = 2 * side
    number = np.arange(count)
    cell = number * side**3 // count
    cell = np.stack([cell, cell // side, cell // side**2], axis=1) % side
    within = np.outer(number, [0.8191725134, 0.6710436067, 0.5497004779]) % 1
    points = (cell + within) / cells + 0.25
    start = 1 + np.sin(4 * math.pi * points[:, [1, 2, 0]])
    x, v, mass = field(points), field(start), field(np.full(count, 125 / count))
    gradients = ti.Matrix.field(3, 3, ti.f32, count)
    # Indexed by z first, so that particles that are sorted by cell go through them in order.
    masses, momenta = (ti.Vector.field(3, ti.f32, (cells + 1,) * 3) for _ in range(2))
    corners = list(itertools.product((0, 1), repeat=3))

    @inlined
    def face_stencil(point, centring):  # type: ignore[no-untyped-def]
        last = ti.cast(cells - 2 * centring, ti.i32)
        place = ti.math.clamp(point * cells - centring, 0, last)
        first = ti.min(ti.cast(place, ti.i32), last - 1)
        return first, place - first

    centrings = [ti.Vector([0.5 * (axis != it) for it in range(3)]) for axis in range(3)]

    @kernel
    def there_and_back():  # type: ignore[no-untyped-def]
        for slot in ti.grouped(masses):
            masses[slot], momenta[slot] = ti.Vector([0.0] * 3), ti.Vector([0.0] * 3)
        for p in x:
            point, own, velocity, affine = x[p], mass[p], v[p], gradients[p]
            for axis in ti.static(range(3)):
                first, share = face_stencil(point, centrings[axis])
                for k, j, i in ti.static(corners):
                    corner = ti.Vector([i, j, k])
                    shares = corner * share + (1 - corner) * (1 - share)
                    part = own * shares.x * shares.y * shares.z
                    speed = velocity[axis] + affine[axis, :].dot(corner - share)
                    masses[(first + corner).zyx][axis] += part
                    momenta[(first + corner).zyx][axis] += part * speed
        for slot in ti.grouped(masses):
            momenta[slot] = momenta[slot] / ti.max(masses[slot], 1e-12)
        for p in x:
            point, velocity, affine = x[p], ti.Vector.zero(ti.f32, 3), ti.Matrix.zero(ti.f32, 3, 3)
            for axis in ti.static(range(3)):
                first, share = face_stencil(point, centrings[axis])
                for k, j, i in ti.static(corners):
                    corner = ti.Vector([i, j, k])
                    shares = corner * share + (1 - corner) * (1 - share)
                    speed = momenta[(first + corner).zyx][axis]
                    velocity[axis] += speed * shares.x * shares.y * shares.z
                    affine[axis, :] += speed * (2 * corner - 1) * shares.yzx * shares.zxy
            v[p], gradients[p] = velocity, affine

    milliseconds = median_frame(frames, there_and_back)
    end = v.to_numpy().astype(np.float64)
    kept = [end.sum() / start.sum(), np.square(end).sum() / np.square(start).sum()]
    return Outcome(milliseconds, kept, digest(end))


def stencil() -> Outcome:
    side, frames = 64, 20
    angle = math.tau / side
    x, between = (ti.field(ti.f32, (side,) * 3) for _ in range(2))
    x.from_numpy(np.cos(angle * np.indices(x.shape).sum(axis=0)).astype(np.float32))

    @kernel
    def two_sweeps():  # type: ignore[no-untyped-def]
        for old, new in ti.static([(x, between), (between, x)]):
            for cell in ti.grouped(old):
                total = 0.0
                for axis in ti.static(range(3)):
                    unit = ti.Vector.unit(3, axis, ti.i32)
                    total += old[(cell + unit) & (side - 1)] + old[(cell - unit) & (side - 1)]
                new[cell] = total / 6

    milliseconds = median_frame(frames, two_sweeps)
    end = x.to_numpy()
    return Outcome(milliseconds, [end[0, 0, 0] / math.cos(angle) ** (2 * frames)], digest(end))


# The cloth's strain depends on the order of the colours, which each side chooses for itself.
WORKLOADS = {distance_cloth: 0.25, transfers: 1e-5, stencil: 1e-4}

if __name__ == "__main__":
    ti.init(arch=ti.vulkan)
    for peer, within in WORKLOADS.items():
        if peer.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            compare(peer.__name__, "Taichi", peer, within)
