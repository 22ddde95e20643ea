//! Contact between cloth, soft bodies and shell bodies, and of each with itself.
//!
//! A body that steps alone meets only colliders. [`Collisions`] steps several together, or one
//! against itself, so that no step ends with surfaces crossed that did not start so.
//!
//! Each step finds the pairs of features that may touch. Those that press become springs in the
//! implicit bodies' one linear system, and constraints in the other bodies' substeps. Continuous
//! tests then stop whatever would still cross.

mod attachment;
mod capacity;
mod collider_nodes;
mod correction;
mod edges;
mod impacts;
mod implicit_step;
mod intersections;
mod node;
mod pairs;
mod pressed;
mod proxies;
mod safety;
mod settings;
mod springs;
mod step;
mod substepping;
mod substeps;
mod surfaces;
mod tangles;
mod tie_points;
mod ties;
mod wireframe;

pub(crate) use attachment::Attachment;
pub(crate) use edges::EdgeContact;
use glam::Vec4;
pub use intersections::Intersections;
use passflow_core::{Buffer, Download, Error, Result, Store};
use passflow_graph::{Graph, Loop, Readback};
pub use settings::CollisionSettings;
pub(crate) use surfaces::SelfContact;
pub(crate) use tie_points::{Anchor, TiePoint, Tied, anchors_on, nameable_points};
#[doc(hidden)]
pub use wireframe::Wireframe;

use self::capacity::Capacity;
use self::correction::Correction;
use self::pairs::PairLists;
use self::step::Step;
use self::substepping::{ImpactSteps, Substepping};
use self::surfaces::Surfaces;
use self::ties::Ties;
use crate::Travels;
use crate::collider_contact::{ColliderContact, Skin};
pub use crate::deformable::{Deformable, Phase};
use crate::deformable::{Hull, Stepping};
use crate::environment::{Clock, Environment, Side, Touch};
use crate::implicit::Vectors;
use crate::loads::Wrenches;
use crate::ops::zero;
use crate::stepping::{MeanForces, Rewind};

/// Bodies that step together, and collide.
///
/// ```no_run
/// # use passflow_core::{Result, Store};
/// # use passflow_graph::Graph;
/// # use passflow_solvers::{Environment, cloth::Cloth, collision::*, soft_body::SoftBody};
/// # fn example(gpu: &mut Store, cloth: Cloth, jelly: SoftBody, environment: Environment) -> Result<()> {
/// let bodies = [(&cloth).into(), (&jelly).into()];
/// let collisions = Collisions::new(gpu, &bodies, &CollisionSettings::default(), &environment)?;
/// let mut graph = Graph::new();
/// collisions.step(&mut graph, &bodies);
/// # Ok(()) }
/// ```
///
/// A run whose contacts do not fit ends with [`Overflow`](passflow_core::ErrorKind::Overflow): see [`grow`](Self::grow).
pub struct Collisions {
    surfaces: Surfaces,
    lists: PairLists,
    /// Keeps what contact shifts out of the colliders.
    colliders: ColliderContact,
    substepping: Substepping,
    clock: Clock,
    /// That of the implicit solve, if impacts give it steps of its own.
    nested_clock: Option<Clock>,
    /// For each implicit body that others may push, unless it takes Euler's steps.
    mean_forces: Vec<Option<MeanForces>>,
    /// For each position-based body, if any body is implicit or tied.
    corrections: Vec<Option<Correction>>,
    ties: Option<Ties>,
    /// As in `firmness.glsl`.
    firmness: Buffer<f32>,
    /// As in `adapt.comp`.
    pub(crate) division: Buffer<u32>,
    least_division: Buffer<u32>,
    rounds: Buffer<f32>,
    /// For each body.
    pub(crate) contacts: Buffer<u32>,
    names: Vec<String>,
    /// None if the frame is another's to run again.
    rewind: Option<Rewind>,
    memory_limit: f32,
}

/// What a frame of [`Collisions`] can be asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CollisionReport {
    /// How many times their usual [`substeps`](Collisions::substeps) the bodies took.
    pub division: Readback<u32>,
    /// For each body, the pairs of features that pressed on it in the last step.
    pub contacts: Readback<u32>,
    /// Newton's iterations, which all the implicit bodies share, if there are any.
    pub iterations: Option<Loop>,
    /// Their linear solver's iterations.
    pub linear_iterations: Option<Loop>,
}

/// The nodes' straight paths through one step.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    surfaces: &'a Surfaces,
    lists: &'a PairLists,
    clock: &'a Clock,
    places: Buffer<Vec4>,
    paths: Buffer<Vec4>,
}

impl Sweep<'_> {
    /// Sets the paths to end where the bodies' `displacements` would take them.
    fn trace(self, g: &mut Graph, displacements: &Vectors) {
        for (attachment, &displacement) in self.surfaces.attachments.iter().zip(displacements) {
            attachment.trace(g, displacement, self.places, self.paths);
        }
    }

    fn follow_colliders(self, g: &mut Graph, vectors: Buffer<Vec4>, is_path: bool) {
        let Surfaces { colliders, nodes, .. } = self.surfaces;
        colliders.iter().for_each(|it| it.follow(g, (*nodes, self.clock), vectors, is_path));
    }
}

impl Collisions {
    /// Makes the `bodies`, which must share `environment`, meet each other. Each meets itself if its
    /// `self_collision` is set.
    ///
    /// # Errors
    /// If a setting is out of range, there is no body, or one is given twice.
    pub fn new(
        store: &mut Store,
        bodies: &[Deformable],
        settings: &CollisionSettings,
        environment: &Environment,
    ) -> Result<Self> {
        let no_ties = (&[][..], SelfContact::AsSet);
        let mut all = Self::tied(store, bodies, no_ties, (settings, None), environment)?;
        let Self { surfaces, division, rounds, firmness, clock, .. } = &all;
        let own_positions =
            surfaces.attachments.iter().filter_map(|it| Some(it.own_positions?.cast()));
        let history =
            (bodies.iter().flat_map(|body| body.0.state().history().chain(body.0.history())))
                .chain(own_positions)
                .chain(all.mean_forces.iter().flatten().map(|it| it.last.cast()))
                .chain(all.corrections.iter().flatten().map(|it| it.corrector.slopes.cast()))
                .chain([
                    *division,
                    rounds.cast(),
                    firmness.cast(),
                    surfaces.insets.cast(),
                    clock.state.cast(),
                ]);
        all.rewind = Some(Rewind::new(store, history));
        Ok(all)
    }

    /// The same with `ties`, for a caller that keeps the start of each frame itself, and may have so many `exchanges` in it.
    pub(crate) fn tied(
        store: &mut Store,
        bodies: &[Deformable],
        (ties, self_contact): (&[Tied], SelfContact),
        (settings, exchanges): (&CollisionSettings, Option<usize>),
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        check_bodies(bodies)?;
        let substepping = Substepping::new(bodies, settings.steps, exchanges, environment);
        let clock = Clock::new(store, environment, substepping.steps);
        let wireframes = Wireframe::of_all(environment)?;
        let colliders = Some((environment, &wireframes[..]));
        let surfaces =
            Surfaces::new(store, bodies, ties, self_contact, environment.filter.clone(), colliders);
        let steps: Vec<_> = bodies
            .iter()
            .map(|&body| environment.frame_time / substepping.of(body) as f32)
            .collect();
        let has_solve = !ties.is_empty() || bodies.iter().any(|body| body.is_implicit());
        let correction = |(&body, &step): (&Deformable, &f32)| {
            (has_solve && !body.is_implicit())
                .then(|| Correction::new(store, body, bodies, step))
                .transpose()
        };
        let corrections = bodies.iter().zip(&steps).map(correction).collect::<Result<_>>()?;

        let may_be_pushed = exchanges.is_some() || substepping.substeps > 0;
        let mean_forces = |body: &Deformable| {
            let (state, corrector) = (body.0.state(), body.0.corrector());
            let order = state.bdf.map(|it| it.order).or(corrector.map(|it| it.order))?;
            may_be_pushed.then(|| MeanForces::new(store, state.positions.len(), order))
        };
        let mean_forces = bodies.iter().map(mean_forces).collect();
        let nested_clock = (substepping.impacts == ImpactSteps::Nested)
            .then(|| Clock::named(store, ["nested clock", "nested steps left"], environment, 1));

        let is_cut = bodies.iter().any(|it| it.0.is_cut());
        let capacity = Capacity::at_first(surfaces.triangles.len(), is_cut, settings);
        let vertices = &surfaces.free_nodes;
        let material_of =
            Vec::from_iter(vertices.iter().map(|&it| surfaces.material_of[it as usize]));
        let (spacing, material_of) = (surfaces.extremes.spacing, &material_of[..]);
        let skin = Skin { vertices, spacing, material_of, ..Skin::default() };
        let firmness = store.zeroed("firmness", surfaces.nodes.len());
        let (division, rounds) = (store.upload("division", &[1]), store.zeroed("rounds", 1));
        let all = Self {
            rewind: None,
            ties: (!ties.is_empty()).then(|| Ties::new(store, bodies, ties, &steps)),
            lists: PairLists::new(store, surfaces.nodes.len(), capacity),
            colliders: ColliderContact::new(store, environment, &surfaces.materials, &skin),
            contacts: store.zeroed("contacts", bodies.len()),
            names: (0..bodies.len()).map(|index| format!("body {index}")).collect(),
            memory_limit: settings.memory_limit,
            least_division: store.zeroed("least division", 1),
            surfaces,
            substepping,
            clock,
            nested_clock,
            mean_forces,
            corrections,
            firmness,
            division,
            rounds,
        };
        all.rescale(store, bodies).map(|()| all)
    }

    /// Follows the stiffness and the density of its `bodies`.
    pub(crate) fn rescale(&self, store: &mut Store, bodies: &[Deformable]) -> Result<()> {
        let division = self.substepping.least_division(bodies);
        store.write(self.least_division, &[division as u32])?;
        if !self.substepping.is_adaptive {
            store.write(self.division, &[division as u32])?;
        }
        self.surfaces.rescale(store, bodies)?;
        for (correction, &body) in self.corrections.iter().zip(bodies) {
            correction.iter().try_for_each(|it| it.rescale(store, body, division as f32))?;
        }
        self.ties.iter().try_for_each(|it| it.rescale(store, bodies, division as f32))
    }

    /// Names the scope of the passes of the body at `index`, if there is one.
    pub fn set_name(&mut self, index: usize, name: &str) {
        self.names.get_mut(index).into_iter().for_each(|own| name.clone_into(own));
    }

    /// The substeps that one of its bodies takes in a calm frame: at least as many as it would alone.
    pub fn substeps(&self, body: Deformable) -> usize {
        self.substepping.of(body)
    }

    /// Appends one frame of the `bodies` that it was made for, in place of their own steps.
    pub fn step(&self, g: &mut Graph, bodies: &[Deformable]) -> CollisionReport {
        self.step_with(g, bodies, |_, _, _| ())
    }

    /// As [`step`](Self::step), with the passes of `extend` at each [`Phase`] of each body's
    /// substep. It is given the body's index.
    pub fn step_with(
        &self,
        g: &mut Graph,
        bodies: &[Deformable],
        extend: impl Fn(&mut Graph, usize, Phase),
    ) -> CollisionReport {
        let loops = self.step_frame(g, bodies, &extend);
        self.end_frame(g, bodies, loops)
    }

    /// Appends a frame's steps, and returns the loops of their implicit solve.
    pub(crate) fn step_frame(
        &self,
        g: &mut Graph,
        bodies: &[Deformable],
        extend: &dyn Fn(&mut Graph, usize, Phase),
    ) -> Option<[Loop; 2]> {
        self.surfaces.are_of(g, bodies).then_some(())?;
        self.rewind.iter().for_each(|rewind| rewind.start_frame(g, |_| ()));
        Step::append_frame(g, self, bodies, extend)
    }

    /// The steps in a calm frame.
    pub(crate) fn steps(&self) -> usize {
        self.substepping.steps
    }

    /// Appends one of them, under the `loads` of particles. Returns the loops of its implicit solve.
    pub(crate) fn step_once(
        &self,
        g: &mut Graph,
        bodies: &[Deformable],
        loads: &[Buffer<Vec4>],
        extend: &dyn Fn(&mut Graph, usize, Phase),
    ) -> Option<[Loop; 2]> {
        let step = Step { collisions: self, bodies, extend, loads };
        self.surfaces.are_of(g, bodies).then(|| step.append(g, None))?
    }

    /// Tells contact and BDF2 of the added mass of the first `bodies`, which had the `last` inertias before.
    pub(crate) fn reweigh(&self, g: &mut Graph, bodies: &[Deformable], last: &[Buffer<f32>]) {
        for (index, (state, &last)) in bodies.iter().map(|it| it.0.state()).zip(last).enumerate() {
            self.surfaces.attachments[index].reweigh(g, state, self.surfaces.nodes.cast());
            let of_corrector =
                self.corrections[index].as_ref().map(|it| it.corrector.slopes.cast());
            let slopes = state.bdf.map(|it| it.accelerations).or(of_corrector);
            slopes.into_iter().for_each(|it| state.reweigh_slopes(g, last, it));
        }
    }

    /// Appends passes to run once, after something else has moved its bodies.
    pub(crate) fn catch_up(&self, g: &mut Graph) {
        self.surfaces.attachments.iter().for_each(|it| it.seat(g));
        self.ties.iter().for_each(|it| zero(g, it.multipliers));
        self.mean_forces.iter().flatten().for_each(|it| zero(g, it.last));
        self.corrections.iter().flatten().for_each(|it| zero(g, it.corrector.slopes));
        self.lists.forget(g);
    }

    /// The pairs that pressed in the last step.
    pub(crate) fn touches(&self, gpu: &mut impl Download) -> Result<Vec<Touch>> {
        let Surfaces { materials, material_of, body_of, .. } = &self.surfaces;
        let first_of_colliders = self.surfaces.colliders.as_ref().map_or(usize::MAX, |it| it.first);
        self.lists.touches(gpu, first_of_colliders, |node| {
            let [row, body] = [material_of, body_of].map(|it| it[node as usize] as usize);
            Side::Solid(materials[row].clone(), body)
        })
    }

    pub(crate) fn load_colliders(&self, g: &mut Graph, colliders: &Travels, loads: Wrenches) {
        let Surfaces { nodes, colliders: Some(_), .. } = self.surfaces else { return };
        self.lists.load_colliders(g, |pass| {
            loads.bind(pass).param("travels", colliders.param).read("nodes", nodes)
        });
    }

    pub(crate) fn end_frame(
        &self,
        g: &mut Graph,
        bodies: &[Deformable],
        loops: Option<[Loop; 2]>,
    ) -> CollisionReport {
        for (body, name) in bodies.iter().zip(&self.names) {
            g.scope(name, |g| body.0.end_frame(g));
        }
        let [iterations, linear_iterations] = [0, 1].map(|which| loops.map(|it| it[which]));
        CollisionReport {
            division: g.readback(self.division),
            contacts: g.readback(self.contacts),
            iterations,
            linear_iterations,
        }
    }

    /// Makes room after a run has ended with [`Overflow`](passflow_core::ErrorKind::Overflow), which says what was `needed`.
    /// Build and compile the graph again: its first run then repeats that frame from its start.
    ///
    /// # Errors
    /// With [`Limit`](passflow_core::ErrorKind::Limit) if the lists would pass `memory_limit`.
    pub fn grow(&mut self, store: &mut Store, needed: usize) -> Result<()> {
        let capacity = self.lists.capacity().grown(needed, self.memory_limit)?;
        self.lists.grow(store, capacity)?;
        self.rewind.iter_mut().try_for_each(|rewind| rewind.ask(store))
    }

    /// Empties the lists, with room for what was `needed` if one of them had that `capacity`.
    pub(crate) fn restart(
        &mut self,
        store: &mut Store,
        needed: usize,
        capacity: usize,
    ) -> Result<()> {
        match self.has_list_of(capacity) {
            true => self.grow(store, needed),
            false => self.lists.grow(store, self.lists.capacity()),
        }
    }

    pub(crate) fn has_list_of(&self, capacity: usize) -> bool {
        let own = self.lists.capacity();
        [own.candidates, own.pairs].contains(&capacity)
    }

    pub(crate) fn is_tangled(&self, gpu: &mut impl Download) -> Result<bool> {
        Ok(gpu.download(self.lists.is_tangled)?[0] != 0)
    }

    /// The buffers that [`restart`](Self::restart) sets.
    pub(crate) fn lists(&self) -> Vec<Buffer<u32>> {
        self.lists.buffers()
    }
}

fn check_bodies(bodies: &[Deformable]) -> Result<()> {
    let positions: Vec<_> = bodies.iter().map(|body| body.0.state().positions.raw()).collect();
    if bodies.is_empty() || (0..bodies.len()).any(|at| positions[..at].contains(&positions[at])) {
        return Err(Error::input("collisions need at least one body, and each only once"));
    }
    Ok(())
}
