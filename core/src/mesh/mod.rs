//! Meshes on the host, for set-up and output.

mod generate;
mod shape;
mod tet;

pub use shape::Shape;
pub use tet::{TET_EDGES, TetMesh};

use glam::Vec3;

/// The lowest and highest corners of the box around `points`.
pub fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    let grow = |(min, max): (Vec3, Vec3), &point| (min.min(point), max.max(point));
    points.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow)
}
