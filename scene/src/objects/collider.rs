//! `[collider.NAME]`

use std::cell::Cell;
use std::path::PathBuf;

use glam::{Quat, Vec3};
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::{Motion, Pose, Result, Store, require_non_negative};
use passflow_solvers::{Collider, Environment};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::keyframes::{self, Keyframe};
use super::placement::{Form, LONGEST_COLLIDER, Placement};
use super::{Appearance, Cells, Object, Resolve, Snapshot};
use crate::Loaded;
use crate::file::keys::ShapeKeys;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as [collider.NAME]")]
pub(crate) struct ColliderKeys {
    mesh: Option<PathBuf>,
    shape: Option<ShapeKeys>,
    scale: Option<f32>,
    fit: Option<f32>,
    rotation: Vec3,
    position: Vec3,
    friction: f32,
    keyframes: Vec<Keyframe>,
    transparent: bool,
}

impl Default for ColliderKeys {
    fn default() -> Self {
        Self {
            mesh: None,
            shape: None,
            scale: None,
            fit: None,
            rotation: Vec3::ZERO,
            position: Vec3::ZERO,
            friction: Collider::DEFAULT_FRICTION,
            keyframes: Vec::new(),
            transparent: false,
        }
    }
}

impl ColliderKeys {
    pub fn check(&self) -> Result<()> {
        self.placement().check()?;
        self.shape.iter().try_for_each(|shape| shape.shape().map(drop))?;
        require_non_negative("friction", self.friction)?;
        self.motion().map(drop)
    }

    pub fn load(&self, resolve: Resolve) -> Result<Loaded<Form>> {
        let file = self.mesh.as_deref().map(|file| resolve("mesh", file));
        self.placement().scaled_form(file, self.shape, LONGEST_COLLIDER)
    }

    pub fn collider(&self, form: &Form) -> Result<Collider> {
        let collider = match form {
            Form::Shape(shape) => Collider::new(*shape),
            Form::Mesh(mesh) => Collider::from_mesh(mesh.clone()),
        };
        let placed = collider.pose(self.motion()?.pose(0.0)).still(self.keyframes.is_empty());
        Ok(placed.friction(self.friction))
    }

    fn placement(&self) -> Placement {
        let Self { scale, fit, rotation, position, .. } = *self;
        Placement { scale, fit, rotation, position }
    }

    fn motion(&self) -> Result<Motion> {
        keyframes::motion(self.position, self.rotation, &self.keyframes)
    }
}

pub(crate) struct ColliderObject {
    environment: Environment,
    index: usize,
    motion: Motion,
    pub has_keyframes: bool,
    /// Where the host wants it at the end of the next frame.
    goal: Cell<Option<Pose>>,
    /// Where the last frame took it from and to, once the host has taken over from `motion`.
    steered: Cell<Option<[Pose; 2]>>,
    shown: TriangleMesh,
    /// The normal, if it is a plane.
    plane: Option<Vec3>,
    is_clear: bool,
}

impl ColliderObject {
    /// A plane is shown as a square that covers the box `around`, with room to spare.
    pub fn new(
        keys: &ColliderKeys,
        form: Form,
        environment: &Environment,
        index: usize,
        around: (Vec3, Vec3),
    ) -> Result<Self> {
        let (motion, mut plane) = (keys.motion()?, None);
        let shown = match form {
            Form::Mesh(mesh) => mesh,
            Form::Shape(Shape::Plane(normal)) => {
                let (normal, pose) = (*plane.insert(normal.normalize()), motion.pose(0.0));
                let middle =
                    pose.rotation.inverse() * (around.0.midpoint(around.1) - pose.position);
                let across = normal.any_orthonormal_vector() * 2.0 * around.0.distance(around.1);
                let along = normal.cross(across);
                let corners = [across + along, along - across, -across - along, across - along];
                let corners = corners.map(|to| middle.reject_from(normal) + to);
                TriangleMesh::new(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]])?
            }
            Form::Shape(shape) => shape.smooth_surface()?,
        };
        Ok(Self {
            environment: environment.clone(),
            index,
            motion,
            has_keyframes: !keys.keyframes.is_empty(),
            goal: Cell::new(None),
            steered: Cell::new(None),
            shown,
            plane,
            is_clear: keys.transparent,
        })
    }

    /// Makes the next frame take it to `pose`, where it then stays.
    pub fn steer(&self, pose: Pose) {
        self.goal.set(Some(pose));
    }

    /// None unless a host has moved it.
    pub fn course(&self) -> Option<Course> {
        let parts = |pose: Pose| (pose.position, pose.rotation);
        let last_frame = self.steered.get().map(|poses| poses.map(parts));
        Some(Course { goal: parts(self.goal.get()?), last_frame })
    }

    /// Puts it where a checkpoint has it.
    pub fn set_course(&self, store: &mut Store, course: Course) -> Result<()> {
        let pose = |(position, rotation)| Pose { position, rotation };
        self.steer(pose(course.goal));
        self.steered.set(course.last_frame.map(|poses| poses.map(pose)));
        let Some([before, after]) = self.steered.get() else { return Ok(()) };
        self.environment.move_collider(store, self.index, before, after)
    }

    /// Its poses at the two ends of the frame that was last prepared, which has these times.
    fn travel(&self, from: f32, to: f32) -> [Pose; 2] {
        self.steered.get().unwrap_or_else(|| [from, to].map(|time| self.motion.pose(time)))
    }
}

/// What a host has done to a collider, as a checkpoint holds it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Course {
    goal: (Vec3, Quat),
    last_frame: Option<[(Vec3, Quat); 2]>,
}

impl Object for ColliderObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.steered.set(self.goal.get().map(|goal| [self.pose(from), goal]));
        let [before, after] = self.travel(from, to);
        self.environment.move_collider(store, self.index, before, after)
    }

    fn as_collider(&self) -> Option<&ColliderObject> {
        Some(self)
    }

    fn appearance(&self) -> Appearance<'_> {
        let (points, triangles) = (self.shown.vertices(), self.shown.triangles());
        self.plane.map_or(
            Appearance::Rigid { points, triangles, is_clear: self.is_clear },
            Appearance::Plane,
        )
    }

    fn pose(&self, time: f32) -> Pose {
        self.travel(time, time)[1]
    }

    fn snapshot(&self, _gpu: &mut Gpu, from: f32, to: f32) -> Result<Snapshot<'_>> {
        let [before, after] = self.travel(from, to);
        let rate = if to > from { 1.0 / (to - from) } else { 0.0 };
        let moved =
            |&point: &Vec3| (after.apply(point), (after.apply(point) - before.apply(point)) * rate);
        let (points, velocities) = self.shown.vertices().iter().map(moved).unzip();
        Ok(Snapshot {
            points,
            velocities,
            cells: Cells::Triangles(self.shown.triangles().into()),
            uvs: self.shown.uvs().map(Into::into),
            ..Snapshot::default()
        })
    }
}
