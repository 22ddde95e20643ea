//! An object's frames as VTU files, and the PVD file that makes them a time series.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use glam::Vec3;
use passflow_core::Result;
use vtkio::model::{
    Attribute, Attributes, ByteOrder, CellType, DataSet, IOBuffer, UnstructuredGridPiece, Version,
    VertexNumbers, Vtk,
};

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
        let (path, mut bytes) = (folder.join(&file), Vec::new());
        grid(snapshot).write_xml(&mut bytes).map_err(|cause| unwritable(&path, cause))?;
        write_whole(&path, &bytes)?;

        let file = quick_xml::escape::escape(&file);
        let entry = format!("    <DataSet timestep=\"{time}\" file=\"{file}\"/>\n{PVD_END}");
        (self.pvd.seek(SeekFrom::End(-(PVD_END.len() as i64))))
            .and_then(|_| self.pvd.write_all(entry.as_bytes()))
            .map_err(|cause| unwritable(&self.pvd_path, cause))
    }
}

fn grid(snapshot: &Snapshot) -> Vtk {
    let floats = |vectors: &[Vec3]| IOBuffer::F32(bytemuck::cast_slice(vectors).to_vec());
    let (kind, size, corners) = match snapshot.cells {
        Cells::Triangles(triangles) => (CellType::Triangle, 3, triangles.as_flattened()),
        Cells::Tets(tets) => (CellType::Tetra, 4, tets.as_flattened()),
    };
    let count = corners.len() / size;
    let cell_verts = VertexNumbers::XML {
        connectivity: corners.iter().map(|&corner| corner.into()).collect(),
        offsets: (1..=count).map(|cell| (cell * size) as u64).collect(),
    };
    let velocity = Attribute::vectors("velocity").with_data(floats(&snapshot.velocities));
    Vtk {
        version: Version::new_xml(1, 0),
        title: String::new(),
        byte_order: ByteOrder::LittleEndian,
        file_path: None,
        data: DataSet::inline(UnstructuredGridPiece {
            points: floats(&snapshot.points),
            cells: vtkio::model::Cells { cell_verts, types: vec![kind; count] },
            data: Attributes { point: vec![velocity], cell: Vec::new() },
        }),
    }
}
