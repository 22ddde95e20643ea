"""Taichi, or its fork Quadrants, against `passflow bench`, on the same Vulkan driver.

pip install taichi quadrants numpy
python benches/peers/taichi_kernels.py [quadrants] [xpbd_cloth] [transfers] [stencil]

With several devices, choose the same by TI_VISIBLE_DEVICE (QD_ for Quadrants) and PASSFLOW_DEVICE.
The workloads are those of src/cli/bench/kernels.rs. Each is written as Taichi runs it best: one
kernel for a substep, with its sizes and colours unrolled, and with no multipliers, since one sweep
has no use for them.
"""

import hashlib
import importlib
import itertools
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from turns import Outcome, compare, sheet

os.environ.update(TI_SKIP_VERSION_CHECK="ON", TI_ENABLE_FALLBACK="0", QD_ENABLE_FALLBACK="0")
PEER = "Quadrants" if "quadrants" in sys.argv else "Taichi"
ti: Any = importlib.import_module(PEER.lower())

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


def by_colour(elements: Any) -> tuple[Any, list[tuple[int, int]]]:
    """An order of the elements, and the range in it of each set that shares no vertex."""
    taken, colours = [0] * (elements.max() + 1), []
    for vertices in elements.tolist():
        used = 0
        for vertex in vertices:
            used |= taken[vertex]
        free = ~used & (used + 1)
        for vertex in vertices:
            taken[vertex] |= free
        colours.append(free.bit_length() - 1)
    ends = itertools.accumulate(np.bincount(colours).tolist(), initial=0)
    return np.argsort(colours, kind="stable"), list(itertools.pairwise(ends))


def hinges_of(triangles: Any) -> Any:
    """The two ends of each inner edge, then the two tips."""
    tips: dict[tuple[int, int], int] = {}
    for a, b, c in triangles.tolist():
        tips.update({(a, b): c, (b, c): a, (c, a): b})
    return np.array([(*it, tips[it], tips[it[::-1]]) for it in tips if it < it[::-1] in tips])


def xpbd_cloth() -> Outcome:
    side, frames, substeps = 128, 15, 10
    step, density, stiffnesses, rigidity = 1 / 60 / substeps, 0.15, np.array([600, 1000, 30]), 2e-5
    start, triangles = sheet(side)
    order, stretch_ranges = by_colour(triangles)
    corners, hinges = triangles[order], hinges_of(triangles)
    order, bend_ranges = by_colour(hinges)
    hinges, area, pins = hinges[order], 1 / len(triangles), [0, side - 1]
    shapes = np.linalg.inv((start[corners[:, 1:]] - start[corners[:, :1]])[..., ::2].swapaxes(1, 2))
    edges = np.linalg.norm(start[hinges[:, 1]] - start[hinges[:, 0]], axis=1)
    inverse_masses = 3 / (density * area * np.bincount(triangles.ravel()))
    inverse_masses[pins] = 0
    reaches = np.linalg.norm(start[:, None] - start[pins], axis=2)
    reaches += 9.81 * density * reaches.min(axis=1).max() ** 2 / stiffnesses[0]

    x, before, w, reach = field(start), field(start), field(inverse_masses), field(reaches)
    ends, gradients, wings = field(corners), field(shapes.reshape(-1, 4)), field(hinges)
    softness = field(np.tile(1 / (stiffnesses * area * step**2), (len(corners), 1)))
    bend_softness = field(2 * area / (1.25 * rigidity * edges**2 * step**2))
    rest_angles = field(np.zeros(len(hinges)))

    @inlined
    def bend(c):  # type: ignore[no-untyped-def]
        at = wings[c]
        p0, p1, p2, p3 = x[at[0]], x[at[1]], x[at[2]], x[at[3]]
        w0, w1, w2, w3 = w[at[0]], w[at[1]], w[at[2]], w[at[3]]
        edge, own, other = p1 - p0, p2 - p0, p3 - p0
        n2, n3, span = edge.cross(own), other.cross(edge), edge.norm()
        g2, g3 = span * n2 / n2.norm_sqr(), span * n3 / n3.norm_sqr()
        g1 = -(g2 * own.dot(edge) + g3 * other.dot(edge)) / span**2
        g0 = -(g1 + g2 + g3)
        angle = ti.atan2(span * n2.dot(other), n2.dot(n3)) - rest_angles[c]
        mobility = w0 * g0.norm_sqr() + w1 * g1.norm_sqr() + w2 * g2.norm_sqr() + w3 * g3.norm_sqr()
        change = -angle / ti.max(0.5 * mobility + bend_softness[c], mobility)
        x[at[0]], x[at[1]] = p0 + g0 * (change * w0), p1 + g1 * (change * w1)
        x[at[2]], x[at[3]] = p2 + g2 * (change * w2), p3 + g3 * (change * w3)

    @inlined
    def stretch(c):  # type: ignore[no-untyped-def]
        at, shape, soft = ends[c], gradients[c], softness[c]
        p0, p1, p2, w0, w1, w2 = x[at[0]], x[at[1]], x[at[2]], w[at[0]], w[at[1]], w[at[2]]
        for row in ti.static(range(3)):
            u = (p1 - p0) * shape[0] + (p2 - p0) * shape[2]
            v = (p1 - p0) * shape[1] + (p2 - p0) * shape[3]
            value, g1, g2 = u.dot(v), v * shape[0] + u * shape[1], v * shape[2] + u * shape[3]
            if ti.static(row < 2):
                along = u * (1 - row) + v * row
                value = along.norm() - 1
                along /= ti.max(value + 1, 1e-6)
                g1, g2 = along * shape[row], along * shape[2 + row]
            mobility = w0 * (g1 + g2).norm_sqr() + w1 * g1.norm_sqr() + w2 * g2.norm_sqr()
            change = -value / ti.max(0.5 * mobility + soft[row], mobility)
            p0 -= (g1 + g2) * (change * w0)
            p1 += g1 * (change * w1)
            p2 += g2 * (change * w2)
        x[at[0]], x[at[1]], x[at[2]] = p0, p1, p2

    @kernel
    def substep():  # type: ignore[no-untyped-def]
        for i in x:
            if w[i] > 0:
                here = x[i]
                there = here + (here - before[i]) - ti.Vector([0.0, 9.81 * step**2, 0.0])
                for k in ti.static(range(2)):
                    to_pin = x[pins[k]] - there
                    there += to_pin * ti.max(1 - reach[i][k] / to_pin.norm(), 0)
                x[i], before[i] = there, here
        for first, last in ti.static(bend_ranges):
            for c in range(first, last):
                bend(c)
        for first, last in ti.static(stretch_ranges):
            for c in range(first, last):
                stretch(c)

    def frame() -> None:
        for _ in range(substeps):
            substep()

    milliseconds, end = median_frame(frames, frame), x.to_numpy()
    now, rest = (
        np.linalg.norm(it[triangles[:, 0]] - it[triangles[:, 1]], axis=1) for it in (end, start)
    )
    fall = -end[-1, 1] / (9.81 * (frames / 60) ** 2 / 2)
    return Outcome(milliseconds, [fall, np.abs(now / rest - 1).mean()], digest(end))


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
WORKLOADS = {xpbd_cloth: 0.25, transfers: 1e-5, stencil: 1e-4}

if __name__ == "__main__":
    ti.init(arch=ti.vulkan)
    named = [it for it in WORKLOADS if it.__name__ in sys.argv]
    for peer in named or WORKLOADS:
        compare(peer.__name__, PEER, peer, WORKLOADS[peer])
