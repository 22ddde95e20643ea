//! The usual ways to stack bodies.

use std::f32::consts::{PI, TAU};

use glam::{Quat, UVec3, Vec3};
use passflow_core::{Pose, Result, require, require_non_negative};

use super::MAX_BODIES;

/// An arrangement of equal bodies that stands on y = 0, centred on the y axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Along x, with each row shifted by half a body against the one below.
    Wall {
        /// The bodies in a row.
        columns: u32,
        /// The rows.
        rows: u32,
    },
    /// Rings, each turned by half a body against the one below. A body's x runs along its ring.
    Tower {
        /// The bodies in a ring, at least 3.
        around: u32,
        /// The rings.
        rows: u32,
    },
    /// A triangle along x, with one body fewer in each row.
    Pyramid {
        /// The rows, and the bodies in the lowest.
        rows: u32,
    },
    /// This many along x, y and z.
    Grid([u32; 3]),
}

impl Layout {
    /// The centre and the rotation of each body, from the lowest up. The box around a body has these
    /// `sides`, and `gap` is left between neighbours side by side, in m.
    ///
    /// # Errors
    /// If a count is too small, there are over 10 million bodies, or the gap is negative.
    pub fn poses(self, sides: Vec3, gap: f32) -> Result<Vec<Pose>> {
        let (key, counts) = match self {
            Self::Wall { columns, rows } => ("wall", [columns, rows, 1]),
            Self::Tower { around, rows } => ("tower", [around, rows, 1]),
            Self::Pyramid { rows } => ("pyramid", [rows, rows, 1]),
            Self::Grid(counts) => ("grid", counts),
        };
        let total = counts.map(f64::from).iter().product::<f64>();
        require(
            (1.0..=MAX_BODIES as f64).contains(&total),
            key,
            "from 1 to 10 million bodies",
            total,
        )?;
        require(key != "tower" || counts[0] >= 3, key, "at least 3 bodies around", counts[0])?;
        require_non_negative("gap", gap)?;
        let [across, rows, deep] = counts;
        let cells = (0..rows).flat_map(|y| {
            (0..deep).flat_map(move |z| (0..across).map(move |x| UVec3::new(x, y, z)))
        });
        let (pitch, middle) =
            (sides + Vec3::new(gap, 0.0, gap), (UVec3::from(counts).as_vec3() - 1.0) / 2.0);
        let pose_of = |cell: UVec3| {
            let centre = (cell.as_vec3() - middle.with_y(-0.5)) * pitch;
            let (along, half_shift) = (
                |shift: f32| Pose::at(centre + Vec3::X * shift * pitch.x),
                (cell.y % 2) as f32 / 2.0,
            );
            match self {
                Self::Wall { .. } => Some(along(0.8 * (half_shift - 0.25))),
                Self::Pyramid { .. } => {
                    (cell.x + cell.y < rows).then(|| along(cell.y as f32 / 2.0))
                }
                Self::Grid(_) => Some(along(0.0)),
                Self::Tower { .. } => {
                    let radius = pitch.x / 2.0 / (PI / across as f32).tan() + sides.z / 2.0;
                    let rotation =
                        Quat::from_rotation_y(TAU * (cell.x as f32 + half_shift) / across as f32);
                    Some(Pose { position: rotation * Vec3::new(0.0, centre.y, radius), rotation })
                }
            }
        };
        Ok(cells.filter_map(pose_of).collect())
    }
}
