"""Checks passflow's files against programs that it did not write: vtk, meshio, trimesh and usd-core.

Each of them reads what passflow writes, and passflow reads what they write.
Usage: exchange.py PASSFLOW, where that is the program.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as xml
from pathlib import Path
from typing import Any

import meshio
import numpy as np
import trimesh
import vtk
from pxr import Usd, UsdGeom
from vtk.util.numpy_support import vtk_to_numpy

ODD_NAME = 'a "flag" <é> & co'
FRAMES = [0, 10, 20]
SCENE = f"""
[collider.floor]
shape = {{ plane = [0, 1, 0] }}
[soft_body.block]
shape = {{ box = [0.2, 0.4, 0.2] }}
resolution = 7
position = [0, 0.2, 0]
damping = 30
poisson_ratio = 0
[cloth.'{ODD_NAME}']
mesh = "seamed.obj"
position = [2, 1, 0]
pins = [{{ vertices = [0, 1] }}]
[shell_body.ball]
shape = {{ sphere = 0.1 }}
resolution = 5
position = [-1, 0.2, 0]
[liquid.water]
domain = {{ min = [4, 0, 0], max = [4.2, 0.4, 0.2] }}
fill = [{{ min = [4, 0, 0], max = [4.2, 0.2, 0.2] }}]
particle_spacing = 0.0125
surface = true
[rigid.dice]
shape = {{ box = [0.1, 0.1, 0.1] }}
positions = [[0, 1, 2], [0, 2, 2]]
angular_velocity = [100, 200, 0]
"""
SEAMED = (
    "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 2 0\nvt 3 1\nvt 2 1\n"
    "f 1/1 2/2 3/3\nf 1/4 3/5 4/6\n"
)
SEAMED_UVS = np.array([[0, 0], [1, 0], [1, 1], [2, 0], [3, 1], [2, 1]])
FIELDS = {
    "block": {"velocity", "stress", "von_mises", "strain"},
    ODD_NAME: {"velocity", "uv", "corner_uvs", "strain", "stress"},
    "ball": {"velocity", "strain"},
    "water": {"velocity", "id", "density", "pressure"},
    "water_surface": {"velocity", "normal"},
    "dice": {"velocity", "body", "stack_height"},
    "floor": {"velocity"},
}


def passflow(*arguments: str | Path) -> str:
    done = subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def read_grid(path: Path) -> Any:
    reader = vtk.vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def check_vtu(path: Path, name: str) -> Any:
    """Returns the frame as meshio reads it, once vtk agrees."""
    grid, mesh = read_grid(path), meshio.read(path)
    assert np.array_equal(vtk_to_numpy(grid.GetPoints().GetData()), mesh.points)
    assert grid.GetNumberOfCells() == len(mesh.cells[0].data)
    assert {*mesh.point_data, *mesh.cell_data} == FIELDS[name], name
    for field, values in mesh.point_data.items():
        assert np.array_equal(vtk_to_numpy(grid.GetPointData().GetArray(field)), values)
    return mesh


def is_among(points: Any, grid_points: Any) -> bool:
    known = {tuple(point) for point in grid_points}
    return len(points) > 0 and all(tuple(point) in known for point in np.float32(points))


def check_skins(stem: Path, name: str, frame: Any) -> None:
    for extension in ["ply", "obj"]:
        path = stem.with_suffix(f".{extension}")
        skin: Any = trimesh.load(path, process=False)
        assert is_among(skin.vertices, frame.points), path
        if name == ODD_NAME:
            assert np.allclose(skin.visual.uv[skin.faces.ravel()], SEAMED_UVS), path
        else:
            assert is_among(meshio.read(path).points, frame.points), path
        if name in ["block", "ball", "dice"]:
            assert skin.is_watertight and skin.volume > 0, path


def check_prim(prim: Any, name: str, time: int, frame: Any) -> None:
    if name == "dice":
        instancer = UsdGeom.PointInstancer(prim)
        body = prim.GetStage().GetPrimAtPath(instancer.GetPrototypesRel().GetTargets()[0])
        corners = UsdGeom.Mesh(body).GetPointsAttr().Get()
        transforms = instancer.ComputeInstanceTransformsAtTime(time, time)
        placed = [transform.Transform(corner) for transform in transforms for corner in corners]
        assert np.allclose(placed, frame.points, atol=2e-4)
        return
    points = np.array(UsdGeom.PointBased(prim).GetPointsAttr().Get(time))
    assert is_among(points, frame.points), name
    if name != "water":
        mesh = UsdGeom.Mesh(prim)
        topology = (
            mesh.GetFaceVertexIndicesAttr().Get(time),
            mesh.GetFaceVertexCountsAttr().Get(time),
        )
        assert UsdGeom.Mesh.ValidateTopology(*topology, len(points))[0], name
    if name == ODD_NAME:
        uvs = UsdGeom.PrimvarsAPI(prim).GetPrimvar("st")
        assert uvs.GetInterpolation() == "faceVarying" and np.allclose(uvs.Get(time), SEAMED_UVS)


def check_fields(block: Any, water: Any) -> None:
    """At rest, the stress in the block and the pressure in the water are the weight above."""
    depths = 0.4 - block.points[block.cells[0].data, 1].mean(axis=1)
    stress = np.polyfit(depths, block.cell_data["stress"][0][:, 1], 1)[0] / -9810
    pressure = np.polyfit(water.points[:, 1], water.point_data["pressure"], 1)[0] / -9810
    print(f"stress and pressure by depth, over the weight: {stress:.3f}, {pressure:.3f}")
    assert abs(stress - 1) < 0.05 and abs(pressure - 1) < 0.05


def check_outputs(folder: Path) -> None:
    (folder / "seamed.obj").write_text(SEAMED)
    (folder / "scene.toml").write_text(SCENE)
    out, formats = folder / "out", "--format=vtu,ply,obj,usd"
    passflow("run", folder / "scene.toml", "--out", out, "--frames=20", "--every=10", formats)
    stage = Usd.Stage.Open(str(out / "scene.usda"))
    assert (stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()) == (20, 60)
    prims = {it.GetMetadata("displayName"): it for it in stage.GetDefaultPrim().GetChildren()}
    last = {}
    for name in FIELDS:
        series = list(xml.parse(out / f"{name}.pvd").iter("DataSet"))
        for time, entry in zip(FRAMES, series, strict=True):
            path = out / entry.attrib["file"]
            last[name] = check_vtu(path, name)
            check_skins(path, name, last[name])
            check_prim(prims[name], name, time, last[name])
    print(f"vtk, meshio, trimesh and usd-core agree on {len(FIELDS)} objects in 3 frames")
    check_fields(last["block"], last["water"])


def write_with_vtk(folder: Path, grid: Any) -> None:
    for mode, compressor, is_big, is_wide, is_encoded in itertools.product(
        range(3), range(3), *[[0, 1]] * 3
    ):
        writer = vtk.vtkXMLUnstructuredGridWriter()
        writer.SetFileName(str(folder / f"{mode}{compressor}{is_big}{is_wide}{is_encoded}.vtu"))
        writer.SetDataMode(mode)
        writer.SetCompressorType(compressor)
        writer.SetBlockSize(1024)
        writer.SetByteOrder(1 - is_big)
        writer.SetHeaderType(64 if is_wide else 32)
        writer.SetEncodeAppendedData(is_encoded)
        writer.SetInputData(grid)
        writer.Write()
    for kind, version in itertools.product([vtk.VTK_ASCII, vtk.VTK_BINARY], [42, 51]):
        legacy = vtk.vtkUnstructuredGridWriter()
        legacy.SetFileName(str(folder / f"{kind}_{version}.vtk"))
        legacy.SetFileType(kind)
        legacy.SetFileVersion(version)
        legacy.SetInputData(grid)
        legacy.Write()


def check_inputs(folder: Path) -> None:
    block, written = folder / "out/block/block_00000", folder / "written"
    written.mkdir()
    write_with_vtk(written, read_grid(block.with_suffix(".vtu")))
    whole = meshio.read(block.with_suffix(".vtu"))
    mesh = meshio.Mesh(whole.points.astype(float), whole.cells)
    for name, is_binary in itertools.product(["gmsh", "gmsh22", "vtk", "vtu"], [False, True]):
        extension = "msh" if name.startswith("gmsh") else name
        mesh.write(written / f"{name}_{is_binary}.{extension}", name, binary=is_binary)
    for name in ["a.mesh", "a.meshb", "a.node"]:
        mesh.write(written / name)
    skin: Any = trimesh.load(block.with_suffix(".ply"))
    for name in ["a.glb", "a.gltf", "a.stl", "a.ply", "a.obj"]:
        skin.export(written / name)
    paths = [path for path in written.iterdir() if path.suffix != ".bin"]
    for path in paths:
        facts = json.loads(passflow("inspect", "--json", path))
        assert facts["triangles"] == len(skin.faces) and abs(facts["volume"] - 0.016) < 1e-7, path
    print(f"passflow reads one block from {len(paths)} files by vtk, meshio and trimesh")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_outputs(Path(scratch))
        check_inputs(Path(scratch))
