"""Times splashsurf on the particles that `cargo bench --bench liquids` surfaces.

pip install numpy pysplashsurf
PASSFLOW_PARTICLES=particles.f32 cargo bench --bench liquids
python benches/peers/splashsurf.py particles.f32
"""

import statistics
import sys
import time

import numpy as np
import pysplashsurf

SPACING = 0.01
# passflow's voxel, in particle radii.
VOXEL = 1.5
RUNS = 5


def main(path: str) -> None:
    particles = np.fromfile(path, dtype=np.float32).reshape(-1, 3)
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = pysplashsurf.reconstruct_surface(
            particles, particle_radius=SPACING / 2, smoothing_length=2.0, cube_size=VOXEL
        )
        times.append(time.perf_counter() - start)
    milliseconds = 1e3 * statistics.median(times)
    print(f"a surface of {len(result.mesh.triangles)} triangles takes {milliseconds:.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1])
