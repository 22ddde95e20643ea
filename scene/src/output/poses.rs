//! `NAME_poses.csv`: a row for each rigid body in each written frame.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use passflow_core::{Pose, Result};

use super::files::unwritable;

pub(super) struct PosesFile {
    /// Of the object.
    pub name: String,
    path: PathBuf,
    file: File,
}

impl PosesFile {
    pub fn name_for(object: &str) -> String {
        format!("{object}_poses.csv")
    }

    pub fn create(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(Self::name_for(name));
        let file = File::create(&path).map_err(|cause| unwritable(&path, cause))?;
        let mut poses = Self { name: name.to_owned(), path, file };
        poses.write("frame,body,x,y,z,qx,qy,qz,qw\n")?;
        Ok(poses)
    }

    pub fn append(&mut self, frame: usize, poses: &[Pose]) -> Result<()> {
        let mut rows = String::new();
        for (body, Pose { position, rotation }) in poses.iter().enumerate() {
            let ([x, y, z], [qx, qy, qz, qw]) = (position.to_array(), rotation.to_array());
            writeln!(rows, "{frame},{body},{x},{y},{z},{qx},{qy},{qz},{qw}").ok();
        }
        self.write(&rows)
    }

    fn write(&mut self, rows: &str) -> Result<()> {
        self.file.write_all(rows.as_bytes()).map_err(|cause| unwritable(&self.path, cause))
    }
}
