//! An object's frames as VTU files, and the PVD file that makes them a time series.
//!
//! The vtkio crate would write the cells as unsigned 64-bit numbers, which doubles a file's size
//! and which meshio reads as floats.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use glam::Vec2;
use passflow_core::Result;

use super::files::{create_folder, unwritable, write_whole};
use crate::objects::{Cells, Snapshot};

const PVD_START: &str =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
const PVD_END: &str = "  </Collection>\n</VTKFile>\n";

pub(super) struct Series {
    pub name: String,
    pvd_path: PathBuf,
    pvd: File,
}

impl Series {
    pub fn create(folder: &Path, name: &str) -> Result<Self> {
        create_folder(&folder.join(name))?;
        let pvd_path = folder.join(format!("{name}.pvd"));
        write_whole(&pvd_path, [PVD_START, PVD_END].concat().as_bytes())?;
        let pvd =
            File::options().write(true).open(&pvd_path).map_err(|e| unwritable(&pvd_path, e))?;
        Ok(Self { name: name.to_owned(), pvd_path, pvd })
    }

    /// Writes a frame, and lists it at once, so that a run can be opened while it goes on.
    pub fn append(
        &mut self,
        folder: &Path,
        frame: usize,
        time: f64,
        snapshot: &Snapshot,
    ) -> Result<()> {
        let file = format!("{0}/{0}_{frame:05}.vtu", self.name);
        write_whole(&folder.join(&file), grid(snapshot).as_bytes())?;

        let file = quick_xml::escape::escape(&file);
        let entry = format!("    <DataSet timestep=\"{time}\" file=\"{file}\"/>\n{PVD_END}");
        (self.pvd.seek(SeekFrom::End(-(PVD_END.len() as i64))))
            .and_then(|_| self.pvd.write_all(entry.as_bytes()))
            .map_err(|cause| unwritable(&self.pvd_path, cause))
    }
}

fn grid(Snapshot { points, velocities, cells, uvs, normals, ids, scalars }: &Snapshot) -> String {
    const VERTEX: u8 = 1;
    const TRIANGLE: u8 = 5;
    const TETRAHEDRON: u8 = 10;
    let each_point: Vec<u32>;
    let (kind, size, corners) = match cells {
        Cells::Points => {
            each_point = (0..points.len() as u32).collect();
            (VERTEX, 1, &each_point[..])
        }
        Cells::Triangles(triangles) => (TRIANGLE, 3, triangles.as_flattened()),
        Cells::Tets(tets) => (TETRAHEDRON, 4, tets.as_flattened()),
    };
    let (point_count, cell_count) = (points.len(), corners.len() / size);
    let ends: Vec<u32> = (1..=cell_count).map(|cell| (cell * size) as u32).collect();
    let byte_order = if cfg!(target_endian = "little") { "LittleEndian" } else { "BigEndian" };
    let vectors = |name, data| array(r#"type="Float32" NumberOfComponents="3""#, name, data);
    let (points, velocities) = (vectors("Points", points), vectors("velocity", velocities));
    let normals_name = if normals.is_some() { r#" Normals="normal""# } else { "" };
    let normals = normals.as_ref().map(|it| vectors("normal", it)).unwrap_or_default();
    let ids = ids.as_ref().map(|it| array(r#"type="UInt32""#, "id", it)).unwrap_or_default();
    let scalars: String =
        scalars.iter().map(|(name, it)| array(r#"type="Float32""#, name, it)).collect();
    let (point_uvs, corner_uvs) =
        uvs.map(|uvs| uv_arrays(uvs, corners, point_count)).unwrap_or_default();
    let corners = array(r#"type="Int32""#, "connectivity", corners);
    let ends = array(r#"type="Int32""#, "offsets", &ends);
    let kinds = array(r#"type="UInt8""#, "types", &vec![kind; cell_count]);
    format!(
        r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{byte_order}" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="{point_count}" NumberOfCells="{cell_count}">
<PointData Vectors="velocity"{normals_name}>{velocities}{point_uvs}{normals}{ids}{scalars}</PointData>
<CellData>{corner_uvs}</CellData>
<Points>{points}</Points>
<Cells>{corners}{ends}{kinds}</Cells>
</Piece>
</UnstructuredGrid>
</VTKFile>
"#
    )
}

/// A point on a seam has several UVs and VTK allows it one, so the cells carry them all.
fn uv_arrays(uvs: &[[Vec2; 3]], corners: &[u32], point_count: usize) -> (String, String) {
    let mut first = vec![Vec2::ZERO; point_count];
    corners.iter().zip(uvs.as_flattened()).rev().for_each(|(&at, &uv)| first[at as usize] = uv);
    let attributes = |count: usize| format!(r#"type="Float32" NumberOfComponents="{count}""#);
    (array(&attributes(2), "uv", &first), array(&attributes(6), "corner_uvs", uvs))
}

fn array<T: Pod>(attributes: &str, name: &str, data: &[T]) -> String {
    let bytes: &[u8] = bytemuck::cast_slice(data);
    let text = BASE64_STANDARD.encode([&(bytes.len() as u64).to_ne_bytes(), bytes].concat());
    format!("\n<DataArray {attributes} Name=\"{name}\" format=\"binary\">{text}</DataArray>\n")
}
