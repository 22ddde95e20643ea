//! Rigid bodies that stack: velocity-based shock propagation after Erleben (2007).
//!
//! A substep finds the contacts, then makes four solves of them: ordinary dynamics, the shock that
//! rises through the stacks, the weight that comes back down, and the correction of overlaps.

mod broad_phase;
mod colours;
mod compound;
mod copies;
mod dynamics;
mod energy_limiter;
mod geometries;
pub(crate) mod grip;
mod group;
mod history;
mod host;
mod hull;
mod impacts;
mod inertial;
mod joints;
mod layers;
mod layout;
mod measures;
mod members;
mod narrow_phase;
mod nesterov;
mod outline;
mod projection;
mod proxy;
mod records;
mod rounds;
mod settings;
mod shock;
mod sleep;
mod surface;
mod tipping;

use std::ops::Range;

#[doc(hidden)]
pub use copies::RigidReset;
use glam::{Quat, UVec2, Vec3, Vec4};
pub use group::{GroupSettings, RigidGroup};
#[doc(hidden)]
pub use inertial::Inertial;
#[doc(hidden)]
pub use joints::JointState;
pub use joints::{Command, Joint, JointKind, JointReading, Mount};
pub use layout::Layout;
pub use measures::{RigidMeasures, RigidReadback};
use passflow_core::{Buffer, Error, Param, Result, Store, require};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;
pub(crate) use proxy::Proxy;
pub(crate) use records::{Body, Motion};
pub use settings::RigidSettings;
pub(crate) use surface::Shell;

use self::broad_phase::BroadPhase;
use self::colours::Colours;
use self::copies::Partitions;
use self::energy_limiter::Islands;
use self::geometries::Geometries;
use self::history::History;
use self::joints::Joints;
use self::layers::Layers;
use self::members::Members;
use self::outline::Matter;
use self::records::{Manifold, Rest, Structure};
use crate::environment::{Clock, ClockState, ContactMaterial, Environment, SharedMaterial};
use crate::ops::{Among, copied, zeros};
use crate::settings::MAX_SUBSTEPS;

/// Keys and bids hold a body's number in 28 bits, with room to spare.
const MAX_BODIES: usize = 10_000_000;

/// Up to so many bodies, one workgroup takes all the colours or layers of a solve. Each is then too little work to be worth a barrier.
const MOST_FOR_ONE_GROUP: usize = 1024;

/// Groups of rigid bodies that meet each other and the colliders. Bodies are numbered group by group.
pub struct RigidBodies {
    settings: RigidSettings,
    environment: Environment,
    clock: Clock,
    geometries: Geometries,
    groups: Vec<Members>,
    /// For each group, then for each collider.
    materials: Param<ContactMaterial>,
    positions: Buffer<Vec4>,
    rotations: Buffer<Quat>,
    velocities: Buffer<Vec4>,
    spins: Buffer<Vec4>,
    /// As in `start.comp`.
    loads: Buffer<Motion>,
    heights: Buffer<u32>,
    /// As in `blend.comp`.
    velocity_residuals: Buffer<Motion>,
    /// As in `loss.glsl`, for the last substep.
    losses: Buffer<f32>,
    rests: Buffer<Rest>,
    broad_phase: BroadPhase,
    history: History,
    joints: Option<Joints>,
    /// As in `state.glsl`.
    links: Buffer<u32>,
    /// As in `copies.glsl`, if some bodies are copies.
    originals: Option<Buffer<UVec2>>,
    partitions: Partitions,
}

/// The contacts of one substep, which [`RigidBodies::for_each_substep`] lends to its phases.
#[derive(Clone)]
pub struct Substep {
    bodies: Buffer<Body>,
    motions: Buffer<Motion>,
    /// The motions before any contact acts.
    unhindered: Buffer<Motion>,
    /// As in `bounce.comp`.
    surpluses: Buffer<Motion>,
    manifolds: Buffer<Manifold>,
    count: Buffer<u32>,
    /// As in `inherit.comp`.
    has_rebound: Buffer<u32>,
    colours: Colours,
    islands: Islands,
    layers: Layers,
    structures: Buffer<Structure>,
    heights_before: Buffer<u32>,
    joints: Option<joints::Buffers>,
    /// As in `awake.glsl`, if any may sleep.
    are_awake: Option<Buffer<u32>>,
}

impl Substep {
    /// Two elements for each body, then for each collider: its velocity in m/s, and its spin in
    /// rad/s. They start with gravity added, and each phase changes the bodies' in place.
    pub fn motions(&self) -> Buffer<Vec4> {
        self.motions.cast()
    }
}

impl RigidBodies {
    /// Puts the `groups` on the device.
    ///
    /// # Errors
    /// If a setting is out of range, a group fails its [`check`](RigidGroup::check), there is no
    /// body, or the device has no room for them.
    pub fn new(
        store: &mut Store,
        groups: &[RigidGroup],
        settings: &RigidSettings,
        environment: &Environment,
    ) -> Result<Self> {
        Self::jointed(store, groups, &[], settings, environment)
    }

    /// The same, with `joints` between pairs of mounts. With any, the bodies take at least 240 substeps a second.
    ///
    /// # Errors
    /// Also if a joint fails its [`check`](Joint::check), a mount is not there, or a mechanism is too large.
    pub fn jointed(
        store: &mut Store,
        groups: &[RigidGroup],
        joints: &[(Joint, [Mount; 2])],
        settings: &RigidSettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let count: usize = groups.iter().map(|group| group.poses.len()).sum();
        require((1..=MAX_BODIES).contains(&count), "rigid", "from 1 to 10 million bodies", count)?;
        let history = History::new(store, count, settings)?;
        let (geometries, parts, matters) =
            Geometries::new(store, groups, &environment.colliders.placed)?;
        let members = Members::all(store, groups, matters);
        let starts = Vec::from_iter(members.iter().flat_map(Members::starts));
        let colliders = Vec::from_iter(environment.colliders.placed.iter().map(|it| it.parts().1));
        let made = (!joints.is_empty()).then(|| Joints::new(store, joints, &starts, &colliders));
        let (joints, links) = made.transpose()?.unzip();
        let spin = groups.iter().map(|it| it.spin.length()).fold(0.0, f32::max);
        let least = joints.as_ref().map_or(1, |it| environment.substeps_at(it.rate(spin)));
        let originals = Members::originals(&members);
        let mut upload = |name, of: fn(&RigidGroup) -> Vec3| {
            let each = groups.iter().flat_map(|it| vec![of(it).extend(0.0); it.poses.len()]);
            store.upload(name, &Vec::from_iter(each))
        };
        Ok(Self {
            velocities: upload("velocities", |it| it.settings.velocity),
            spins: upload("spins", |it| it.spin),
            positions: store.upload(
                "positions",
                &Vec::from_iter(starts.iter().map(|it| it.pose.position.extend(0.0))),
            ),
            rotations: store
                .upload(
                    "rotations",
                    &Vec::from_iter(starts.iter().map(|it| Vec4::from(it.pose.rotation))),
                )
                .cast(),
            loads: store.zeroed("applied loads", count),
            heights: store.zeroed("stack heights", count),
            // Checkpoints know it by this name.
            velocity_residuals: store.zeroed("debts", count),
            losses: store.zeroed("losses", count),
            rests: store.zeroed("rests", count),
            links: store.upload("links of bodies", &links.unwrap_or_else(|| vec![0; count])),
            partitions: Partitions::new(store, count, originals.as_deref().unwrap_or_default()),
            originals: originals.map(|it| store.upload("originals", &it)),
            broad_phase: BroadPhase::new(store, &parts, &members, &starts),
            clock: Clock::new(store, environment, settings.substeps.max(least)),
            settings: settings.clone(),
            environment: environment.clone(),
            materials: SharedMaterial::table(
                store,
                members.iter().map(|it| &it.material).chain(&*environment.colliders.materials),
            ),
            groups: members,
            geometries,
            history,
            joints,
        })
    }

    /// Appends one frame.
    ///
    /// If the contacts do not fit their lists, the bodies wait, and the run ends with
    /// [`ErrorKind::Overflow`](passflow_core::ErrorKind::Overflow). Call [`grow`](Self::grow),
    /// build the graph again, and run it to finish that frame.
    pub fn step(&self, g: &mut Graph) {
        self.for_each_substep(g, |g, substep| self.usual_phases(g, substep));
    }

    /// Appends one frame, in each substep of which the contacts are found and `phases` run. Those
    /// must start with [`solve`](Self::solve) and end with [`advance`](Self::advance), and may have
    /// passes of your own around them. No body sleeps then.
    pub fn for_each_substep(&self, g: &mut Graph, phases: impl FnOnce(&mut Graph, &Substep)) {
        self.move_in(g);
        let clock = self.divided_clock(g);
        let substep = |g: &mut Graph| self.substep(g, clock, None, phases);
        match (clock.substeps, clock.division) {
            (1, None) => substep(g),
            (substeps, None) => clock.replay(g, "step", substeps, substep),
            (_, Some(_)) => clock.replay(g, "step", MAX_SUBSTEPS, substep),
        }
    }

    /// Appends what must come before a frame's first substep.
    pub(crate) fn move_in(&self, g: &mut Graph) {
        self.history.move_in(g);
    }

    /// Appends one of a frame's equal `parts`, with a force and a torque that `pushes` each body.
    pub(crate) fn step_part(&self, g: &mut Graph, exchange: Clock, pushes: Buffer<Motion>) {
        let parts = exchange.substeps;
        let count = self.clock.substeps.div_ceil(parts);
        let clock = self.clock.with_substeps(count * parts, exchange.division);
        clock.repeat_some(g, "step", count, |g| {
            self.substep(g, clock, Some(pushes), |g, substep| self.usual_phases(g, substep));
        });
    }

    fn usual_phases(&self, g: &mut Graph, substep: &Substep) {
        let phases = |g: &mut Graph, substep: &Substep| {
            self.solve(g, substep);
            self.propagate_shock(g, substep);
            self.advance(g, substep);
        };
        if self.settings.sleep { self.while_awake(g, substep, phases) } else { phases(g, substep) }
    }

    fn substep(
        &self,
        g: &mut Graph,
        clock: Clock,
        pushes: Option<Buffer<Motion>>,
        phases: impl FnOnce(&mut Graph, &Substep),
    ) {
        clock.tick(g);
        // Bounces follow the motions without the pushes, or a load would make a body chatter.
        let (bodies, [falling, motions]) = self.start(g, self.clock.state);
        pushes.into_iter().for_each(|pushes| self.push(g, bodies, pushes, motions));
        let joints = self.start_joints(g, bodies, motions);
        let found = g.scope("detect", |g| self.detect(g, bodies, motions));
        clock.hold_unless(g, found.fits, self.history.needed, self.history.capacity());
        g.when("contacts fit", found.fits.is_nonzero(), |g| {
            let colours = g.scope("connect", |g| self.connect(g, &found, bodies, falling));
            let surpluses = self.bounce(g, (bodies, motions), &found, self.articulated(joints));
            let substep = Substep {
                surpluses,
                bodies,
                motions,
                unhindered: g.transient("unhindered", motions.len()),
                manifolds: found.manifolds,
                count: found.count,
                has_rebound: found.has_rebound,
                colours,
                islands: self.find_islands(g, &found, motions),
                layers: Layers::new(g, self.partitions),
                structures: zeros(g, "structures", self.count()),
                heights_before: copied(g, "heights before", self.heights),
                joints,
                are_awake: None,
            };
            phases(g, &substep);
        });
    }

    /// Makes room for the contacts that a run `needed`. Nothing is lost.
    ///
    /// # Errors
    /// With [`ErrorKind::Limit`](passflow_core::ErrorKind::Limit), if that takes more than the
    /// `memory_limit`.
    pub fn grow(&mut self, store: &mut Store, needed: usize) -> Result<()> {
        self.history.grow(store, needed, self.settings.memory_limit)
    }

    /// The room that the last substep needed, and the room that there is.
    #[doc(hidden)]
    pub fn room(&self) -> (Buffer<u32>, usize) {
        (self.history.needed, self.history.capacity())
    }

    /// The buffers that [`grow`](Self::grow) replaces.
    pub(crate) fn lists(&self) -> [Buffer<u32>; 2] {
        [self.history.manifolds.cast(), self.history.entries.cast()]
    }

    /// The number of bodies.
    pub fn count(&self) -> usize {
        self.positions.len()
    }

    /// The numbers of a group's bodies.
    ///
    /// # Errors
    /// If there is no such group.
    pub fn bodies_of(&self, group: usize) -> Result<Range<usize>> {
        Ok(self.members(group)?.bodies.clone())
    }

    /// The mass of each body of a group, in kg.
    ///
    /// # Errors
    /// If there is no such group.
    pub fn mass(&self, group: usize) -> Result<f32> {
        self.members(group).map(|it| it.matter.mass * it.density_scale)
    }

    /// The centre of mass of a group's shape or mesh, in its own frame, in m.
    ///
    /// # Errors
    /// If there is no such group.
    pub fn centre_of_mass(&self, group: usize) -> Result<Vec3> {
        Ok(self.members(group)?.matter.centre)
    }

    /// Each body's centre of mass in `xyz`, in m.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.positions
    }

    /// Each body's rotation from its own frame.
    pub fn rotations(&self) -> Buffer<Quat> {
        self.rotations
    }

    /// The velocity of each centre of mass in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.velocities
    }

    /// Each body's angular velocity in `xyz`, in rad/s.
    pub fn angular_velocities(&self) -> Buffer<Vec4> {
        self.spins
    }

    /// Each body's stack height: 1 if it stands on a collider, one more than its lowest support's
    /// if it stands on bodies, and 0 if nothing fixed holds it up.
    pub fn stack_heights(&self) -> Buffer<u32> {
        self.heights
    }

    /// The bodies of some `groups`, and the radius of the largest.
    pub(crate) fn span_of(&self, groups: Range<usize>) -> (Among, f32) {
        let (count, all) = (self.bodies_among(groups.clone()).len(), &self.groups[groups]);
        (
            Among::From(all[0].first, count),
            all.iter().map(|it| it.matter.radius).fold(0.0, f32::max),
        )
    }

    /// Whether any body has no joint.
    fn has_free_bodies(&self) -> bool {
        self.joints.as_ref().is_none_or(|it| it.link_count() < self.count())
    }

    fn members(&self, group: usize) -> Result<&Members> {
        let count = self.groups.len();
        let missing = || Error::input(format!("there is no group {group}; there are {count}"));
        self.groups.get(group).ok_or_else(missing)
    }

    /// Returns the bodies, and their motions without and with the applied loads.
    fn start(
        &self,
        g: &mut Graph,
        clock: Buffer<ClockState>,
    ) -> (Buffer<Body>, [Buffer<Motion>; 2]) {
        let (count, names) = (self.geometries.geometry_of.len(), ["falling", "motions"]);
        let (bodies, motions) =
            (g.transient("bodies", count), names.map(|it| g.transient(it, count)));
        (self.bind_state(g.pass(&kernel("rigid/start"))))
            .read("clock", clock)
            .param("travels", self.environment.colliders.travels.param)
            .read("loads", self.loads)
            .write("bodies", bodies)
            .write("falling", motions[0])
            .write("motions", motions[1])
            .over(count);
        (bodies, motions)
    }

    fn push(
        &self,
        g: &mut Graph,
        bodies: Buffer<Body>,
        pushes: Buffer<Motion>,
        motions: Buffer<Motion>,
    ) {
        g.pass(&kernel("rigid/push"))
            .read("clock", self.clock.state)
            .read("bodies", bodies)
            .read("pushes", pushes)
            .update("motions", motions)
            .over(self.count());
    }

    /// Binds the blocks of `state.glsl`.
    pub(crate) fn bind_state<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("geometries", self.geometries.geometries)
            .read("geometry_of", self.geometries.geometry_of)
            .read("links_of", self.links)
            .read("positions", self.positions)
            .read("rotations", self.rotations)
            .read("velocities", self.velocities)
            .read("spins", self.spins)
    }
}
