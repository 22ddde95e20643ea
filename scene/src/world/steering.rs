//! What a host does to a world between frames: it drags bodies and moves colliders.

use std::cell::RefMut;

use glam::Vec3;
use passflow_core::{Error, Lease, Pose, Result, require_finite, require_pose};
use passflow_graph::Graph;
use passflow_solvers::collision::Deformable;
use passflow_solvers::{Grip, RigidGrip};
use passflow_vk::{Gpu, Program};

use super::collider::ColliderObject;
use super::ray::Hit;
use super::{Appearance, Object, World};

/// What [`World::grab`] took hold of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grabbed {
    /// The object's name.
    pub object: String,
    /// Where the ray met it, in m.
    pub point: Vec3,
}

#[derive(Default)]
pub(super) struct Steering {
    held: Option<Held>,
    /// It runs apart from the frame, which may be run again for want of room.
    rigid_pull: Option<(RigidGrip, Program)>,
    /// Of the grips. Under the world's own, they would be part of its checkpoints.
    leases: Vec<Lease>,
}

enum Held {
    /// The object with this index, which keeps its own grip.
    Patch(usize),
    Rigid {
        body: usize,
        arm: Vec3,
        target: Vec3,
    },
}

impl Steering {
    /// Follows a change to the rigid bodies' buffers.
    pub fn forget_rigid(&mut self) {
        self.rigid_pull = None;
    }

    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// Gives a held rigid body its impulse for the next frame.
    pub fn pull(&mut self, gpu: &mut Gpu) -> Result<()> {
        if let (&Some(Held::Rigid { body, arm, target }), Some((grip, program))) =
            (&self.held, &mut self.rigid_pull)
        {
            grip.set(gpu, body, arm, target);
            gpu.run(program)?;
        }
        Ok(())
    }
}

impl World {
    /// Lets go of anything held, and takes hold of the first cloth, soft body, shell body or rigid
    /// body along a ray. The point is held where it is until [`drag_to`](Self::drag_to).
    ///
    /// Returns `None` if the ray meets none, or first meets a collider that is neither transparent
    /// nor a plane, or the body is all pinned. The first grab of an object compiles its pull.
    ///
    /// # Errors
    /// If the ray is not finite or has no direction. Otherwise as for [`Gpu::compile`].
    pub fn grab(
        &mut self,
        gpu: &mut Gpu,
        origin: Vec3,
        direction: Vec3,
    ) -> Result<Option<Grabbed>> {
        let can_be_met = |look: &Appearance| {
            !matches!(look, Appearance::Plane(_) | Appearance::Rigid { is_clear: true, .. })
        };
        let hit = self.first_hit(gpu, origin, direction, can_be_met)?;
        self.release();
        let Some(hit) = hit else { return Ok(None) };
        self.steering.held = match self.deformable_at(hit.object) {
            Some(_) => self.hold_patch(gpu, &hit)?,
            None => self.hold_rigid(gpu, &hit)?,
        };
        let object = self.assembly.objects[hit.object].0.clone();
        Ok(self.steering.held.is_some().then_some(Grabbed { object, point: hit.point }))
    }

    /// Pulls the held point toward `point`, in m, in the frames that follow. With nothing held it
    /// does nothing.
    ///
    /// # Errors
    /// If `point` is not finite.
    pub fn drag_to(&mut self, point: Vec3) -> Result<()> {
        require_finite("point", point)?;
        match &mut self.steering.held {
            Some(Held::Rigid { target, .. }) => *target = point,
            &mut Some(Held::Patch(object)) => {
                self.grip_on(object).into_iter().for_each(|mut grip| grip.aim(point));
            }
            None => {}
        }
        Ok(())
    }

    /// Lets go of anything held, which keeps its velocity.
    pub fn release(&mut self) {
        if let Some(Held::Patch(object)) = self.steering.held.take() {
            self.grip_on(object).into_iter().for_each(|mut grip| grip.open());
        }
    }

    /// Moves the collider `name` steadily to `pose` during the next frame. It stays there until it
    /// is moved again, and no longer follows its keyframes.
    ///
    /// # Errors
    /// If there is no such collider, it has a `parent`, or the pose is not finite or its rotation not of unit length.
    pub fn move_collider(&mut self, name: &str, pose: Pose) -> Result<()> {
        self.change_copies(name, |world, name, _| world.steer_collider(name, pose))
    }

    pub(super) fn steer_collider(&self, name: &str, pose: Pose) -> Result<()> {
        let collider = self.collider(name)?;
        if let Some(parent) = &collider.parent {
            return Err(Error::input(format!("`{name}` follows `{parent}`"))
                .help("move that, or take its `parent` away"));
        }
        require_pose("position", pose)?;
        collider.steer(pose);
        Ok(())
    }

    pub(crate) fn collider(&self, name: &str) -> Result<&ColliderObject> {
        let found = self.object(name)?.as_collider();
        found.ok_or_else(|| Error::input(format!("`{name}` is not a collider")))
    }

    fn hold_patch(&mut self, gpu: &mut Gpu, hit: &Hit) -> Result<Option<Held>> {
        if self.grip_on(hit.object).is_none() {
            self.add_grip(gpu, hit.object)?;
        }
        let Some(mut grip) = self.grip_on(hit.object) else { return Ok(None) };
        let positions = gpu.read(grip.positions())?;
        Ok(grip.close(gpu, &positions, hit.point)?.then_some(Held::Patch(hit.object)))
    }

    /// Leaves the world as it was if the frame does not compile, as when a kernel's file is wrong.
    fn add_grip(&mut self, gpu: &mut Gpu, index: usize) -> Result<()> {
        let (lease, body) = (Lease::default(), self.deformable_at(index));
        self.set_grip(index, gpu.under(&lease, |store| body.map(|body| Grip::new(store, body))));
        let compiled = self.island_of(index).map_or(Ok(()), |it| self.compile_island(gpu, it));
        compiled.inspect_err(|_| self.set_grip(index, None))?;
        self.steering.leases.push(lease);
        Ok(())
    }

    fn hold_rigid(&mut self, gpu: &mut Gpu, hit: &Hit) -> Result<Option<Held>> {
        let body = self.object_at(hit.object).as_rigid().and_then(|it| it.body_with(hit.triangle));
        let Some((body, bodies)) = body.zip(self.assembly.rigid.as_ref().map(|it| it.get())) else {
            return Ok(None);
        };
        let centre = gpu.read(bodies.positions())?[body].truncate();
        let arm = gpu.read(bodies.rotations())?[body].inverse() * (hit.point - centre);
        if self.steering.rigid_pull.is_none() {
            let (lease, mut graph) = (Lease::default(), Graph::new());
            let grip = gpu.under(&lease, RigidGrip::new);
            grip.pull(&mut graph, &bodies);
            self.steering.rigid_pull = Some((grip, gpu.compile(&graph)?));
            self.steering.leases.push(lease);
        }
        Ok(Some(Held::Rigid { body, arm, target: hit.point }))
    }

    fn object_at(&self, index: usize) -> &dyn Object {
        &*self.assembly.objects[index].1
    }

    fn deformable_at(&self, index: usize) -> Option<Deformable<'_>> {
        self.object_at(index).as_solver()?.deformable()
    }

    fn grip_on(&self, index: usize) -> Option<RefMut<'_, Grip>> {
        RefMut::filter_map(self.object_at(index).as_solver()?.grip.borrow_mut(), Option::as_mut)
            .ok()
    }

    fn set_grip(&self, index: usize, grip: Option<Grip>) {
        if let Some(object) = self.object_at(index).as_solver() {
            object.grip.replace(grip);
        }
    }
}
