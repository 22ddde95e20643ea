//! Joints: a direct solve along a spanning tree of each articulation, with its loops and contacts iterated around that.

mod forest;
mod joint;
mod passes;
mod records;
mod tables;

use bytemuck::Zeroable;
use glam::Vec3;
pub use joint::{Command, Joint, JointKind, Mount};
pub(super) use passes::{Articulated, Buffers, Solve};
use passflow_core::{Buffer, Download, Error, Param, Pose, Result, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;
pub use records::JointState;
pub(super) use records::Node;
pub(super) use tables::Start;

use self::records::{Articulation, Drive, Record};
use self::tables::Tables;
use super::RigidBodies;
use super::copies::pass_among;
use crate::loads::Wrenches;

/// The substeps in a second that bodies with joints take at least, and in a radian of their fastest turning.
const LEAST_RATE: f32 = 240.0;
const STEPS_PER_RADIAN: f32 = 3.0;

pub(super) struct Joints {
    records: Buffer<Record>,
    articulations: Buffer<Articulation>,
    /// As in `filter.glsl`.
    families: Buffer<u32>,
    states: Buffer<JointState>,
    /// Those at the start.
    origins: Buffer<JointState>,
    pub drives: Param<Drive>,
    /// As they were given, each with its number among the records.
    given: Vec<(Joint, usize)>,
    work: usize,
}

/// A joint after the last substep. Units are the joint's: rad and N·m for a hinge, or else m and N.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointReading {
    /// As [`Joint`] has it. A hinge's counts whole turns.
    pub position: f32,
    /// The rate of that.
    pub velocity: f32,
    /// What its motor, limits, spring and friction give along its axis, or a rod along its length. For a ball or a weld it is the
    /// size of `force`.
    pub effort: f32,
    /// On its second side, in N.
    pub force: Vec3,
    /// The same about its anchor, in N·m.
    pub torque: Vec3,
    /// Whether it has broken.
    pub is_broken: bool,
}

impl Joints {
    /// Also returns each body's link, as in `body.glsl`.
    pub fn new(
        store: &mut Store,
        joints: &[(Joint, [Mount; 2])],
        bodies: &[Start],
        colliders: &[Pose],
    ) -> Result<(Self, Vec<u32>)> {
        let Tables { records, articulations, slots, link_of, families, work } =
            Tables::new(joints, bodies, colliders)?;
        let bytes = (records.len() * size_of::<Node>()) as f64;
        store.require_room(&format!("{} joints", joints.len()), bytes, 2.0 * bytes)?;
        let given = Vec::from_iter(joints.iter().map(|it| it.0).zip(slots));
        let mut drives = vec![Drive::zeroed(); records.len()];
        given.iter().for_each(|&(it, slot)| {
            drives[slot] = Drive::new(it.command.value(), it.command, it.max_force)
        });
        let states = Vec::from_iter(records.iter().map(JointState::starting));
        let joints = Self {
            states: store.upload("joint states", &states),
            origins: store.upload("first joint states", &states),
            records: store.upload("joints", &records),
            articulations: store.upload("articulations", &articulations),
            families: store.upload("families of links", &families),
            drives: store.param_array("drives", &drives),
            given,
            work,
        };
        Ok((joints, link_of))
    }

    /// The substeps that they need in a second, if no body starts with more `spin`.
    pub fn rate(&self, spin: f32) -> f32 {
        let speed = |(it, _): &(Joint, usize)| match (it.kind, it.command) {
            (JointKind::Revolute, Command::Velocity(speed)) => speed.abs().min(it.max_speed),
            _ => 0.0,
        };
        LEAST_RATE.max(STEPS_PER_RADIAN * self.given.iter().map(speed).fold(spin, f32::max))
    }

    pub fn articulation_count(&self) -> usize {
        self.articulations.len()
    }

    pub fn link_count(&self) -> usize {
        self.families.len()
    }

    /// Binds the blocks of `joint.glsl`.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("joints", self.records).read("articulations", self.articulations)
    }

    /// The same, and the states.
    pub fn bind_states<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.bind(pass).read("states", self.states)
    }

    /// Binds those of `filter.glsl`.
    pub fn bind_filter<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.bind_states(pass).read("families", self.families)
    }

    /// Ends a pass of `reset.comp`.
    pub fn reset(&self, pass: PassBuilder) {
        self.bind(pass)
            .read("origins", self.origins)
            .update("states", self.states)
            .over(self.states.len());
    }

    pub fn load_colliders(&self, g: &mut Graph, bodies: &RigidBodies, loads: Wrenches) {
        (loads.bind(self.bind_states(pass_among(g, kernel("loads/of_joints"), bodies.originals))))
            .param("travels", bodies.environment.colliders.travels.param)
            .read("positions", bodies.positions)
            .read("rotations", bodies.rotations)
            .over(self.records.len());
    }
}

impl RigidBodies {
    /// The number of its joints.
    pub fn joint_count(&self) -> usize {
        self.joints.as_ref().map_or(0, |it| it.given.len())
    }

    /// Gives a `joint`'s motor a `command` for the runs that follow. It compiles nothing.
    ///
    /// # Errors
    /// If there is no such joint, it cannot have a motor, or the value is not finite.
    pub fn set_motor(&self, store: &mut Store, joint: usize, command: Command) -> Result<()> {
        self.ramp_motor(store, joint, command.value(), command)
    }

    /// The same, with a value that starts each run at `from`, and goes steadily to the command's.
    ///
    /// # Errors
    /// As for [`set_motor`](Self::set_motor).
    pub fn ramp_motor(
        &self,
        store: &mut Store,
        joint: usize,
        from: f32,
        to: Command,
    ) -> Result<()> {
        let found = self.joints.as_ref().and_then(|it| Some((it, it.given.get(joint)?)));
        let missing =
            || Error::input(format!("there is no joint {joint}; there are {}", self.joint_count()));
        let (joints, &(given, slot)) = found.ok_or_else(missing)?;
        given.check_command(to).and(passflow_core::require(
            from.is_finite(),
            "motor",
            "finite",
            from,
        ))?;
        store.set_at(joints.drives, slot, Drive::new(from, to, given.max_force));
        Ok(())
    }

    /// Reads all its joints from the device, in the order in which they were given.
    ///
    /// # Errors
    /// If the device was lost.
    pub fn read_joints(&self, gpu: &mut impl Download) -> Result<Vec<JointReading>> {
        let Some(joints) = &self.joints else { return Ok(Vec::new()) };
        let states = gpu.download(joints.states)?;
        let reading = |&(_, slot): &(Joint, usize)| {
            let JointState { position, velocity, effort, force, torque, is_broken, .. } =
                states[slot];
            JointReading { position, velocity, effort, force, torque, is_broken: is_broken != 0 }
        };
        Ok(joints.given.iter().map(reading).collect())
    }

    /// The buffer of the joints' states, and where each of them is in that.
    #[doc(hidden)]
    pub fn joint_states(&self) -> Option<(Buffer<JointState>, Vec<usize>)> {
        self.joints.as_ref().map(|it| (it.states, it.given.iter().map(|it| it.1).collect()))
    }

    /// Whether any motor may work in the next run.
    #[doc(hidden)]
    pub fn has_running_motors(&self, store: &Store) -> bool {
        let bytes = self.joints.iter().flat_map(|it| store.param_value(it.drives.id()));
        let mut drives = bytes.flat_map(|it| it.1.chunks_exact(size_of::<Drive>()));
        drives.any(|it| bytemuck::pod_read_unaligned::<Drive>(it).mode != 0)
    }
}
