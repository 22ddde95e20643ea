//! The builder's rigid objects, robots and joints.

use glam::Vec3;
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Error, Result, require};
use passflow_solvers::rigid::{Joint, Mount, RigidGroup};

use super::copies::MOST_COPIES;
use super::joints::{MotorScript, NamedJoint};
use super::rigid::Blueprint;
use super::rigid_solver::Makings;
use super::robot::{Assembled, RobotSettings};
use super::simulated::require_new;
use super::{SharedBodies, WorldBuilder};
use crate::formats::urdf::Robot;

impl WorldBuilder<'_> {
    /// Adds a `group` of rigid bodies. Files and pictures show each as `mesh`, in its own frame.
    ///
    /// # Errors
    /// If the name is taken, the group fails its check, or [`solids`](Self::solids) has been called.
    pub fn add_rigid(&mut self, name: &str, group: RigidGroup, mesh: TriangleMesh) -> Result<()> {
        require_new(name, self.names()).and(group.check()).and(self.require_open(name))?;
        self.blueprints
            .push((name.into(), Blueprint::of_group(group, mesh).in_layer(self.layers.of(name))));
        Ok(())
    }

    /// Adds a `robot` as a rigid object, with a body for each link but those on fixed joints, and its joints as `NAME.JOINT`.
    ///
    /// # Errors
    /// As for [`add_rigid`](Self::add_rigid), or if its `pose` names no joint or breaks a limit.
    pub fn add_robot(&mut self, name: &str, robot: &Robot, settings: &RobotSettings) -> Result<()> {
        require_new(name, self.names()).and(self.require_open(name))?;
        let family = self.blueprints.len() as u32 + 1;
        let Assembled { blueprint, joints, notes } =
            robot.assemble(name, settings, self.gravity, (family, self.copies.unwrap_or(1)))?;
        joints
            .iter()
            .filter(|it| it.is_listed)
            .try_for_each(|it| self.require_new_joint(&it.name))?;
        notes.iter().for_each(|it| self.note(name, it));
        self.joints.extend(joints);
        self.blueprints.push((name.into(), blueprint.in_layer(self.layers.of(name))));
        Ok(())
    }

    /// Adds a `joint` between two `bodies` that have been added. Each is a rigid object, one of its bodies as `"chain[3]"`, a
    /// robot's link as `"arm.hand"`, a collider, or `"world"`.
    ///
    /// # Errors
    /// If another joint has the name, the joint fails its check, a side is not there, or [`solids`](Self::solids) has been called.
    pub fn add_joint(&mut self, name: &str, bodies: [&str; 2], joint: Joint) -> Result<()> {
        self.require_new_joint(name).and(joint.check()).and(self.require_open(name))?;
        let joint = NamedJoint::new(name, joint, bodies.map(String::from));
        self.makings().sides(&joint.bodies)?;
        self.joints.push(joint);
        Ok(())
    }

    /// Makes so many independent copies of its rigid objects, robots and joints, which share the colliders. It comes before
    /// those. A world with other solvers needs [`World::copies_of`](super::World::copies_of).
    pub fn copies(mut self, count: usize) -> Self {
        self.is_out_of_order |= self.rigid.is_some();
        self.copies = Some(count);
        self
    }

    /// Lets `change` give the joint `name` a motor, and the script for that.
    pub(crate) fn drive(
        &mut self,
        name: &str,
        change: impl FnOnce(Joint) -> (Joint, Option<MotorScript>),
    ) -> Result<()> {
        let Some(it) = self.joints.iter_mut().rfind(|it| it.is_listed && it.name == name) else {
            return Ok(());
        };
        (it.joint, it.script) = change(it.joint);
        it.joint.check()
    }

    /// Where each of a joint's two sides starts, if it is a body.
    pub(crate) fn origins(&self, bodies: [&str; 2]) -> Result<[Option<Vec3>; 2]> {
        let sides = Makings { copies: 1, ..self.makings() }.sides(&bodies.map(String::from))?;
        let poses =
            self.blueprints.iter().flat_map(|it| &it.1.groups).map(RigidGroup::starting_poses);
        Ok(sides.map(|(mount, _)| {
            if let Mount::Body(at) = mount {
                poses.clone().flatten().nth(at).map(|it| it.position)
            } else {
                None
            }
        }))
    }

    /// Makes the solver of the groups that have been added, unless that has been done.
    pub(crate) fn make_rigid(&mut self) -> Result<()> {
        let copies = self.copies.unwrap_or(1);
        let bodies =
            self.blueprints.iter().map(|it| it.1.count()).sum::<usize>().saturating_mul(copies);
        require((1..=MOST_COPIES).contains(&copies), "copies", "from 1 to a million", copies)?;
        require(
            copies == 1 || bodies <= 10_000_000,
            "copies",
            "few enough to make at most 10 million bodies",
            copies,
        )?;
        if self.rigid.is_none() && !self.blueprints.is_empty() {
            let (environment, _loan) = (self.environment()?, self.gpu.lend(&self.lease));
            let makings = makings(&self.blueprints, &self.colliders, &self.joints, copies);
            self.rigid = Some(SharedBodies::new(makings.make(
                self.gpu,
                &self.rigid_settings,
                &environment,
            )?));
        }
        Ok(())
    }

    fn makings(&self) -> Makings<'_> {
        makings(&self.blueprints, &self.colliders, &self.joints, self.copies.unwrap_or(1))
    }

    fn require_new_joint(&self, name: &str) -> Result<()> {
        let fault = if self.joints.iter().any(|it| it.is_listed && it.name == name) {
            "is used by another joint"
        } else if name.trim().is_empty() || name.contains(char::is_control) {
            "is blank, or holds a control character"
        } else {
            return Ok(());
        };
        Err(Error::input(format!("the name {name:?} {fault}")))
    }

    fn require_open(&self, name: &str) -> Result<()> {
        let late =
            || Error::input(format!("`{name}` comes too late for the liquids to leave it out"));
        self.rigid.as_ref().map_or(Ok(()), |_| {
            Err(late().help("add all rigid bodies and joints before calling `solids`"))
        })
    }
}

fn makings<'a>(
    objects: &'a [(String, Blueprint)],
    colliders: &'a [super::NamedCollider],
    joints: &'a [NamedJoint],
    copies: usize,
) -> Makings<'a> {
    Makings {
        objects: objects.iter().map(|(name, it)| (&name[..], it)).collect(),
        colliders: colliders.iter().map(|it| &it.name[..]).zip(0..).collect(),
        joints,
        copies,
    }
}
