//! One mesh of two tets, in each format and form.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

/// The first is the one to load.
pub type Files = Vec<(&'static str, Vec<u8>)>;

pub const POINTS: [[f64; 3]; 5] =
    [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [1., 1., 1.]];
pub const TETS: [[u32; 4]; 2] = [[0, 1, 2, 3], [1, 2, 3, 4]];

pub const GMSH_2: &str = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n1 0 0 0\n2 1 0 0\n3 0 1 0\n\
    4 0 0 1\n5 1 1 1\n$EndNodes\n$Elements\n2\n1 4 2 0 1 1 2 3 4\n2 4 0 2 3 4 5\n$EndElements\n";

/// With a parametric block, an empty block, gaps in the numbers, and a triangle.
pub const GMSH_4: &str = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Comments\nanything\n$EndComments\n\
    $Nodes\n3 5 10 50\n2 1 1 2\n10\n20\n0 0 0 .5 .5\n1 0 0 .5 .5\n1 1 0 0\n3 1 0 3\n30\n40\n50\n\
    0 1 0\n0 0 1\n1 1 1\n$EndNodes\n$Elements\n2 3 1 3\n2 1 2 1\n1 10 20 30\n3 1 4 2\n\
    2 10 20 30 40\n3 20 30 40 50\n$EndElements";

pub const NODE: &str =
    "# corners\n5 3 0 1\n0 0 0 0 9\n1 1 0 0 9\n\n2 0 1 0 9 # top\n3 0 0 1 9\n4 1 1 1 9\n";
pub const ELE: &str = "2 4 0\n0 0 1 2 3\n1 1 2 3 4\n# made by a test";

fn gmsh_binary(version: &str, is_big_endian: bool) -> Vec<u8> {
    let (ints, sizes) =
        (|all: &[u32]| ints(all, is_big_endian), |all: &[u64]| longs(all, is_big_endian));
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

pub const MEDIT: &str = "MeshVersionFormatted 2\n# a comment\nDimension\n3\nVertices 5\n0 0 0 1\n1.0D+00 0 0 1\n\
    0 1 0 1\n0 0 1 1\n1 1 1 1\nRidges 1\n1\nTriangles 1\n1 2 3 0\ntetrahedra\n2\n1 2 3 4 -1\n2 3 4 5 7\nEnd\n";

pub const VTK_POINTS: &str = "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n\
    FIELD FieldData 1\nTIME 1 1 double\n0.5\nPOINTS 5 float\n0 0 0 1 0 0 0 1 0\n0 0 1 1 1 1\n";
const VTK_2: &str =
    "CELLS 2 10\n4 0 1 2 3\n4 1 2 3 4\n\nCELL_TYPES 2\n10\n10\nPOINT_DATA 5\nanything";
pub const VTK_5: &str = "METADATA\nINFORMATION 0\n\nCELLS 3 8\nOFFSETS vtktypeint64\n0 4 8\n\
    CONNECTIVITY vtktypeint64\n0 1 2 3 1 2 3 4\nCELL_TYPES 2\n10 10\n";

fn ints(values: &[u32], is_big_endian: bool) -> Vec<u8> {
    values
        .iter()
        .flat_map(|it| if is_big_endian { it.to_be_bytes() } else { it.to_le_bytes() })
        .collect()
}

fn longs(values: &[u64], is_big_endian: bool) -> Vec<u8> {
    values
        .iter()
        .flat_map(|it| if is_big_endian { it.to_be_bytes() } else { it.to_le_bytes() })
        .collect()
}

fn coordinates(is_big_endian: bool) -> Vec<u8> {
    longs(POINTS.map(|point| point.map(f64::to_bits)).as_flattened(), is_big_endian)
}

fn medit_binary(is_big_endian: bool) -> Vec<u8> {
    let (ints, all) = (|all: &[u32]| ints(all, is_big_endian), coordinates(is_big_endian));
    let vertices = all.chunks(24).flat_map(|point| [point, &[0; 4]].concat()).collect();
    // The second section is of corners, which are passed over.
    [
        ints(&[1, 2, 3, 20, 3, 13, 36, 1, 1, 4, 188, 5]),
        vertices,
        ints(&[8, 240, 2, 1, 2, 3, 4, 0, 2, 3, 4, 5, 0, 54]),
    ]
    .concat()
}

fn vtk_binary() -> Vec<u8> {
    let head =
        b"# vtk DataFile Version 4.2\ntitle\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 double\n";
    let cells = ints(&[4, 0, 1, 2, 3, 4, 1, 2, 3, 4], true);
    [
        &head[..],
        &coordinates(true),
        b"\nCELLS 2 10\n",
        &cells,
        b"\nCELL_TYPES 2\n",
        &ints(&[10, 10], true),
    ]
    .concat()
}

pub fn vtu(format: &str, compressor: &str, is_big_endian: bool) -> Vec<u8> {
    let arrays = [
        ("Float64", "Points", coordinates(is_big_endian), "0 0 0 1 0 0 0 1 0 0 0 1 1 1 1"),
        ("Int32", "connectivity", ints(TETS.as_flattened(), is_big_endian), "0 1 2 3 1 2 3 4"),
        ("UInt64", "offsets", longs(&[4, 8], is_big_endian), "4 8"),
        ("UInt8", "types", vec![10, 10], "10 10"),
    ];
    let mut appended = Vec::new();
    let [points, nodes, ends, kinds] = arrays.map(|(kind, name, bytes, text)| {
        let (size, mut zlib) = (bytes.len() as u32, flate2::write::ZlibEncoder::new(Vec::new(), Default::default()));
        let data = match compressor {
            "" => bytes,
            "vtkLZ4DataCompressor" => lz4_flex::block::compress(&bytes),
            _ => zlib.write_all(&bytes).and_then(|()| zlib.finish()).unwrap(),
        };
        let sizes = if compressor.is_empty() { vec![size] } else { vec![1, 32768, size, data.len() as u32] };
        let (parts, offset) = ([ints(&sizes, is_big_endian), data], appended.len());
        appended.extend(parts.concat());
        let encoded = parts.map(|it| BASE64_STANDARD.encode(it)).concat();
        let inside = [("ascii", text), ("binary", &encoded)].into_iter().find(|it| it.0 == format).unwrap_or_default().1;
        format!("<DataArray type='{kind}' Name='{name}' format='{format}' offset='{offset}'>\n {inside}\n</DataArray>")
    });
    let order = if is_big_endian { "BigEndian" } else { "LittleEndian" };
    let head = format!(
        "<VTKFile type='UnstructuredGrid' byte_order='{order}' compressor='{compressor}'><!-- a comment -->\n\
         <UnstructuredGrid><Piece NumberOfPoints='5' NumberOfCells='2'>\n\
         <Points>{points}</Points><Cells>{nodes}{ends}{kinds}</Cells></Piece></UnstructuredGrid>"
    );
    let tail = [b"<AppendedData encoding='raw'>\n _", &appended[..], b"\n</AppendedData>"].concat();
    [head.as_bytes(), if format == "appended" { &tail } else { &[] }, b"</VTKFile>"].concat()
}

pub fn samples() -> Vec<Files> {
    let (vtk_2, vtk_5) = (format!("{VTK_POINTS}{VTK_2}"), format!("{VTK_POINTS}{VTK_5}"));
    let mut single = vec![("a.vtk", vtk_binary())];
    for (name, text) in [
        ("a.MSH", GMSH_2),
        ("a.msh", GMSH_4),
        ("é a.mesh", MEDIT),
        ("a.vtk", &vtk_2),
        ("a.VTK", &vtk_5),
    ] {
        single.extend([
            (name, text.into()),
            (name, format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        ]);
    }
    for is_big in [false, true] {
        single.extend(["2.2", "4.1"].map(|version| ("a.msh", gmsh_binary(version, is_big))));
        single.extend([("a.meshb", medit_binary(is_big)), ("a.vtu", vtu("ascii", "", is_big))]);
        for compressor in ["", "vtkZLibDataCompressor", "vtkLZ4DataCompressor"] {
            single.extend(
                ["binary", "appended"].map(|format| ("a.vtu", vtu(format, compressor, is_big))),
            );
        }
    }
    let (node, ele) = (("a.1.node", NODE.into()), ("a.1.ele", ELE.into()));
    single
        .into_iter()
        .map(|file| vec![file])
        .chain([vec![node.clone(), ele.clone()], vec![ele, node]])
        .collect()
}
