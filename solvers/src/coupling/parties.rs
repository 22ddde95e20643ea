//! The solvers that take part in a coupling.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec4;
use passflow_core::{Buffer, Error, Result, Store, suggest};
use passflow_graph::{Graph, Loop};

use super::{Continuum, Exchange, LiquidSolver, Outlines, Particles, Surface};
use crate::collision::{Anchor, TiePoint, Tied, anchors_on, nameable_points};
use crate::deformable::Deformable;
use crate::environment::Clock;
use crate::rigid::{Proxy, RigidBodies, Shell};

/// The solvers that a [`Coupling`](super::Coupling) steps together, and the ties between them. They
/// must share one [`Environment`](crate::Environment). Names are for errors, ties and the passes' scopes.
#[derive(Clone, Default)]
#[must_use]
pub struct Parties<'a> {
    pub(super) rigid: Option<&'a RigidBodies>,
    pub(super) bodies: Vec<(String, Deformable<'a>)>,
    pub(super) particle_solvers: Vec<(String, ParticleSolver<'a>)>,
    ties: Vec<Tie>,
}

/// A solver of particles.
#[derive(Clone)]
pub(crate) struct ParticleSolver<'a> {
    pub particles: Particles,
    /// Appends its substeps in an exchange, and returns their solves. A solver that has no clock of its
    /// own is given one.
    pub step: Rc<StepThrough<'a>>,
    pub liquid: Option<&'a dyn LiquidSolver>,
    pub continuum: Option<&'a Continuum>,
}

type FirstParticles = ([Buffer<Vec4>; 2], f32, Option<Buffer<u32>>);

type StepThrough<'a> = dyn Fn(&mut Graph, &Exchange, &Clock) -> Vec<Loop> + 'a;

#[derive(Clone)]
struct Tie {
    held: String,
    vertices: Vec<u32>,
    holder: Holder,
}

#[derive(Clone)]
enum Holder {
    Named(String),
    Groups(Range<usize>),
}

impl ParticleSolver<'_> {
    fn could_meet(&self, other: &Self, ignores: impl Fn(u32, u32) -> bool) -> bool {
        let (one, two) = (self.particles, other.particles);
        one.bounds.overlaps(two.bounds)
            && !ignores(one.layer, two.layer)
            && (one.meet_each_other || two.meet_each_other)
    }
}

impl<'a> Parties<'a> {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the rigid bodies. All of a world's are groups of one solver.
    pub fn rigid(self, bodies: &'a RigidBodies) -> Self {
        Self { rigid: Some(bodies), ..self }
    }

    /// Adds a cloth, a soft body or a shell body.
    pub fn deformable(mut self, name: &str, body: impl Into<Deformable<'a>>) -> Self {
        self.bodies.push((name.into(), body.into()));
        self
    }

    /// Adds a solver of your own. `substep` appends one of its substeps, which lasts the surface's
    /// [`time_step`](Surface::time_step) and usually ends with [`collide`](super::collide).
    pub fn particles(
        self,
        name: &str,
        particles: Particles,
        substep: impl Fn(&mut Graph, &Surface) + 'a,
    ) -> Self {
        let step = move |g: &mut Graph, exchange: &Exchange, clock: &Clock| {
            clock.repeat_some(g, "step", clock.substeps / exchange.clock.substeps, |g| {
                clock.tick(g);
                exchange.substep(g, clock.step(), |g, it| {
                    substep(g, &it.one_of((clock.substeps, clock.division)))
                });
            });
            Vec::new()
        };
        self.with_particles(
            name,
            ParticleSolver { particles, step: Rc::new(step), liquid: None, continuum: None },
        )
    }

    /// Ties some `vertices` of the deformable body `held`, numbered as for its pins, to the nearest
    /// part of the deformable body `holder`. They keep the offset that they start with.
    pub fn tie(self, held: &str, vertices: &[u32], holder: &str) -> Self {
        self.tied(held, vertices, Holder::Named(holder.into()))
    }

    /// Ties each of them to the nearest rigid body of a `group`.
    pub fn tie_to_rigid(self, held: &str, vertices: &[u32], group: usize) -> Self {
        self.tie_to_groups(held, vertices, group..group + 1)
    }

    /// The same among several `groups`.
    #[doc(hidden)]
    pub fn tie_to_groups(self, held: &str, vertices: &[u32], groups: Range<usize>) -> Self {
        self.tied(held, vertices, Holder::Groups(groups))
    }

    /// Where the solids start. Give that to a liquid's settings, so that its fills leave them out.
    ///
    /// # Errors
    /// If the device has no room for the rigid bodies' triangles.
    pub fn outlines(&self, store: &Store) -> Result<Outlines> {
        Outlines::of(store, self)
    }

    /// Checks that no two of them would pass through each other.
    ///
    /// # Errors
    /// If two have one name, some [`Particles`] have a setting with which they cannot meet the solids,
    /// two liquids could meet that cannot be mixed, or other particles could meet any.
    pub fn check(&self) -> Result<()> {
        self.check_apart(|_, _| false)
    }

    /// The same, but for the layers that pass through each other on purpose.
    #[doc(hidden)]
    pub fn check_apart(&self, ignores: impl Fn(u32, u32) -> bool) -> Result<()> {
        let names: Vec<_> = self.names().collect();
        if let Some(at) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(Error::input(format!("two parties are named `{}`", names[at])));
        }
        for (at, (name, solver)) in self.particle_solvers.iter().enumerate() {
            let particles = solver.particles;
            if self.has_solids() {
                particles.check().map_err(|error| error.at(name))?;
            }
            let earlier = &self.particle_solvers[..at];
            for (other, it) in earlier.iter().filter(|it| it.1.could_meet(solver, &ignores)) {
                let both = format!("`{other}` and `{name}` could meet");
                let Some((first, second)) = it.liquid.zip(solver.liquid) else {
                    let error =
                        Error::input(format!("{both}, and only liquids are coupled to each other"));
                    let error = error.help("keep their boxes apart, or let one `ignore` the other");
                    return Err(if particles.liquid.is_some() {
                        error.about("domain")
                    } else {
                        error
                    });
                };
                first.check_mixing(second).map_err(|error| error.at(both))?;
            }
        }
        Ok(())
    }

    /// The names of the liquids that meet, in each set of them.
    #[doc(hidden)]
    pub fn mixtures(&self, ignores: impl Fn(u32, u32) -> bool) -> Vec<Vec<String>> {
        let mut sets = Vec::<Vec<&(String, ParticleSolver)>>::new();
        for next in self.particle_solvers.iter().filter(|it| it.1.liquid.is_some()) {
            match sets.iter_mut().find(|it| it[0].1.could_meet(&next.1, &ignores)) {
                Some(set) => set.push(next),
                None => sets.push(vec![next]),
            }
        }
        let names = |set: &Vec<&(String, _)>| set.iter().map(|it| it.0.clone()).collect();
        sets.iter().filter(|it| it.len() > 1).map(names).collect()
    }

    pub(super) fn has_solids(&self) -> bool {
        self.rigid.is_some() || !self.bodies.is_empty()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.bodies
            .iter()
            .map(|it| &it.0[..])
            .chain(self.particle_solvers.iter().map(|it| &it.0[..]))
    }

    #[doc(hidden)]
    pub fn particle_solvers(&self) -> usize {
        self.particle_solvers.len()
    }

    /// Puts the particles `name`, if they were added last, in a layer of the environment's filter.
    #[doc(hidden)]
    pub fn in_layer(mut self, name: &str, layer: u32) -> Self {
        let last = self.particle_solvers.last_mut().filter(|it| it.0 == name);
        last.into_iter().for_each(|(_, solver)| solver.particles.layer = layer);
        self
    }

    /// The positions and the velocities of the first particles, the mass of each, and their count if
    /// that varies.
    #[doc(hidden)]
    pub fn first_particles(&self) -> Option<FirstParticles> {
        let Particles { positions, velocities, mass, count, .. } =
            self.particle_solvers.first()?.1.particles;
        Some(([positions, velocities], mass, count))
    }

    /// Whether they trade forces in exchanges: if they are of several kinds, or tied.
    #[doc(hidden)]
    pub fn exchange(&self) -> bool {
        let kinds =
            [!self.bodies.is_empty(), !self.particle_solvers.is_empty(), self.rigid.is_some()];
        !self.ties.is_empty() || kinds.into_iter().filter(|&it| it).count() > 1
    }

    #[doc(hidden)]
    pub fn deformables(&self) -> Vec<Deformable<'a>> {
        self.bodies.iter().map(|&(_, body)| body).collect()
    }

    /// The rigid bodies, with no more triangles than their shapes need.
    pub(super) fn shells(&self, store: &Store) -> Result<Vec<Shell>> {
        self.rigid.map_or(Ok(Vec::new()), |bodies| bodies.shells(store, f32::MAX))
    }

    /// The ties, between the deformable bodies and the `proxy` that follows them.
    pub(super) fn tie_points(&self, proxy: Option<&Proxy>) -> Result<Vec<Tied>> {
        let resolve = |tie: &Tie| {
            let held = self.deformable_named(&tie.held)?;
            let (holder, anchor): (_, Box<dyn Fn(_) -> Anchor>) = match &tie.holder {
                Holder::Named(name) => {
                    let holder = self.deformable_named(name)?;
                    (holder, Box::new(anchors_on(self.bodies[holder].1)))
                }
                Holder::Groups(groups) => {
                    let none = || Error::input("there are no rigid bodies to tie it to");
                    let (rigid, proxy) = self.rigid.zip(proxy).ok_or_else(none)?;
                    let among =
                        rigid.bodies_of(groups.start)?.start..rigid.bodies_of(groups.end - 1)?.end;
                    (self.bodies.len(), Box::new(move |point| proxy.anchor(among.clone(), point)))
                }
            };
            if holder == held || tie.vertices.is_empty() {
                return Err(Error::input(
                    "a tie needs some vertices, and another body to hold them",
                ));
            }
            let points = nameable_points(self.bodies[held].1);
            let tie_point = |&vertex: &u32| {
                let last = points.len() - 1;
                let missing =
                    || Error::input(format!("it ties vertex {vertex}, and the last is {last}"));
                let &(point, held) = points.get(vertex as usize).ok_or_else(missing)?;
                Ok(TiePoint { point, held, anchor: anchor(point) })
            };
            Ok(Tied {
                bodies: [held, holder],
                tie_points: tie.vertices.iter().map(tie_point).collect::<Result<_>>()?,
            })
        };
        self.ties.iter().map(|tie| resolve(tie).map_err(|error| error.at(&tie.held))).collect()
    }

    fn deformable_named(&self, name: &str) -> Result<usize> {
        self.bodies.iter().position(|(known, _)| known == name).ok_or_else(|| {
            Error::input(format!("`{name}` is no cloth, soft body or shell body among the parties"))
                .help(suggest(name, self.bodies.iter().map(|it| &it.0[..])))
        })
    }

    pub(crate) fn with_particles(mut self, name: &str, solver: ParticleSolver<'a>) -> Self {
        self.particle_solvers.push((name.into(), solver));
        self
    }

    fn tied(mut self, held: &str, vertices: &[u32], holder: Holder) -> Self {
        self.ties.push(Tie { held: held.into(), vertices: vertices.into(), holder });
        self
    }
}
