"""The time of a step of stacked cubes that stay awake: Rapier against passflow, on one core each.

python benches/peers/rapier_stack.py

Rapier gets the fewest iterations, with the best contact frequency, that let the top sink by 1 mm.
"""

import csv
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from turns import PROGRAM, ROOT

CRATE = ["--manifest-path", ROOT / "benches/peers/rapier/Cargo.toml"]
TARGET = ROOT / "target/peers"
FRAMES = 120
MOST_SINK = 1.0

Places = list[list[float]]


def rapier(places: Places, iterations: int, frequency: int) -> tuple[float, float]:
    """The median step in ms, and the sink in mm."""
    command = [TARGET / "release/rapier-stack", FRAMES, iterations, frequency]
    text = " ".join(str(number) for place in places for number in place)
    time, sink = subprocess.check_output(list(map(str, command)), input=text, text=True).split()
    return float(time), float(sink)


def passflow(places: Places) -> tuple[float, float]:
    """The same."""
    with tempfile.TemporaryDirectory() as folder:
        scene, out = Path(folder, "scene.toml"), Path(folder, "out")
        scene.write_text(
            f"frames = {FRAMES}\n[collider.floor]\nshape.plane = [0, 1, 0]\n[rigid.it]\n"
            f"shape.box = [1, 1, 1]\ndensity = 1\nsleep = false\npositions = {places}"
        )
        command = [PROGRAM, "run", scene, "--format=none", f"--out={out}"]
        one_core = os.environ | {"LP_NUM_THREADS": "0"}
        subprocess.run(command, check=True, capture_output=True, env=one_core)
        frames, poses = (
            list(csv.DictReader((out / name).read_text().splitlines()))
            for name in ["metrics.csv", "it_poses.csv"]
        )
    time = statistics.median(float(it["step_ms"]) for it in frames[1:])
    return time, 1e3 * (places[-1][1] - float(poses[-1]["y"]))


def compare(name: str, exact: Places) -> None:
    shift = random.Random(0).uniform
    places = [[x + shift(-0.01, 0.01), y, z + shift(-0.01, 0.01)] for x, y, z in exact]
    for iterations in (2**power for power in range(2, 10)):
        tries = [rapier(places, iterations, frequency) for frequency in [30, 150, 600, 2400, 9600]]
        theirs = min(tries, key=lambda it: abs(it[1]))
        if abs(theirs[1]) < MOST_SINK:
            break
    ours = passflow(places)
    print(f"{name}\n  Rapier, {iterations} iterations: {theirs[0]:.3g} ms, {theirs[1]:.3f} mm")
    print(f"  passflow: {ours[0]:.3g} ms, {ours[1]:.3f} mm")
    print(f"  passflow is {theirs[0] / ours[0]:.2f} times as fast")


if __name__ == "__main__":
    build = ["cargo", "build", "--quiet", "--release", *CRATE, "--target-dir", TARGET]
    subprocess.run(list(map(str, build)), check=True)
    compare("A column of 100", [[0, row + 0.5, 0] for row in range(100)])
    rows = [(row, at) for row in range(20) for at in range(20 - row)]
    compare("A pyramid of 210", [[1.03 * (at + row / 2), row + 0.5, 0] for row, at in rows])
