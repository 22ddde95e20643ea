//! `[collider.NAME]`

use glam::Vec3;
use passflow_core::mesh::{Shape, TetMesh};
use passflow_core::{Error, Motion, Pose, Result, Store};
use passflow_solvers::{Collider, Environment};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::keyframes::{self, Keyframe};
use super::placement::Placement;
use super::{Appearance, Cells, Object, Snapshot};
use crate::file::keys::ShapeKeys;
use crate::formats::keep_used;

/// The vertices along a curved collider's mesh, which is only for show.
const SHOWN_RESOLUTION: usize = 17;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as [collider.NAME]")]
pub(crate) struct ColliderKeys {
    shape: Option<ShapeKeys>,
    scale: Option<f32>,
    fit: Option<f32>,
    rotation: Vec3,
    position: Vec3,
    friction: f32,
    keyframes: Vec<Keyframe>,
}

impl Default for ColliderKeys {
    fn default() -> Self {
        Self {
            shape: None,
            scale: None,
            fit: None,
            rotation: Vec3::ZERO,
            position: Vec3::ZERO,
            friction: Collider::DEFAULT_FRICTION,
            keyframes: Vec::new(),
        }
    }
}

impl ColliderKeys {
    pub fn check(&self) -> Result<()> {
        self.collider()?.check()
    }

    pub fn collider(&self) -> Result<Collider> {
        Ok(Collider::new(self.shape()?).pose(self.motion()?.pose(0.0)).friction(self.friction))
    }

    fn shape(&self) -> Result<Shape> {
        let Self { scale, fit, rotation, position, .. } = *self;
        let placement = Placement { scale, fit, rotation, position };
        placement.check()?;
        let shape =
            self.shape.ok_or_else(|| Error::input("a collider needs a `shape`"))?.shape()?;
        Ok(shape.scaled(placement.factor(shape.sides().unwrap_or(Vec3::ONE))))
    }

    fn motion(&self) -> Result<Motion> {
        keyframes::motion(self.position, self.rotation, &self.keyframes)
    }
}

pub(crate) struct ColliderObject {
    environment: Environment,
    index: usize,
    shape: Shape,
    motion: Motion,
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl ColliderObject {
    /// A plane is shown as a square that covers the box `around`, with room to spare.
    pub fn new(
        keys: &ColliderKeys,
        environment: &Environment,
        index: usize,
        around: (Vec3, Vec3),
    ) -> Result<Self> {
        let motion = keys.motion()?;
        let (points, triangles) = match keys.shape()? {
            Shape::Plane(normal) => {
                let (normal, pose) = (normal.normalize(), motion.pose(0.0));
                let middle =
                    pose.rotation.inverse() * (around.0.midpoint(around.1) - pose.position);
                let across = normal.any_orthonormal_vector() * 2.0 * around.0.distance(around.1);
                let along = normal.cross(across);
                let corners = [across + along, along - across, -across - along, across - along];
                (
                    corners.map(|to| middle.reject_from(normal) + to).to_vec(),
                    vec![[0, 1, 2], [0, 2, 3]],
                )
            }
            shape => {
                let is_box = matches!(shape, Shape::Box(_));
                let sides = shape.sides().unwrap_or(Vec3::ONE);
                // A long capsule needs more along its axis to stay round across it.
                let slenderness = (sides.y / sides.x).clamp(1.0, 50.0) as usize;
                let solid = TetMesh::from_shape(
                    shape,
                    if is_box { 2 } else { SHOWN_RESOLUTION * slenderness },
                )?;
                let mut triangles = solid.boundary();
                (keep_used(solid.vertices().to_vec(), triangles.as_flattened_mut()), triangles)
            }
        };
        Ok(Self {
            environment: environment.clone(),
            index,
            shape: keys.shape()?,
            motion,
            points,
            triangles,
        })
    }
}

impl Object for ColliderObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.environment.move_collider(
            store,
            self.index,
            self.motion.pose(from),
            self.motion.pose(to),
        )
    }

    fn appearance(&self) -> Appearance<'_> {
        match self.shape {
            Shape::Plane(normal) => Appearance::Plane(normal),
            _ => Appearance::Rigid { points: &self.points, triangles: &self.triangles },
        }
    }

    fn pose(&self, time: f32) -> Pose {
        self.motion.pose(time)
    }

    fn snapshot(&self, _gpu: &mut Gpu, from: f32, to: f32) -> Result<Snapshot<'_>> {
        let (before, after) = (self.motion.pose(from), self.motion.pose(to));
        let rate = if to > from { 1.0 / (to - from) } else { 0.0 };
        let moved =
            |&point: &Vec3| (after.apply(point), (after.apply(point) - before.apply(point)) * rate);
        let (points, velocities) = self.points.iter().map(moved).unzip();
        Ok(Snapshot { points, velocities, cells: Cells::Triangles(&self.triangles) })
    }
}
