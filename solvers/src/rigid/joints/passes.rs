//! The articulations' part in a substep.

use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Joints;
use super::records::{Closure, Frame, JointState, Node, Progress};
use super::tables::MOST_WORK;
use crate::environment::Clock;
use crate::ops::{copied, zero, zeros};
use crate::rigid::records::{Body, Manifold, Motion};
use crate::rigid::{RigidBodies, Substep};

/// Of a solve, and those of them in which a motor or a limit may let go.
const MOST_ROUNDS: usize = 16;
const RELEASING_ROUNDS: u32 = 12;

/// A crash gets up to so many more rounds, with so many sweeps before each of two solves.
const CRASH_ROUNDS: usize = 8;
const CRASH_SWEEPS: usize = 4;
/// As in `finish.comp`.
const CLOSING_ROUNDS: usize = 8;

/// The solves of a substep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Solve {
    /// Before any contact is known.
    Unhindered,
    /// With the last substep's impulses, which are only a guess, and so break nothing.
    WarmStart,
    Between,
    /// No contact is relaxed after it, so it lets nothing go.
    Last,
}

/// What the joints have in one substep. Each is described in the kernel that first writes it.
#[derive(Clone, Copy)]
pub(crate) struct Articulated<'a> {
    joints: &'a Joints,
    owner: &'a RigidBodies,
    buffers: Buffers,
}

#[derive(Clone, Copy)]
pub(crate) struct Buffers {
    applied: Buffer<Motion>,
    are_driven: Buffer<u32>,
    trials: Buffer<JointState>,
    frames: Buffer<Frame>,
    nodes: Buffer<Node>,
    closures: Buffer<Closure>,
    progresses: Buffer<Progress>,
}

impl RigidBodies {
    /// If there are joints, gives the links the `motions` that they would have with no contact.
    pub(crate) fn start_joints(
        &self,
        g: &mut Graph,
        bodies: Buffer<Body>,
        motions: Buffer<Motion>,
    ) -> Option<Buffers> {
        let joints = self.joints.as_ref()?;
        let (count, links) = (joints.records.len(), joints.link_count());
        g.scope("joints", |g| {
            let buffers = Buffers {
                applied: copied(g, "applied", motions),
                are_driven: zeros(g, "are driven", self.count()),
                trials: g.transient("trial states", count),
                frames: g.transient("frames", count),
                nodes: zeros(g, "nodes", links),
                closures: zeros(g, "closures", count - links),
                progresses: zeros(g, "progresses", joints.articulations.len()),
            };
            (joints.bind_states(g.pass(&kernel("rigid/joints/start"))))
                .read("clock", self.clock.state)
                .read("geometries", self.geometries.geometries)
                .param("drives", joints.drives)
                .read("bodies", bodies)
                .read("velocities", self.velocities)
                .read("spins", self.spins)
                .read("applied", buffers.applied)
                .write("trials", buffers.trials)
                .write("frames", buffers.frames)
                .update("nodes", buffers.nodes)
                .accumulate("are_driven", buffers.are_driven)
                .over(count);
            let articulated = Articulated { joints, owner: self, buffers };
            articulated.solve_with(g, (bodies, self.history.manifolds, motions), Solve::Unhindered);
            Some(buffers)
        })
    }

    pub(crate) fn articulated(&self, buffers: Option<Buffers>) -> Option<Articulated<'_>> {
        self.joints.as_ref().zip(buffers).map(|(joints, buffers)| Articulated {
            joints,
            owner: self,
            buffers,
        })
    }

    /// Binds the blocks of `placement.glsl`, to be read.
    pub(crate) fn bind_placements<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("own_clock", self.clock.state)
            .param("travels", self.environment.colliders.travels.param)
            .read("positions", self.positions)
            .read("rotations", self.rotations)
    }

    /// The clock of a frame, with its substeps cut as the links' turning needs. Copies share a clock, so theirs are not.
    pub(crate) fn divided_clock(&self, g: &mut Graph) -> Clock {
        let Some(joints) = self.joints.as_ref().filter(|_| self.originals.is_none()) else {
            return self.clock;
        };
        let division = zeros(g, "division", 1);
        (joints.bind(g.pass(&kernel("rigid/joints/divide"))))
            .param("timing", self.clock.timing)
            .read("clock", self.clock.state)
            .read("spins", self.spins)
            .accumulate("division", division)
            .constant("substeps", self.clock.substeps as u32)
            .over(joints.link_count());
        self.clock.with_substeps(self.clock.substeps, Some(division))
    }

    /// `kernel`, with `JOINTS` defined if there are any.
    pub(crate) fn fit(&self, kernel: Kernel) -> Kernel {
        if self.joints.is_some() { kernel.define("JOINTS", "1") } else { kernel }
    }
}

impl Articulated<'_> {
    /// Binds what `mobility.glsl` needs.
    pub fn bind_mobilities<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.joints.bind(pass).read("nodes", self.buffers.nodes)
    }

    /// Binds what keeps links awake.
    pub fn bind_stirrings<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("applied", self.buffers.applied).read("are_driven", self.buffers.are_driven)
    }

    /// Gives those that have contacts their warm start.
    pub fn meet(&self, g: &mut Graph, substep: &Substep) {
        let (Self { joints, owner, buffers }, meet) = (*self, kernel("rigid/joints/meet"));
        let pass = match substep.are_awake {
            Some(are_awake) => g
                .pass(&meet.define("SLEEP", "1"))
                .read("roots", substep.islands.roots)
                .read("are_awake", are_awake),
            None => g.pass(&meet),
        };
        (owner.history.bind(joints.bind_states(pass)))
            .read("velocities", owner.velocities)
            .read("spins", owner.spins)
            .read("motions", substep.motions)
            .update("trials", buffers.trials)
            .update("frames", buffers.frames)
            .update("nodes", buffers.nodes)
            .write("progresses", buffers.progresses)
            .read("clock", owner.clock.state)
            .over(buffers.progresses.len());
        self.solve(g, substep, Solve::WarmStart);
    }

    pub fn solve(&self, g: &mut Graph, substep: &Substep, which: Solve) {
        self.solve_with(g, (substep.bodies, substep.manifolds, substep.motions), which);
    }

    fn solve_with(
        &self,
        g: &mut Graph,
        (bodies, manifolds, motions): (Buffer<Body>, Buffer<Manifold>, Buffer<Motion>),
        which: Solve,
    ) {
        let Self { joints, owner, buffers } = *self;
        let at_once = (MOST_WORK / joints.work).min(MOST_ROUNDS);
        for first in (0..MOST_ROUNDS).step_by(at_once) {
            (self.bind_tree(g.pass(&kernel("rigid/joints/solve")), bodies))
                .read("clock", owner.clock.state)
                .param("drives", joints.drives)
                .read("manifolds", manifolds)
                .update("motions", motions)
                .update("frames", buffers.frames)
                .update("closures", buffers.closures)
                .update("trials", buffers.trials)
                .update("progresses", buffers.progresses)
                .constant("has_contacts", u32::from(which != Solve::Unhindered))
                .constant(
                    "may_break",
                    u32::from(matches!(which, Solve::Unhindered | Solve::Between)),
                )
                .constant("first_round", first as u32)
                .constant("end_round", (first + at_once).min(MOST_ROUNDS) as u32)
                .constant("firm_round", if which == Solve::Last { 0 } else { RELEASING_ROUNDS })
                .over(buffers.progresses.len());
        }
    }

    /// Changes the impulses of the links' manifolds, and no motion.
    pub fn sweep(&self, g: &mut Graph, substep: &Substep, motions: Buffer<Motion>) {
        (self.bind_tree(g.pass(&kernel("rigid/joints/sweep")), substep.bodies))
            .read("motions", motions)
            .read("crowding", substep.colours.crowding)
            .read("progresses", self.buffers.progresses)
            .update("manifolds", substep.manifolds)
            .over(self.buffers.progresses.len());
    }

    /// Makes the motions follow those impulses. They are as for `relax`.
    pub fn propagate(
        &self,
        g: &mut Graph,
        substep: &Substep,
        [unhindered, residuals, motions]: [Buffer<Motion>; 3],
    ) {
        let Self { owner, buffers, .. } = *self;
        let free = if owner.has_free_bodies() { owner.count() } else { 0 };
        (self.bind_tree(g.pass(&kernel("rigid/joints/propagate")), substep.bodies))
            .read("manifolds", substep.manifolds)
            .update("progresses", buffers.progresses)
            .read("unhindered", unhindered)
            .read("velocity_residuals", residuals)
            .read("closures", buffers.closures)
            .update("motions", motions)
            .update("frames", buffers.frames)
            .over(buffers.progresses.len() + free);
    }

    /// Goes on with the islands in which links would still sink into something. The `motions` are as for `relax`.
    pub fn settle(&self, g: &mut Graph, substep: &Substep, motions: [Buffer<Motion>; 3]) {
        let [are_unsettled, any] = [("are unsettled", self.owner.count()), ("any unsettled", 1)]
            .map(|it| g.transient::<u32>(it.0, it.1));
        let find = |g: &mut Graph| {
            [are_unsettled, any].into_iter().for_each(|it| zero(g, it));
            g.pass(&kernel("rigid/joints/find_unsettled"))
                .read("clock", self.owner.clock.state)
                .read("bodies", substep.bodies)
                .read("motions", substep.motions)
                .read("manifolds", substep.manifolds)
                .read("roots", substep.islands.roots)
                .accumulate("are_unsettled", are_unsettled)
                .accumulate("any_unsettled", any)
                .over_count(substep.count, substep.manifolds.len());
        };
        find(g);
        g.when("crash", any.is_nonzero(), |g| {
            g.repeat_until("", CRASH_ROUNDS, |g| {
                (self.joints.bind(g.pass(&kernel("rigid/joints/pause"))))
                    .read("roots", substep.islands.roots)
                    .read("are_unsettled", are_unsettled)
                    .update("progresses", self.buffers.progresses)
                    .over(self.buffers.progresses.len());
                for solve in [Solve::Between, Solve::Last] {
                    g.repeat("", CRASH_SWEEPS, |g| {
                        self.sweep(g, substep, substep.motions);
                        self.propagate(g, substep, motions);
                    });
                    self.solve(g, substep, solve);
                }
                find(g);
                any.is_zero()
            });
        });
    }

    /// Makes the sweeps that follow find corrections, and not velocities.
    pub fn still(&self, g: &mut Graph) {
        let Buffers { frames, nodes, progresses, .. } = self.buffers;
        (self.joints.bind(g.pass(&kernel("rigid/joints/still"))))
            .update("frames", frames)
            .update("nodes", nodes)
            .update("progresses", progresses)
            .over(frames.len());
    }

    /// Once the bodies have moved, closes the joints and keeps their states.
    pub fn finish(&self, g: &mut Graph, substep: &Substep) {
        let Self { joints, owner, buffers } = *self;
        let (at_once, still) =
            (MOST_WORK / joints.work, zeros::<Motion>(g, "still", substep.motions.len()));
        for done in (0..CLOSING_ROUNDS).step_by(at_once) {
            (joints.bind(g.pass(&kernel("rigid/joints/finish"))))
                .read("own_clock", owner.clock.state)
                .param("travels", owner.environment.colliders.travels.param)
                .param("drives", joints.drives)
                .read("bodies", substep.bodies)
                .read("motions", still)
                .read("progresses", buffers.progresses)
                .read("trials", buffers.trials)
                .update("positions", owner.positions)
                .update("rotations", owner.rotations)
                .update("states", joints.states)
                .update("frames", buffers.frames)
                .update("closures", buffers.closures)
                .update("nodes", buffers.nodes)
                .constant("first_round", done as u32)
                .constant("end_round", (done + at_once).min(CLOSING_ROUNDS) as u32)
                .over(buffers.progresses.len());
        }
    }

    fn bind_tree<'g>(&self, pass: PassBuilder<'g>, bodies: Buffer<Body>) -> PassBuilder<'g> {
        (self.owner.history.bind(self.joints.bind(pass)))
            .read("bodies", bodies)
            .update("nodes", self.buffers.nodes)
    }
}
