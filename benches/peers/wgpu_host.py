"""The host's time for a frame of 1,000 dependent passes: wgpu against `passflow bench`.

python benches/peers/wgpu_host.py

With several devices, choose the same by WGPU_ADAPTER_NAME and PASSFLOW_DEVICE.
"""

import subprocess

from turns import ROOT, Outcome, compare

CRATE = ["--manifest-path", ROOT / "benches/peers/wgpu/Cargo.toml", "--target-dir", ROOT / "target"]


def wgpu() -> Outcome:
    command = ["cargo", "run", "--quiet", "--release", *map(str, CRATE)]
    milliseconds, share = subprocess.check_output(command, text=True).split()
    return Outcome(float(milliseconds), [float(share)], share)


if __name__ == "__main__":
    compare("chain", "wgpu", wgpu, within=0, time="host_ms")
