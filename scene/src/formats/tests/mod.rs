mod repairs;
mod samples;
mod surfaces;

use glam::Vec3;

use self::samples::*;
use super::*;

/// Writes the files, and loads the first.
fn load_any(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Loaded<Mesh>> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    load_mesh(folder.path().join(files[0].0))
}

fn load(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Loaded<TetMesh>> {
    load_any(files)?.try_map(|mesh| match mesh {
        Mesh::Tets(mesh) => Ok(mesh),
        Mesh::Surface(_) => Err(Error::input("it is a surface")),
    })
}

/// Changes the first of the `files` at random, many times. Returns how many times it was refused.
fn damage(files: &Files, times: usize, random: &mut fastrand::Rng) -> usize {
    let is_refused = |_: &usize| {
        let mut files = files.clone();
        let bytes = &mut files[0].1;
        for _ in 0..random.usize(1..=2) {
            let at = random.usize(..bytes.len());
            match random.u8(..6) {
                0 => bytes.truncate(at + 1),
                1 => bytes[at] = random.u8(..),
                2 | 3 => bytes[at] = b"0123456789-. \n"[random.usize(..14)],
                4 => bytes[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
                _ => drop(bytes.splice(at..at, *b"99999999999")),
            }
        }
        load_any(&files)
            .inspect(|it| assert!(it.mesh.vertices().iter().all(|at| at.is_finite())))
            .is_err()
    };
    (0..times).filter(is_refused).count()
}

#[test]
fn every_format_gives_the_same_mesh() -> Result<()> {
    for files in samples() {
        let mesh = load(&files)?.mesh;
        assert_eq!(mesh.vertices(), POINTS.map(|point| Vec3::from(point.map(|x| x as f32))));
        assert_eq!(mesh.tets(), TETS);
    }
    Ok(())
}

#[test]
fn every_format_gives_its_tags() -> Result<()> {
    let entities =
        "$Entities\n1 0 0 1\n1 0 0 0 0\n1 0 0 0 1 1 1 2 6 9 1 -1\n$EndEntities\n$Nodes\n";
    let legacy = |data: &str| format!("{VTK_POINTS}{VTK_5}{data}");
    let cell_data = "</Cells><CellData><DataArray type='Float32' Name='heat' format='ascii'>1 2</DataArray>\
        <DataArray type='Int32' Name='Material' format='ascii'>5 3</DataArray></CellData>";
    let xml = String::from_utf8_lossy(&vtu("ascii", "", false)).replace("</Cells>", cell_data);
    for (name, text, tags) in [
        ("a.msh", GMSH_2.into(), [1, 0]),
        ("a.msh", GMSH_2.replace("4 2 0 1", "4 2 8 1"), [8, 0]),
        ("a.msh", GMSH_4.into(), [1, 1]),
        ("a.msh", GMSH_4.replace("$Nodes\n", entities), [6, 6]),
        ("a.mesh", MEDIT.into(), [-1, 7]),
        ("a.ele", "2 4 1\n0 0 1 2 3 2.0\n1 1 2 3 4 -4 # bone\n".into(), [2, -4]),
        (
            "a.vtk",
            legacy("CELL_DATA 2\nSCALARS CellEntityIds int 1\nLOOKUP_TABLE default\n4 5\n"),
            [4, 5],
        ),
        (
            "a.vtk",
            legacy(
                "POINT_DATA 5\nSCALARS tag int\nLOOKUP_TABLE default\n1 1 1 1 1\nCELL_DATA 2\nFIELD f 1\nmedit:ref 1 2 int\n2 9",
            ),
            [2, 9],
        ),
        ("a.vtu", xml, [5, 3]),
    ] {
        let files: Files = vec![(name, text.clone().into()), ("a.node", NODE.into())];
        assert_eq!(load(&files)?.mesh.tags(), tags, "{text}");
        damage(&files, 100, &mut fastrand::Rng::with_seed(1));
    }
    Ok(())
}

#[test]
fn each_repair_is_reported() -> Result<()> {
    let ele = b"3 4\n1 1 0 2 3\n7 0 1 2 2\n9 0 1 1 2\n";
    let Loaded { mesh, repairs } = load(&[("a.node", NODE.as_bytes()), ("a.ele", &ele[..])])?;
    assert_eq!((mesh.vertices().len(), mesh.tets().len()), (4, 1));
    assert!(
        repairs[0].starts_with("2 tetrahedra with no volume") && repairs[0].ends_with("element 7")
    );
    assert!(repairs[1].starts_with("1 inverted") && repairs[2].starts_with("1 nodes"));
    Ok(())
}

#[test]
fn errors_give_the_line_and_the_cause() {
    for (from, to, expected) in [
        ("2 1 0 0", "2 1 O 0", "a.msh:7: expected a coordinate, but found `O`"),
        ("2 1 0 0", "2 1 nan 0", "a.msh:7: the coordinate NaN"),
        ("2 1 0 0", "1 1 0 0", "a.msh:7: node 1 is given twice"),
        ("3 4 5\n", "3 4 6\n", "a.msh:15: element 2 uses node 6"),
        ("$Nodes\n5", "$Nodes\n1000000000", "a.msh:5: 1000000000 nodes are promised"),
        ("$Elements\n2", "$Elements\n1", "a.msh:15: expected $EndElements"),
        ("2.2", "4.0", "a.msh:2: version 4 of the format"),
        ("$MeshFormat\n", "solid cube\n", "a.msh:1: expected a Gmsh section"),
    ] {
        let error = load(&[("a.msh", GMSH_2.replacen(from, to, 1).as_bytes())]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let error = load(&[("a.node", NODE.as_bytes())]).unwrap_err();
    assert!(error.to_string().contains("a.ele: cannot be read"), "{error}");
}

#[test]
fn a_damaged_file_gives_an_error_or_a_mesh() {
    let mut random = fastrand::Rng::with_seed(1);
    for files in samples() {
        assert!(damage(&files, 300, &mut random) > 100, "{}", files[0].0);
    }
}

#[test]
fn a_file_that_is_cut_short_or_promises_too_much_is_refused() {
    for mut files in samples() {
        let length = files[0].1.len();
        files[0].1.truncate(length * 2 / 5);
        assert!(load_any(&files).is_err(), "{}", files[0].0);
    }
    let vtu = String::from_utf8(vtu("binary", "vtkZLibDataCompressor", false)).unwrap();
    let ply = "ply\nformat binary_little_endian 1.0\nelement vertex 1000000000\nend_header\n";
    for (name, text, expected) in [
        (
            "a.mesh",
            MEDIT.replace("Vertices 5", "Vertices 1000000000"),
            "a.mesh:5: 1000000000 vertices are promised",
        ),
        ("a.mesh", MEDIT.replace("4 5 7", "4 6 7"), "a.mesh:18: element 2 uses node 6"),
        (
            "a.vtu",
            vtu.replace("'5'", "'1000000000'"),
            "a.vtu:2: there are 1000000000 points, and the limit is",
        ),
        ("a.vtu", vtu.replace("'5'", "'90000000'"), "a.vtu:3: `Points`: it holds 120 bytes"),
        ("a.ply", ply.into(), "1000000000 `vertex` elements are promised"),
        (
            "a.stl",
            "solid\nfacet outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet"
                .into(),
            "`endsolid`",
        ),
        ("a.fbx", String::new(), "use one of .obj"),
    ] {
        let error = load_any(&[(name, text)]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn other_solids_become_tets_that_meet_face_to_face() -> Result<()> {
    // A cube with a pyramid on top, a wedge at its side, a tet on the pyramid given twice, and a line.
    let points =
        "0 0 0  1 0 0  1 1 0  0 1 0  0 0 1  1 0 1  1 1 1  0 1 1  .5 .5 2  2 0 0  2 1 0  .5 -1 2";
    let cells = "8 0 1 2 3 4 5 6 7\n5 5 6 7 4 8\n6 5 9 1 6 10 2\n4 4 8 5 11\n4 4 8 5 11\n2 0 1";
    let head = "# vtk DataFile Version 3.0\nmixed\nASCII\nDATASET UNSTRUCTURED_GRID";
    let text = format!(
        "{head}\nPOINTS 12 float\n{points}\nCELLS 6 35\n{cells}\nCELL_TYPES 6\n12 14 13 10 10 3"
    );
    let Loaded { mesh, repairs } = load(&[("a.vtk", text)])?;
    assert!((mesh.volume() - (1.0 + 1.0 / 3.0 + 0.5 + 0.25)).abs() < 1e-9);
    assert_eq!(mesh.boundary().len(), 2 * 12 - 4);
    let starts = ["1 points, lines", "3 hexahedra, wedges", "1 repeated"];
    assert!(repairs.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{repairs:?}");
    Ok(())
}
