#!/usr/bin/env python3
"""Compiles every built-in kernel for a Radeon, and reports its registers and spills.

It needs Mesa's Radeon driver and no card. The kernels are those that the tests compile, in their wide
shapes. Give it a kernel cache that holds those, or it runs the tests to fill one.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CHECKSUM_BYTES = 16
CHIP = "navi21"
COLUMNS = ["VGPRs", "SGPRs", "Spilled VGPRs", "Spilled SGPRs", "Scratch size"]


def fill(cache: Path) -> None:
    for stale in cache.glob("*.kernel"):
        stale.unlink()
    settings = {"PASSFLOW_CACHE": str(cache), "PASSFLOW_WIDE_KERNELS": "1", "LP_NUM_THREADS": "0"}
    command = ["cargo", "test", "--locked", "--quiet", "--test", "library", "--test", "program"]
    subprocess.run(command, cwd=ROOT, env=os.environ | settings, check=True)


def variants_of(kernel: str, cache: Path) -> list[Path]:
    """A file for each distinct SPIR-V that the kernel has been compiled to, unsanitized."""
    files = sorted(cache.glob("built_in_" + re.sub(r"\W", "_", kernel) + "-*.kernel"))
    distinct = {file.read_bytes()[CHECKSUM_BYTES:]: file for file in files}
    return [file for code, file in distinct.items() if b"passflow_check_pass" not in code]


def compile_all(files: list[Path]) -> dict[Path, list[int]]:
    """The figures of COLUMNS for each file."""
    driver = next(Path("/usr/share/vulkan/icd.d").glob(f"radeon_icd*{os.uname().machine}*.json"))
    settings = {
        "VK_DRIVER_FILES": str(driver),
        "RADV_FORCE_FAMILY": CHIP,
        "RADV_DEBUG": "shaderstats,nocache",
    }
    command = ["cargo", "run", "--locked", "--quiet", "--example", "radeon", "--", *map(str, files)]
    ended = subprocess.run(
        command, cwd=ROOT, env=os.environ | settings, check=False, capture_output=True, text=True
    )
    if ended.returncode:
        sys.exit(ended.stderr[-2000:])
    figures = {}
    for part in re.split("^kernel ", ended.stderr, flags=re.MULTILINE)[1:]:
        path, _, text = part.partition("\n")
        found = dict(re.findall(r"^(.+): (\d+)$", text, flags=re.MULTILINE))
        figures[Path(path)] = [int(found[column]) for column in COLUMNS]
    return figures


def main() -> int:
    cache = Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "target/radeon"
    if not sys.argv[1:]:
        fill(cache)
    glsl = ROOT / "shaders/glsl"
    variants = {
        str(it.relative_to(glsl)): variants_of(str(it.relative_to(glsl)), cache)
        for it in sorted(glsl.rglob("*.comp"))
    }
    figures = compile_all([file for files in variants.values() for file in files])
    print(f"The most of any variant, on {CHIP}\n{'kernel':<40}", *(f"{it:>14}" for it in COLUMNS))
    faults = []
    for name, files in variants.items():
        most = [max(column) for column in zip(*(figures[it] for it in files), strict=True)]
        print(f"{name:<40}", *(f"{it:>14}" for it in most))
        if not files:
            faults.append(f"no test compiles {name}")
        elif any(most[2:]):
            faults.append(f"{name} spills")
    print("\n".join(faults) or f"None of {len(figures)} variants of {len(variants)} kernels spills")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
