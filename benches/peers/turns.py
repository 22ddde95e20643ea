"""Runs a peer and `passflow bench` in turn, and checks that both did the same work.

PASSFLOW names the program; by default it is the release build of this checkout.
"""

import json
import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("PASSFLOW", ROOT / "target/release/passflow")
ROUNDS = 9


@dataclass
class Outcome:
    milliseconds: float
    # The values of the workload's checks, in the order in which passflow reports them.
    checks: list[float]
    state_hash: str


def passflow(workload: str, size: str = "standard") -> tuple[str, dict[str, Any]]:
    """The device's name, and what passflow measured on it."""
    command = [PROGRAM, "bench", "--json", "--size", size, "--only", workload]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    measured = next(it for it in report["workloads"] if it["name"] == workload)
    return f"{report['device']}, {report['driver']}", measured


def sheet(side: int) -> tuple[Any, Any]:
    """The vertices and the triangles of passflow's square sheet of 1 m."""
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "scene.toml")
        scene.write_text(f"[cloth.it]\nshape.sheet = [1, 1]\nresolution = {side}\nmethod = 'xpbd'")
        command = [PROGRAM, "run", scene, "--frames=0", "--format=obj", f"--out={folder}/out"]
        subprocess.run(command, check=True, capture_output=True)
        text = Path(folder, "out/it/it_00000.obj").read_text()
    lines = [[word.split("/")[0] for word in line.split()] for line in text.splitlines()]
    vertices, faces = ([it[1:] for it in lines if it[:1] == [kind]] for kind in "vf")
    return np.array(vertices, float), np.array(faces, int) - 1


def compare(
    workload: str, name: str, peer: Callable[[], Outcome], within: float, time: str = "frame_ms"
) -> None:
    """Prints the medians of a few turns each. The checks must agree to the share `within`."""
    ours, theirs = [], []
    for _ in range(ROUNDS):
        theirs.append(peer())
        device, measured = passflow(workload)
        checks = [check["value"] for check in measured["checks"]]
        ours.append(Outcome(measured[time], checks, measured["state_hash"]))
        for own, other in zip(checks, theirs[-1].checks, strict=True):
            if not math.isclose(own, other, rel_tol=within):
                raise SystemExit(f"{workload}: the work differs: {checks}, {theirs[-1].checks}")
    print(f"{workload} on {device}")
    medians = [summarise("passflow", ours), summarise(name, theirs)]
    print(f"  passflow is {medians[1] / medians[0]:.2f} times as fast")


def summarise(name: str, outcomes: list[Outcome]) -> float:
    median = statistics.median(it.milliseconds for it in outcomes)
    results = len({it.state_hash for it in outcomes})
    checks = ", ".join(f"{value:.5g}" for value in outcomes[0].checks)
    print(f"  {name}: {median:.4g} ms; checks {checks}; {results} results in {len(outcomes)} runs")
    return median
