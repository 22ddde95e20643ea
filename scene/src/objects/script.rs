//! What is done to a deformable object as it runs: moving pins, ties, forces, constraints and a grip.

use std::cell::RefCell;

use glam::{Vec2, Vec3};
use passflow_core::{Motion, Param, Pose, Result, Store};
use passflow_graph::Graph;
use passflow_solvers::collision::Phase;
use passflow_solvers::{CustomPass, Grip, Vertices};

use super::Resolve;
use super::attach::{self, AttachKeys};
use super::custom::{self, CustomKeys};
use super::pins::{self, PinKeys};

pub(crate) struct Script {
    /// The vertices of each pin.
    pub pins: Vec<Vec<u32>>,
    pin_motions: Vec<Motion>,
    /// The object that holds each of its attachments, and their vertices.
    pub ties: Vec<(String, Vec<u32>)>,
    forces: Vec<CustomPass>,
    constraints: Vec<CustomPass>,
    /// When the frame starts and ends, for those.
    times: Param<Vec2>,
    /// None until a host first grabs the object, so that other worlds have no pass for it.
    pub grip: RefCell<Option<Grip>>,
}

impl Script {
    pub(super) fn new(
        store: &mut Store,
        points: &[Vec3],
        (pins, attachments): (&[PinKeys], &[AttachKeys]),
        [forces, constraints]: [&[CustomKeys]; 2],
        resolve: Resolve,
    ) -> Result<Self> {
        let (pins, pin_motions) = pins::resolve(pins, points)?;
        Ok(Self {
            pins,
            pin_motions,
            ties: attach::resolve(attachments, points)?,
            forces: custom::passes(forces, "forces", CustomPass::force, resolve)?,
            constraints: custom::passes(
                constraints,
                "constraints",
                CustomPass::constraint,
                resolve,
            )?,
            times: store.param("times", Vec2::ZERO),
            grip: RefCell::new(None),
        })
    }

    /// Sets the parameters for a frame that runs between two times, in s.
    pub fn prepare(
        &self,
        store: &mut Store,
        [from, to]: [f32; 2],
        move_pin: impl Fn(&mut Store, usize, Pose, Pose) -> Result<()>,
    ) -> Result<()> {
        store.set(self.times, Vec2::new(from, to));
        self.grip.borrow().iter().for_each(|grip| grip.prepare(store));
        let mut motions = self.pin_motions.iter().enumerate();
        motions
            .try_for_each(|(pin, motion)| move_pin(store, pin, motion.pose(from), motion.pose(to)))
    }

    pub fn extend(&self, g: &mut Graph, particles: Vertices, phase: Phase) {
        if let (Phase::Forces(forces), Some(grip)) = (phase, &*self.grip.borrow()) {
            grip.pull(g, forces);
        }
        let (passes, buffer) = match phase {
            Phase::Forces(forces) => (&self.forces, forces),
            Phase::Displacement(displacement) => (&self.constraints, displacement),
            _ => return,
        };
        passes.iter().for_each(|pass| pass.apply(g, particles, self.times, buffer));
    }
}
