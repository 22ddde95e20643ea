//! Rigid bodies, deformable bodies, liquids and your own particles in one world.
//!
//! A frame is cut into *exchanges*. In each, the particles take their substeps against proxies for
//! the solids, which yield at once. The rigid bodies then step under the particles' force, and the
//! deformable ones with both. Solvers meet through two views, [`Particles`] and [`Surface`], and
//! [`collide`] is the coupling of those.
//!
//! Solvers of one kind have nothing to exchange, and take their frame whole.

mod continuum;
mod exchanges;
mod extent;
mod growth;
mod mesh;
mod mixtures;
mod movers;
mod outlines;
mod particles;
mod parties;
mod patches;
mod records;
mod surface;
mod surface_samples;
pub(crate) mod thickness;

use std::ops::Range;

pub use continuum::Continuum;
#[doc(hidden)]
pub use extent::{Extent, ExtentReadback};
use glam::Vec4;
pub(crate) use mixtures::{LiquidSolver, MixedSolver, Mixture};
pub(crate) use movers::Exchange;
pub use outlines::Outlines;
pub(crate) use particles::Wetness;
pub use particles::{Particles, collide};
pub use parties::Parties;
use passflow_core::{Buffer, Download, Error, Result, Store};
use passflow_graph::{Graph, Loop, Readback};
pub(crate) use records::Site;
pub use surface::Surface;

use self::exchanges::Exchanges;
use self::mixtures::Mixtures;
pub(crate) use self::parties::ParticleSolver;
use crate::collision::{
    CollisionReport, CollisionSettings, Collisions, Intersections, SelfContact,
};
use crate::deformable::{Deformable, Phase};
use crate::environment::{Environment, Touch};
use crate::loads::{LoadsReadback, Wrenches};
use crate::ops::{copied, copy, zeros};
use crate::rigid::{Proxy, RigidBodies};
use crate::stepping::Rewind;

type Extend<'a> = &'a dyn Fn(&mut Graph, usize, Phase);

/// Solvers that step together, and push each other both ways.
///
/// ```no_run
/// # use passflow_core::{Result, Store};
/// # use passflow_graph::Graph;
/// # use passflow_solvers::{Environment, cloth::Cloth, collision::*, coupling::*, liquid::*, rigid::*};
/// # fn example(gpu: &mut Store, boats: RigidBodies, sail: Cloth, settings: LiquidSettings, environment: Environment) -> Result<()> {
/// let solids = Parties::new().rigid(&boats).deformable("sail", &sail);
/// let settings = settings.solids(solids.outlines(gpu)?);
/// let sea = Flip::new(gpu, &settings, &FlipSettings::default(), &environment)?;
/// let parties = solids.flip("sea", &sea);
/// let coupling = Coupling::new(gpu, &parties, &CollisionSettings::default(), &environment)?;
/// let mut graph = Graph::new();
/// coupling.step(&mut graph, &parties);
/// # Ok(()) }
/// ```
///
/// A run whose contacts do not fit ends with [`Overflow`](passflow_core::ErrorKind::Overflow): see [`grow`](Self::grow).
pub struct Coupling {
    /// If deformable bodies can touch anything but colliders.
    collisions: Option<Collisions>,
    /// For a lone solid that has none and may come to need them: what counts its crossings with itself,
    /// and its last count.
    watch: Option<(Intersections, Buffer<u32>)>,
    /// If there are solvers of several kinds, or ties.
    exchanges: Option<Exchanges>,
    mixtures: Mixtures,
    /// Each party's positions.
    members: Vec<Buffer<u32>>,
    rigid_count: usize,
    /// For the exchanges. Contact or rigid bodies alone keep what they need themselves.
    rewind: Option<Rewind>,
}

/// What a frame of a [`Coupling`] can be asked about.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CouplingReport {
    /// Of the deformable bodies, if there are any.
    pub collisions: Option<CollisionReport>,
    /// The solves of each liquid or other set of particles, in the order in which they were added.
    pub solves: Vec<Vec<Loop>>,
    /// The same, but none for those that are left to step themselves.
    #[doc(hidden)]
    pub stepped: Vec<Option<Vec<Loop>>>,
    /// The implicit bodies' outer and linear iterations, with or without contact, in each solve that may run.
    #[doc(hidden)]
    pub loops: Vec<[Loop; 2]>,
    /// The crossings with itself of a solid that steps without contact, before the frame and after it.
    #[doc(hidden)]
    pub crossings: Option<[Readback<u32>; 2]>,
}

impl Coupling {
    /// Joins the `parties`. The `steps` of the `settings` are the exchanges in a frame.
    ///
    /// # Errors
    /// If a setting is out of range, the parties fail their [`check`](Parties::check), none is a solid,
    /// or a tie names what is not there.
    pub fn new(
        store: &mut Store,
        parties: &Parties,
        settings: &CollisionSettings,
        environment: &Environment,
    ) -> Result<Self> {
        if !parties.has_solids() {
            return Err(Error::input("a coupling needs rigid bodies or a deformable one"));
        }
        Self::of_any(store, parties, settings, true, environment)
    }

    /// The same for any parties. It leaves particles that have no solid to meet to step themselves. A
    /// lone body gets the passes of contact only if it is likely to meet itself, or `needs_contact`.
    #[doc(hidden)]
    pub fn of_any(
        store: &mut Store,
        parties: &Parties,
        settings: &CollisionSettings,
        needs_contact: bool,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check().and(parties.check_apart(|a, b| environment.ignores(a, b)))?;
        let mut coupling = Self {
            collisions: None,
            watch: None,
            exchanges: None,
            mixtures: Mixtures::new(store, parties, environment)?,
            members: members_of(parties),
            rigid_count: parties.rigid.map_or(0, RigidBodies::count),
            rewind: None,
        };
        let bodies = parties.deformables();
        if parties.exchange() {
            coupling.add_exchanges(store, parties, settings, environment)?;
        } else if bodies.len() > 1
            || bodies.iter().any(|it| needs_contact || it.is_likely_to_meet_itself())
        {
            let collisions = Collisions::new(store, &bodies, settings, environment)?;
            coupling.collisions = Some(named(collisions, parties));
        } else if let Some(&body) = bodies.first().filter(|it| it.0.hull().exterior.meets_itself) {
            // It may have started crossed.
            let last = store.upload("self crossings", &[1]);
            coupling.watch = Some((Intersections::new(store, &[body]), last));
        }
        Ok(coupling)
    }

    fn add_exchanges(
        &mut self,
        store: &mut Store,
        parties: &Parties,
        settings: &CollisionSettings,
        environment: &Environment,
    ) -> Result<()> {
        let asked = settings.steps.unwrap_or(Exchanges::usual_count(parties, environment));
        let mut members = parties.deformables();
        let rigid = parties.rigid.filter(|_| !members.is_empty());
        let proxy = rigid.map(|it| Proxy::new(store, it, &members)).transpose()?;
        let ties = parties.tie_points(proxy.as_ref())?;
        let resting = proxy.as_ref().zip(rigid).map(|(proxy, rigid)| proxy.at_rest(rigid));
        members.extend(resting.as_ref().map(|it| Deformable(it)));
        if !members.is_empty() {
            let collisions = Collisions::tied(
                store,
                &members,
                (&ties, SelfContact::AsSet),
                (settings, Some(asked)),
                environment,
            )?;
            self.collisions = Some(named(collisions, parties));
        }
        let count =
            self.collisions.as_ref().map_or((asked, None), |it| (it.steps(), Some(it.division)));
        let mixed = self.mixtures.solvers(parties);
        self.exchanges = Some(Exchanges::new(store, &mixed.parties(), proxy, count, environment)?);

        let mut rehearsal = Graph::new();
        self.step(&mut rehearsal, parties);
        let lists = self.collisions.as_ref().map(Collisions::lists).unwrap_or_default();
        let state = rehearsal.changed_buffers().into_iter().filter(|it| !lists.contains(it));
        self.rewind = Some(Rewind::new(store, state));
        Ok(())
    }

    /// Appends passes to run once, after something else has moved the `parties`: before its first frame,
    /// or between two. They are then taken to have jumped, and push nothing on the way.
    pub fn catch_up(&self, g: &mut Graph, parties: &Parties) {
        self.exchanges.iter().for_each(|it| it.catch_up(g, parties));
        self.collisions.iter().for_each(|it| it.catch_up(g));
        if let Some((intersections, last)) = &self.watch {
            let counts = intersections.counts(g, true);
            copy(g, counts, *last);
        }
    }

    /// Follows the stiffness and the density of its `parties`.
    #[doc(hidden)]
    pub fn rescale(&self, store: &mut Store, parties: &Parties) -> Result<()> {
        let mut members = parties.deformables();
        let proxy = self.exchanges.as_ref().and_then(|it| it.proxy.as_ref()).zip(parties.rigid);
        proxy.iter().try_for_each(|(proxy, rigid)| proxy.rescale(store, rigid, &members))?;
        let resting = proxy.map(|(proxy, rigid)| proxy.at_rest(rigid));
        members.extend(resting.as_ref().map(|it| Deformable(it)));
        self.collisions.iter().try_for_each(|it| it.rescale(store, &members))
    }

    /// What pressed in the last step, colliders included.
    #[doc(hidden)]
    pub fn touches(&self, gpu: &mut impl Download, parties: &Parties) -> Result<Vec<Touch>> {
        let mut all = parties.rigid.map_or(Ok(Vec::new()), |it| it.touches(gpu))?;
        for (_, body) in &parties.bodies {
            all.extend(body.touches(gpu)?);
        }
        all.extend(self.collisions.as_ref().map_or(Ok(Vec::new()), |it| it.touches(gpu))?);
        all.extend(self.exchanges.as_ref().map_or(Ok(Vec::new()), |it| {
            it.touches(gpu, &self.mixtures.solvers(parties).parties())
        })?);
        Ok(all)
    }

    /// Whether any pair of features pressed in the last step.
    #[doc(hidden)]
    pub fn is_pressed(&self, gpu: &mut impl Download) -> Result<bool> {
        let Some(collisions) = &self.collisions else { return Ok(false) };
        Ok(gpu.download(collisions.contacts)?.iter().any(|&it| it > 0))
    }

    /// Whether any surfaces were crossed in the last step.
    #[doc(hidden)]
    pub fn is_tangled(&self, gpu: &mut impl Download) -> Result<bool> {
        self.collisions.as_ref().map_or(Ok(false), |it| it.is_tangled(gpu))
    }

    /// Whether its parties meet only colliders, and rigid bodies each other.
    #[doc(hidden)]
    pub fn is_idle(&self) -> bool {
        self.collisions.is_none() && self.exchanges.is_none()
    }

    #[doc(hidden)]
    pub fn has_mixtures(&self) -> bool {
        !self.mixtures.is_empty()
    }

    #[doc(hidden)]
    pub fn has_exchanges(&self) -> bool {
        self.exchanges.is_some()
    }

    /// The exchanges in a frame, or the steps of contact if there are only deformable bodies.
    pub fn exchanges(&self) -> usize {
        let of_contact = self.collisions.as_ref().map_or(1, Collisions::steps);
        self.exchanges.as_ref().map_or(of_contact, |it| it.clock.substeps)
    }

    /// What a lone body's substeps are cut into, for the material that it now has.
    #[doc(hidden)]
    pub fn division(&self, g: &mut Graph, body: Deformable) -> Option<Readback<u32>> {
        body.0.state().clock.division.filter(|_| self.collisions.is_none()).map(|it| g.readback(it))
    }

    /// The substeps that one of its deformable bodies takes in a calm frame.
    pub fn substeps(&self, body: Deformable) -> usize {
        self.collisions.as_ref().map_or(body.0.state().clock.substeps, |it| it.substeps(body))
    }

    /// Appends one frame of the `parties` that it was made for, in place of their own steps.
    pub fn step(&self, g: &mut Graph, parties: &Parties) -> CouplingReport {
        self.step_with(g, parties, |_, _, _| ())
    }

    /// As [`step`](Self::step), with the passes of `extend` at each [`Phase`] of each deformable
    /// body's substep. It is given the body's index among those.
    pub fn step_with(
        &self,
        g: &mut Graph,
        parties: &Parties,
        extend: impl Fn(&mut Graph, usize, Phase),
    ) -> CouplingReport {
        if members_of(parties) != self.members {
            let error = Error::input("these are not the parties that the coupling was made for");
            g.reject(error.help("give the same solvers, in the same order"));
            return CouplingReport::default();
        }
        let (bodies, collisions) = (parties.deformables(), self.collisions.as_ref());
        let move_in = |g: &mut Graph| parties.rigid.iter().for_each(|it| it.move_in(g));
        self.rewind.iter().for_each(|rewind| rewind.start_frame(g, move_in));
        let mut loops = Vec::new();
        let stepped = self.mixtures.solvers(parties).step(g, |g, parties| {
            let Some(exchanges) = &self.exchanges else {
                loops = self.step_whole(g, parties, &extend);
                return None;
            };
            let (solves, of_bodies) = exchanges.step(g, collisions, parties, &extend);
            loops.extend(of_bodies);
            Some(solves)
        });
        let collisions = collisions.map(|it| it.end_frame(g, &bodies, loops.first().copied()));
        let crossings =
            self.watch.as_ref().zip(parties.bodies.first()).map(|((it, last), (name, _))| {
                g.scope(name, |g| {
                    let (before, after) =
                        (copied(g, "crossings before", *last), it.counts(g, true));
                    copy(g, after, *last);
                    [before, after].map(|it| g.readback(it))
                })
            });
        let solves = stepped.iter().flatten().cloned().collect();
        CouplingReport { collisions, solves, stepped, loops, crossings }
    }

    /// Appends the frame of solids that are all of one kind.
    fn step_whole(&self, g: &mut Graph, parties: &Parties, extend: Extend) -> Vec<[Loop; 2]> {
        parties.rigid.iter().for_each(|it| g.scope("rigid", |g| it.step(g)));
        if let Some(collisions) = &self.collisions {
            return Vec::from_iter(collisions.step_frame(g, &parties.deformables(), extend));
        }
        let Some((name, body)) = parties.bodies.first() else { return Vec::new() };
        g.scope(name, |g| body.0.step_with(g, &|g, phase| extend(g, 0, phase)))
    }

    /// Sends back the load of the `parties` on each collider in the last step, about its position, in parts to add up.
    #[doc(hidden)]
    pub fn collider_loads(
        &self,
        g: &mut Graph,
        parties: &Parties,
        environment: &Environment,
    ) -> Vec<LoadsReadback> {
        let colliders = &environment.colliders.travels;
        if colliders.count() == 0 {
            return Vec::new();
        }
        let (loads, mixed) = (Wrenches::new(g, colliders.count()), self.mixtures.solvers(parties));
        parties.rigid.iter().for_each(|it| it.load_colliders(g, loads));
        parties.bodies.iter().for_each(|(name, it)| g.scope(name, |g| it.load_colliders(g, loads)));
        self.collisions.iter().for_each(|it| it.load_colliders(g, colliders, loads));
        let mut all = vec![loads];
        for (name, solver) in &mixed.parties().particle_solvers {
            solver.continuum.iter().for_each(|it| g.scope(name, |g| it.load_colliders(g, loads)));
            all.extend(solver.liquid.and_then(|it| g.scope(name, |g| it.load_colliders(g, loads))));
        }
        all.into_iter().map(|it| it.send_back(g)).collect()
    }

    /// Sends back the force of all the other parties on some rigid `bodies`, in N: their sum, and its
    /// mean over the last frame. Colliders and other rigid bodies are not counted.
    pub fn load_on(&self, g: &mut Graph, bodies: Range<usize>) -> Readback<Vec4> {
        if bodies.end > self.rigid_count {
            let message = format!("there is no rigid body {}", bodies.end - 1);
            g.reject(Error::input(message).at("load_on"));
        }
        let sum = match &self.exchanges {
            Some(exchanges) => exchanges.load_on(g, bodies),
            None => zeros(g, "load", 1),
        };
        g.readback(sum)
    }
}

fn named(mut collisions: Collisions, parties: &Parties) -> Collisions {
    let names = parties.bodies.iter().map(|it| &it.0[..]).chain(["rigid"]);
    names.enumerate().for_each(|(index, name)| collisions.set_name(index, name));
    collisions
}

fn members_of(parties: &Parties) -> Vec<Buffer<u32>> {
    (parties.rigid.map(RigidBodies::positions).into_iter())
        .chain(parties.bodies.iter().map(|(_, body)| body.0.state().positions))
        .chain(parties.particle_solvers.iter().map(|(_, solver)| solver.particles.positions))
        .map(Buffer::cast)
        .collect()
}
