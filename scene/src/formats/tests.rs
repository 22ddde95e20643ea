use glam::Vec3;

use super::*;

const POINTS: [[f64; 3]; 5] =
    [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [1., 1., 1.]];
const TETS: [[u32; 4]; 2] = [[0, 1, 2, 3], [1, 2, 3, 4]];

const GMSH_2: &str = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n1 0 0 0\n2 1 0 0\n3 0 1 0\n\
    4 0 0 1\n5 1 1 1\n$EndNodes\n$Elements\n2\n1 4 2 0 1 1 2 3 4\n2 4 0 2 3 4 5\n$EndElements\n";

/// With a parametric block, an empty block, gaps in the numbers, and a triangle.
const GMSH_4: &str = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Comments\nanything\n$EndComments\n\
    $Nodes\n3 5 10 50\n2 1 1 2\n10\n20\n0 0 0 .5 .5\n1 0 0 .5 .5\n1 1 0 0\n3 1 0 3\n30\n40\n50\n\
    0 1 0\n0 0 1\n1 1 1\n$EndNodes\n$Elements\n2 3 1 3\n2 1 2 1\n1 10 20 30\n3 1 4 2\n\
    2 10 20 30 40\n3 20 30 40 50\n$EndElements";

const NODE: &str =
    "# corners\n5 3 0 1\n0 0 0 0 9\n1 1 0 0 9\n\n2 0 1 0 9 # top\n3 0 0 1 9\n4 1 1 1 9\n";
const ELE: &str = "2 4 0\n0 0 1 2 3\n1 1 2 3 4\n# made by a test";

fn binary(version: &str, is_big_endian: bool) -> Vec<u8> {
    let ordered = |bytes: &[u8]| match is_big_endian {
        true => bytes.iter().rev().copied().collect(),
        false => bytes.to_vec(),
    };
    let ints =
        |values: &[u32]| values.iter().flat_map(|v| ordered(&v.to_le_bytes())).collect::<Vec<_>>();
    let sizes =
        |values: &[u64]| values.iter().flat_map(|v| ordered(&v.to_le_bytes())).collect::<Vec<_>>();
    let point = |point: &[f64; 3]| sizes(&point.map(f64::to_bits));
    let (nodes, elements) = if version == "2.2" {
        let nodes = (1..).zip(&POINTS).flat_map(|(number, p)| [ints(&[number]), point(p)].concat());
        let elements = ints(&[4, 2, 1, 1, 7, 1, 2, 3, 4, 2, 7, 2, 3, 4, 5]);
        ([b"5\n".to_vec(), nodes.collect()].concat(), [b"2\n".to_vec(), elements].concat())
    } else {
        let points = POINTS.iter().flat_map(point).collect();
        (
            [sizes(&[1, 5, 1, 5]), ints(&[3, 1, 0]), sizes(&[5, 1, 2, 3, 4, 5]), points].concat(),
            [sizes(&[1, 2, 1, 2]), ints(&[3, 1, 4]), sizes(&[2, 1, 1, 2, 3, 4, 2, 2, 3, 4, 5])]
                .concat(),
        )
    };
    let head = format!("$MeshFormat\n{version} 1 8\n");
    let middle: [&[u8]; 2] = [b"\n$EndMeshFormat\n$Nodes\n", b"\n$EndNodes\n$Elements\n"];
    [head.as_bytes(), &ints(&[1]), middle[0], &nodes, middle[1], &elements, b"\n$EndElements\n"]
        .concat()
}

/// Writes the files, and loads the first.
fn load(files: &[(&str, &[u8])]) -> Result<Loaded<TetMesh>> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    load_tet_mesh(folder.path().join(files[0].0))
}

fn samples() -> Vec<Vec<(&'static str, Vec<u8>)>> {
    let windows = format!("\u{feff}{}", GMSH_2.replace('\n', "\r\n"));
    let texts = [GMSH_2, GMSH_4, &windows].map(|text| text.as_bytes().to_vec());
    let binaries =
        [binary("2.2", false), binary("2.2", true), binary("4.1", false), binary("4.1", true)];
    let gmsh = texts.into_iter().chain(binaries).map(|bytes| vec![("a.MSH", bytes)]);
    let (node, ele) = (("a.1.node", NODE.into()), ("a.1.ele", ELE.into()));
    gmsh.chain([vec![node.clone(), ele.clone()], vec![ele, node]]).collect()
}

fn load_owned(files: &[(&str, Vec<u8>)]) -> Result<Loaded<TetMesh>> {
    load(&files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect::<Vec<_>>())
}

#[test]
fn every_format_gives_the_same_mesh() -> Result<()> {
    for files in samples() {
        let mesh = load_owned(&files)?.mesh;
        assert_eq!(mesh.vertices(), POINTS.map(|point| Vec3::from(point.map(|x| x as f32))));
        assert_eq!(mesh.tets(), TETS);
    }
    Ok(())
}

#[test]
fn each_repair_is_reported() -> Result<()> {
    let ele = b"3 4\n1 1 0 2 3\n7 0 1 2 2\n9 0 1 1 2\n";
    let Loaded { mesh, repairs } = load(&[("a.node", NODE.as_bytes()), ("a.ele", ele)])?;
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
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for files in samples() {
        for _ in 0..300 {
            let mut files = files.clone();
            let bytes = &mut files[0].1;
            let at = rng.usize(..bytes.len());
            match rng.u8(..4) {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.u8(..),
                2 => bytes[at] = b"0123456789-. \n"[rng.usize(..14)],
                _ => drop(bytes.splice(at..at, *b"99999999999")),
            }
            match load_owned(&files) {
                Ok(loaded) => assert!(loaded.mesh.volume() > 0.0),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}
