//! A collider as one of a world's objects.

use std::cell::Cell;
use std::iter::successors;

use glam::{Quat, Vec3};
use passflow_core::mesh::{Shape, TriangleMesh, bounds};
use passflow_core::{Motion, Pose, Result, Store};
use passflow_solvers::collision::Wireframe;
use passflow_solvers::liquid::Region;
use passflow_solvers::{Collider, Environment, Form, SharedMaterial};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::{Appearance, Named, Object, Snapshot};

/// A collider that has a name, and so is written and drawn.
pub(crate) struct NamedCollider {
    pub name: String,
    pub collider: Collider,
    /// Its keyframes in its parent's frame, then those of its parent, and so on. It may have none.
    pub motions: Vec<Motion>,
    pub parent: Option<String>,
    pub is_transparent: bool,
}

impl NamedCollider {
    pub fn new(name: &str, collider: Collider) -> Self {
        Self {
            name: name.into(),
            collider,
            motions: Vec::new(),
            parent: None,
            is_transparent: false,
        }
    }

    /// Gives each of `all` the motions of those that carry it. None may be its own ancestor.
    pub fn inherit(all: &mut [Self]) {
        let parent = |it: &&Self| all.iter().find(|other| it.parent.as_ref() == Some(&other.name));
        let of_line = |it| {
            let line = successors(Some(it), parent);
            (
                Vec::from_iter(line.clone().flat_map(|it| it.motions.clone())),
                { line }.all(|it| it.collider.parts().2),
            )
        };
        let lines = Vec::from_iter(all.iter().map(of_line));
        for (it, (motions, is_still)) in all.iter_mut().zip(lines) {
            it.collider = it
                .collider
                .clone()
                .still(is_still)
                .pose(keyed(&motions, 0.0).unwrap_or(it.collider.parts().1));
            it.motions = motions;
        }
    }
}

fn keyed(motions: &[Motion], time: f32) -> Option<Pose> {
    motions.iter().map(|it| it.pose(time)).reduce(|inner, outer| outer.carry(inner))
}

pub(crate) struct ColliderObject {
    environment: Environment,
    /// Among the environment's colliders.
    pub index: usize,
    pub start: Pose,
    /// These two are as in a `NamedCollider`.
    motions: Vec<Motion>,
    pub parent: Option<String>,
    /// Whether solvers were told that it never moves.
    pub is_still: bool,
    /// Where the host wants it at the end of the next frame.
    goal: Cell<Option<Pose>>,
    /// Where the last frame took it from and to, once the host has taken over from its keyframes.
    steered: Cell<Option<[Pose; 2]>>,
    /// In its own frame.
    pub shown: TriangleMesh,
    wireframe: Wireframe,
    /// The normal, if it is a plane.
    plane: Option<Vec3>,
    is_clear: bool,
}

impl ColliderObject {
    /// A plane is shown as a square that covers the `others`, with room to spare.
    pub fn new(
        NamedCollider { collider, motions, parent, is_transparent, .. }: NamedCollider,
        environment: &Environment,
        index: usize,
        others: &[Named],
    ) -> Result<Self> {
        let ((form, pose, is_still), mut plane) = (collider.parts(), None);
        let shown = match *form {
            Form::Mesh(ref mesh) => TriangleMesh::clone(mesh),
            Form::Shape(Shape::Plane(normal)) => {
                let corners = others.iter().filter_map(|it| it.1.appearance().body_corners());
                let around = bounds(&Vec::from_iter(corners.flatten()));
                let normal = *plane.insert(normal.normalize());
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
            start: pose,
            motions,
            parent,
            is_still,
            goal: Cell::new(None),
            steered: Cell::new(None),
            shown,
            wireframe: Wireframe::of(form)?,
            plane,
            is_clear: is_transparent,
        })
    }

    /// Takes its place in an `environment` that lacks the collider `removed`, after a frame between two `times`.
    pub fn move_to(
        &mut self,
        store: &mut Store,
        environment: &Environment,
        removed: Option<usize>,
        times: [f32; 2],
    ) -> Result<()> {
        self.index -= usize::from(removed.is_some_and(|it| it < self.index));
        self.environment = environment.clone();
        let [before, after] = self.travel(times[0], times[1]);
        environment.move_collider(store, self.index, before, after)
    }

    /// Makes the next frame take it to `pose`, where it then stays.
    pub fn steer(&self, pose: Pose) {
        self.goal.set(Some(pose));
    }

    /// Where a host's moves of it or of its ancestors among the `objects` put it at this `time`, if there are any.
    pub fn goal_among(&self, objects: &[Named], time: f32) -> Option<Pose> {
        let parent = self
            .parent
            .as_ref()
            .and_then(|name| objects.iter().find(|it| it.0 == *name)?.1.as_collider());
        parent.map_or(self.goal.get(), |it| {
            Some(it.goal_among(objects, time)?.carry(self.motions[0].pose(time)))
        })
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

    /// Whether an edge of it with less than this `radius` may pass through `space` between two times.
    pub fn has_edge_within(&self, radius: f32, space: Region, from: f32, to: f32) -> bool {
        self.wireframe.comes_within(radius, space, self.travel(from, to))
    }

    /// Its poses at the two ends of the frame that was last prepared, which has these times.
    fn travel(&self, from: f32, to: f32) -> [Pose; 2] {
        self.steered
            .get()
            .unwrap_or_else(|| [from, to].map(|it| keyed(&self.motions, it).unwrap_or(self.start)))
    }
}

/// What a host has done to a collider, as a checkpoint holds it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Course {
    goal: (Vec3, Quat),
    last_frame: Option<[(Vec3, Quat); 2]>,
}

impl Course {
    pub fn staying_at(Pose { position, rotation }: Pose) -> Self {
        Self { goal: (position, rotation), last_frame: Some([(position, rotation); 2]) }
    }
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

    fn as_collider_mut(&mut self) -> Option<&mut ColliderObject> {
        Some(self)
    }

    fn material(&self) -> Option<SharedMaterial> {
        Some(self.environment.collider_material(self.index).clone())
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
        Ok(Snapshot { points, velocities, poses: vec![after], ..Snapshot::of_mesh(&self.shown) })
    }
}
