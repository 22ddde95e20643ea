//! The space that a collider takes at the start, on the host.

use glam::Vec3;
use passflow_core::mesh::{Hierarchy, Shape, Solid};
use passflow_core::{Pose, Result};

use super::collider::{Collider, Form};

pub(crate) struct Obstacle {
    pose: Pose,
    space: Space,
    /// How far it is through, in m. For a mesh that is a mean, which is right for a shell.
    pub thickness: f32,
}

enum Space {
    Behind(Vec3),
    /// Within a radius of the box with these half sides.
    Around(Vec3, f32),
    Mesh {
        tree: Hierarchy,
        is_solid: bool,
    },
}

impl Obstacle {
    pub fn new(collider: &Collider) -> Result<Self> {
        let (space, thickness) = match collider.resolved()? {
            Form::Shape(Shape::Plane(normal)) => (Space::Behind(normal.normalize()), f32::INFINITY),
            Form::Shape(shape) => {
                let sides = shape.sides().unwrap_or_default();
                let radius = if matches!(shape, Shape::Box(_)) { 0.0 } else { sides.x / 2.0 };
                (Space::Around(sides / 2.0 - radius, radius), sides.min_element())
            }
            Form::Mesh(mesh) => match mesh.volume().and_then(|_| Solid::new(&mesh).ok()) {
                Some(Solid { hierarchy: tree, volume, .. }) => {
                    (Space::Mesh { tree, is_solid: true }, (2.0 * volume / mesh.area()) as f32)
                }
                None => {
                    let tree = Hierarchy::new(mesh.vertices(), mesh.triangles());
                    (Space::Mesh { tree, is_solid: false }, 0.0)
                }
            },
        };
        Ok(Self { pose: collider.pose, space, thickness })
    }

    /// Whether `point` is inside it, or within `margin` of it.
    pub fn covers(&self, point: Vec3, margin: f32) -> bool {
        let point = self.pose.rotation.inverse() * (point - self.pose.position);
        match &self.space {
            Space::Behind(normal) => point.dot(*normal) <= margin,
            Space::Around(half, radius) => {
                (point.abs() - half).max(Vec3::ZERO).length() <= radius + margin
            }
            Space::Mesh { tree, is_solid } => {
                tree.nearest(point, margin).is_some()
                    || (*is_solid && tree.winding_number(point) > 0)
            }
        }
    }
}
