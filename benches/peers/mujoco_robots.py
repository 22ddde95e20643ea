"""Real robots in MuJoCo and in passflow: how well they agree, and robot-steps a second.

python benches/peers/mujoco_robots.py FOLDER

FOLDER is a checkout of example-robot-data. It needs `pip install mujoco`.
"""

import csv
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from mujoco import rollout
from turns import PROGRAM

ARM = "panda_description/urdf/panda.urdf"
READY = [0, -0.785, 0, -2.356, 0, 1.571, 0.785, 0.02, 0.02]
POSES = 24
QUADRUPED = "solo_description/robots/solo12.urdf"
STANCE = np.radians([0, 45, -90] * 2 + [0, -45, 90] * 2)
COPIES = 1024
# passflow's default: four steps in each of 60 frames a second.
SUBSTEPS = 4
FRAMES = 30
GAINS = (20.0, 0.3)

Table = list[dict[str, str]]


def urdf(package: Path, name: str) -> str:
    """With whole paths, and without the visual meshes, which MuJoCo cannot read."""
    text = (package / "robots" / name).read_text()
    text = re.sub(r"<visual>.*?</visual>", "", text, flags=re.DOTALL)
    return text.replace("package://example-robot-data", str(package))


def passflow(text: str, scene: str, frames: int) -> tuple[Table, Table]:
    """The metrics and the joints of a scene, whose robot is the URDF `text`."""
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "scene.toml"), Path(folder, "out")
        Path(folder, "it.urdf").write_text(text)
        path.write_text(scene)
        command = [PROGRAM, "run", path, f"--frames={frames}", "--format=none", f"--out={out}"]
        subprocess.run(command, check=True, capture_output=True)
        metrics, joints = (
            list(csv.DictReader((out / name).read_text().splitlines()))
            for name in ["metrics.csv", "joints.csv"]
        )
    return metrics, joints


def robot(names: list[str], positions: Any) -> str:
    """The table of a robot that starts at these `positions`."""
    values = (
        f"{name} = {value if 'finger' in name else math.degrees(value)}"
        for name, value in zip(names, positions, strict=True)
    )
    return f"[robot.it]\nurdf = 'it.urdf'\npose = {{ {', '.join(values)} }}\n"


def column(joints: Table, name: str, count: int) -> Any:
    return np.array([float(it[name]) for it in joints]).reshape(-1, count)


def fall(text: str, seed: int) -> tuple[float, float]:
    """The worst errors in half a second's fall, in rad, and in the torques, over the largest."""
    # MuJoCo's limits are springs, and throw a joint back where passflow's stop it.
    text = re.sub(r'lower="-[^"]*" upper="[^"]*"', 'lower="-99" upper="99"', text)
    model = mujoco.MjModel.from_xml_string(text)
    model.opt.timestep, model.opt.integrator = 1 / 12000, mujoco.mjtIntegrator.mjINT_RK4
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    data = mujoco.MjData(model)
    data.qpos = READY
    data.qpos[:7] += np.random.default_rng(seed).uniform(-0.6, 0.6, 7) * (seed > 0)
    mujoco.mj_forward(model, data)
    scene = robot([model.joint(at).name for at in range(model.njnt)], data.qpos)
    torques, angles = data.qfrc_bias.copy(), [data.qpos.copy()]
    for _ in range(FRAMES):
        mujoco.mj_step(model, data, 200)
        angles.append(data.qpos.copy())
    limp = column(passflow(text, scene + "hold = false", FRAMES)[1], "position", model.nq)
    held = column(passflow(text, scene, 5)[1], "force", model.nq)[-1]
    return abs(limp - angles)[:, :7].max(), abs(held - torques)[:7].max() / abs(torques).max()


def squat(text: str) -> None:
    """Times quadrupeds that bend their knees on a floor, so that none may sleep."""
    spec = mujoco.MjSpec.from_string(text)
    spec.option.timestep = 1 / (60 * SUBSTEPS)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    names = [it.name for it in spec.joints]
    for name in names:
        motor = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.set_to_position(kp=GAINS[0], kv=GAINS[1])
    spec.worldbody.first_body().add_freejoint()
    for geom in spec.geoms:
        # As in passflow, the links do not collide with each other.
        geom.conaffinity = 0
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    model, steps = spec.compile(), FRAMES * SUBSTEPS
    cores = [mujoco.MjData(model) for _ in os.sched_getaffinity(0)]
    start = np.concatenate([[0, 0, 0, 0.245, 1, 0, 0, 0], STANCE, np.zeros(model.nv)])
    targets = np.outer(np.linspace(1, 1.3, steps), STANCE)
    began = time.perf_counter()
    states, _ = rollout.rollout(model, cores, np.tile(start, (COPIES, 1)), targets[None])
    theirs = COPIES * steps / (time.perf_counter() - began)

    scene = f"copies = {COPIES}\n[collider.floor]\nshape.plane = [0, 1, 0]\n{robot(names, STANCE)}"
    scene += "fixed_base = false\nposition = [0, 0.245, 0]\n"
    for name, angle in zip(names, np.degrees(STANCE), strict=True):
        course = f"target = [[0, {angle}], [{FRAMES / 60}, {1.3 * angle}]]"
        scene += f"motors.{name} = {{ {course}, stiffness = {GAINS[0]}, damping = {GAINS[1]} }}\n"
    metrics, joints = passflow(text, scene, FRAMES)
    ours = COPIES * SUBSTEPS / (1e-3 * np.median([float(it["step_ms"]) for it in metrics[1:]]))
    apart = abs(column(joints, "position", len(names))[-1] - states[0, -1, 8:20]).max()
    print(f"{COPIES} quadrupeds on {len(cores)} cores end {apart:.3f} rad apart")
    print(f"  MuJoCo {theirs:.0f} robot-steps a second, passflow {ours:.0f}")
    print(f"  passflow is {ours / theirs:.3f} times as fast")


if __name__ == "__main__":
    package = Path(sys.argv[1]).resolve()
    angles, torques = np.transpose([fall(urdf(package, ARM), seed) for seed in range(POSES)])
    print(f"The falls differ by {np.sort(angles).round(4)} rad")
    print(f"The holding torques differ by at most {torques.max():.1e} of the largest")
    squat(urdf(package, QUADRUPED))
