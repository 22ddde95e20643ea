//! The space that a collider takes at the start, on the host.

use glam::Vec3;
use passflow_core::mesh::{Hierarchy, Shape, Solid, TriangleMesh};
use passflow_core::{Pose, Result};

use super::collider::{Collider, Form};

pub(crate) struct Obstacle {
    pub pose: Pose,
    space: Space,
    /// How far it is through, in m. For a mesh that is a mean.
    pub thickness: f32,
}

enum Space {
    Behind(Vec3),
    /// Within a radius of the box with these half sides.
    Around(Vec3, f32),
    Mesh {
        tree: Hierarchy,
        is_solid: bool,
        bounds: (Vec3, Vec3),
    },
}

impl Obstacle {
    pub fn new(collider: &Collider) -> Result<Self> {
        let meshed = |mesh: &TriangleMesh| match mesh.volume().and_then(|_| Solid::new(mesh).ok()) {
            Some(Solid { hierarchy: tree, volume, .. }) => (
                Space::Mesh { tree, is_solid: true, bounds: mesh.bounds() },
                mean_thickness(volume, mesh.area()),
            ),
            None => {
                let tree = Hierarchy::new(mesh.vertices(), mesh.triangles());
                (Space::Mesh { tree, is_solid: false, bounds: mesh.bounds() }, 0.0)
            }
        };
        let (space, thickness) = match *collider.parts().0 {
            Form::Mesh(ref mesh) => meshed(mesh),
            Form::Shape(Shape::Plane(normal)) => (Space::Behind(normal.normalize()), f32::INFINITY),
            Form::Shape(Shape::Box(sides)) => {
                (Space::Around(sides / 2.0, 0.0), sides.min_element())
            }
            Form::Shape(shape @ (Shape::Sphere(radius) | Shape::Capsule { radius, .. })) => {
                let sides = shape.sides().unwrap_or_default();
                (Space::Around(sides / 2.0 - radius, radius), sides.min_element())
            }
            Form::Shape(
                shape @ (Shape::Sheet(_)
                | Shape::Torus { .. }
                | Shape::Cup { .. }
                | Shape::Cylinder { .. }
                | Shape::Cone { .. }),
            ) => meshed(&shape.smooth_surface()?),
        };
        Ok(Self { pose: collider.pose, space, thickness })
    }

    pub fn covers(&self, point: Vec3) -> bool {
        self.local_distance(self.to_local(point), f32::EPSILON).1 <= 0.0
    }

    /// Whether it is a plane that has all the `points` in front of it, or on it.
    pub fn is_behind(&self, mut points: impl Iterator<Item = Vec3>) -> bool {
        matches!(self.space, Space::Behind(normal) if points.all(|it| self.to_local(it).dot(normal) >= 0.0))
    }

    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.pose.rotation.inverse() * (point - self.pose.position)
    }

    /// The corners of a box around it in its own frame, unless it is endless.
    pub fn local_bounds(&self) -> Option<(Vec3, Vec3)> {
        match &self.space {
            Space::Behind(_) => None,
            Space::Around(half, radius) => Some((-half - radius, half + radius)),
            Space::Mesh { bounds, .. } => Some(*bounds),
        }
    }

    /// The way out from a `point` in its own frame, and the distance, which is negative inside.
    /// From a mesh, that is limited to `reach`.
    pub fn local_distance(&self, point: Vec3, reach: f32) -> (Vec3, f32) {
        match &self.space {
            Space::Behind(normal) => (*normal, point.dot(*normal)),
            Space::Around(half, radius) => {
                let beyond = point.abs() - half;
                let inside = (Vec3::AXES[beyond.max_position()], beyond.max_element());
                let (way, gap) = if inside.1 > 0.0 {
                    beyond.max(Vec3::ZERO).normalize_and_length()
                } else {
                    inside
                };
                (way * point.signum(), gap - radius)
            }
            Space::Mesh { tree, is_solid, .. } => {
                let away = |(_, foot): (usize, Vec3)| (point - foot).normalize_and_length();
                let (way, gap) = tree.nearest(point, reach).map_or((Vec3::ZERO, reach), away);
                if *is_solid && tree.winding_number(point) > 0 { (-way, -gap) } else { (way, gap) }
            }
        }
    }
}

/// How far it is through a solid of this `volume` and `area`. That is twice their ratio for a plate, and
/// six times for a ball, and the isoperimetric quotient tells which it is more like.
pub(crate) fn mean_thickness(volume: f64, area: f64) -> f32 {
    let roundness = 36.0 * std::f64::consts::PI * volume.powi(2) / area.powi(3);
    ((2.0 + 4.0 * roundness) * volume / area) as f32
}
