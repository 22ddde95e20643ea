//! How the time to load a text mesh grows, up to a million tets.
//!
//! With `PASSFLOW_PYTHON` set to a Python that has meshio, that reads the same files in turn.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use passflow::Result;
use passflow::glam::{Quat, Vec3};
use passflow::mesh::{Shape, TetMesh, load_tet_mesh};

const RUNS: usize = 3;

fn main() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    for resolution in [27, 57] {
        // Turned, so that its numbers are as long as a real mesh's.
        let turn = Quat::from_scaled_axis(Vec3::splat(0.3));
        let mesh =
            TetMesh::from_shape(Shape::Box(Vec3::ONE), resolution)?.mapped(|at| turn * at)?;
        for (name, text) in texts(&mesh) {
            let path = folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            let load = |_| {
                let start = Instant::now();
                assert_eq!(load_tet_mesh(&path).unwrap().mesh.tets().len(), mesh.tets().len());
                start.elapsed().as_secs_f64()
            };
            let (time, tets) = ((0..RUNS).map(load).fold(f64::MAX, f64::min), mesh.tets().len());
            let peer = meshio(&path, tets)
                .map(|peer| format!(", {:.1} times as fast as meshio", peer / time));
            println!(
                "{name}, {tets} tets: {time:.3} s, {:.0} ns each{}",
                1e9 * time / tets as f64,
                peer.unwrap_or_default()
            );
        }
    }
    Ok(())
}

/// Its best time in s.
fn meshio(path: &Path, tets: usize) -> Option<f64> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/meshio_read.py");
    let output = Command::new(std::env::var_os("PASSFLOW_PYTHON")?)
        .arg(script)
        .arg(path)
        .arg(tets.to_string())
        .output();
    Some(String::from_utf8_lossy(&output.unwrap().stdout).trim().parse().expect("meshio failed"))
}

fn lines<T>(items: &[T], line: impl Fn(usize, &T) -> String) -> String {
    (1..).zip(items).fold(String::new(), |mut text, (number, item)| {
        writeln!(text, "{}", line(number, item)).unwrap();
        text
    })
}

fn texts(mesh: &TetMesh) -> [(&'static str, String); 5] {
    let (points, tets, n, m) =
        (mesh.vertices(), mesh.tets(), mesh.vertices().len(), mesh.tets().len());
    let point = |at: &Vec3| at.as_dvec3().to_array().map(|it| it.to_string()).join(" ");
    let tet = |corners: &[u32; 4], first: u32| corners.map(|at| (at + first).to_string()).join(" ");
    let (bare, kinds) = (lines(points, |_, at| point(at)), "10\n".repeat(m));
    let array = |kind, name, text: &str| {
        format!("<DataArray type='{kind}' Name='{name}' format='ascii'>{text}</DataArray>")
    };
    [
        (
            "v4.msh",
            format!(
                "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 {n} 1 {n}\n3 0 0 {n}\n{}{bare}$EndNodes\n\
             $Elements\n1 {m} 1 {m}\n3 0 4 {m}\n{}$EndElements\n",
                lines(points, |number, _| number.to_string()),
                lines(tets, |number, it| format!("{number} {}", tet(it, 1)))
            ),
        ),
        (
            "v2.msh",
            format!(
                "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{n}\n{}$EndNodes\n$Elements\n{m}\n{}$EndElements\n",
                lines(points, |number, at| format!("{number} {}", point(at))),
                lines(tets, |number, it| format!("{number} 4 2 0 0 {}", tet(it, 1)))
            ),
        ),
        (
            "a.mesh",
            format!(
                "MeshVersionFormatted 2\nDimension 3\nVertices\n{n}\n{}Tetrahedra\n{m}\n{}End\n",
                lines(points, |_, at| point(at) + " 0"),
                lines(tets, |_, it| tet(it, 1) + " 0")
            ),
        ),
        (
            "a.vtk",
            format!(
                "# vtk DataFile Version 2.0\ncube\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {n} double\n{bare}\
             CELLS {m} {}\n{}CELL_TYPES {m}\n{kinds}",
                5 * m,
                lines(tets, |_, it| format!("4 {}", tet(it, 0)))
            ),
        ),
        (
            "a.vtu",
            format!(
                "<VTKFile type='UnstructuredGrid' version='0.1'><UnstructuredGrid><Piece NumberOfPoints='{n}' NumberOfCells='{m}'>\
             <Points>{}</Points><Cells>{}{}{}</Cells></Piece></UnstructuredGrid></VTKFile>",
                array("Float64' NumberOfComponents='3", "Points", &bare),
                array("Int32", "connectivity", &lines(tets, |_, it| tet(it, 0))),
                array("Int32", "offsets", &lines(tets, |number, _| (4 * number).to_string())),
                array("UInt8", "types", &kinds)
            ),
        ),
    ]
}
