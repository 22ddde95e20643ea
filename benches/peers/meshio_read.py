"""Prints meshio's best time, in s, to read a mesh. Usage: meshio_read.py FILE TETS."""

import sys
import time

import meshio


def read(path: str, tets: int) -> float:
    start = time.perf_counter()
    mesh = meshio.read(path, "gmsh" if path.endswith(".msh") else None)
    assert len(mesh.cells[0].data) == tets
    return time.perf_counter() - start


if __name__ == "__main__":
    print(min(read(sys.argv[1], int(sys.argv[2])) for _ in range(3)))
