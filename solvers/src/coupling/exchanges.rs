//! The turns in which solvers of different kinds trade forces.

use std::ops::Range;

use glam::Vec4;
use passflow_core::{Buffer, Download, Result, Store};
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use super::movers::{Loads, Movers};
use super::{Extend, ParticleSolver, Parties};
use crate::collision::Collisions;
use crate::deformable::Deformable;
use crate::environment::{Clock, Environment, Touch};
use crate::ops::{axpy, copied, copy, sum_terms, zero, zeros};
use crate::rigid::{Motion, Proxy, RigidBodies};
use crate::settings::MAX_SUBSTEPS;

/// Exchanges in a second. Only FLIP's pressure is solved together with the rigid bodies' motion,
/// so only that pair does with fewer.
const USUAL_RATE: f32 = 240.0;
const RIGID_FLIP_RATE: f32 = 60.0;

pub(super) struct Exchanges {
    /// Its substeps are the exchanges.
    pub clock: Clock,
    pub proxy: Option<Proxy>,
    /// For each solver of particles. Only a user's solver needs the clock.
    particle_solvers: Vec<(Movers, Clock)>,
    /// The mean force and torque of the other parties on each rigid body, in the last frame.
    loads: Buffer<Motion>,
}

impl Exchanges {
    /// How many a frame of these `parties` has by default.
    pub fn usual_count(parties: &Parties, environment: &Environment) -> usize {
        let is_monolithic = parties.bodies.is_empty()
            && parties.particle_solvers.iter().all(|it| it.1.particles.is_monolithic());
        environment.substeps_at(if is_monolithic { RIGID_FLIP_RATE } else { USUAL_RATE })
    }

    /// So many in a frame, each cut by the `division` of the deformable bodies' steps. The `proxy` stands for the rigid bodies among the deformable ones.
    pub fn new(
        store: &mut Store,
        parties: &Parties,
        proxy: Option<Proxy>,
        (count, division): (usize, Option<Buffer<u32>>),
        environment: &Environment,
    ) -> Result<Self> {
        let of_solver = |(_, solver): &(String, ParticleSolver)| {
            let particles = solver.particles;
            let clock = Clock::new(store, environment, particles.substeps.next_multiple_of(count));
            let clock = Clock { division, ..clock };
            Ok((Movers::new(store, parties, &particles, &environment.filter)?, clock))
        };
        let particle_solvers =
            parties.particle_solvers.iter().map(of_solver).collect::<Result<_>>()?;
        Ok(Self {
            clock: Clock { division, ..Clock::new(store, environment, count) },
            proxy,
            particle_solvers,
            loads: store.zeroed("loads", parties.rigid.map_or(0, RigidBodies::count)),
        })
    }

    pub fn catch_up(&self, g: &mut Graph, parties: &Parties) {
        if let Some((proxy, rigid)) = self.proxy.as_ref().zip(parties.rigid) {
            proxy.place(g, rigid);
            proxy.history().into_iter().for_each(|forces| zero(g, forces));
        }
        self.particle_solvers.iter().for_each(|(movers, _)| movers.forget_places(g));
    }

    /// Those of the particles on each body or patch.
    pub fn touches(&self, gpu: &mut impl Download, parties: &Parties) -> Result<Vec<Touch>> {
        let mut all = Vec::new();
        for (name, (movers, _)) in
            parties.particle_solvers.iter().map(|it| &it.0).zip(&self.particle_solvers)
        {
            all.extend(movers.touches(gpu, name)?);
        }
        Ok(all)
    }

    /// One element: the mean force on some rigid `bodies`.
    pub fn load_on(&self, g: &mut Graph, bodies: Range<usize>) -> Buffer<Vec4> {
        sum_terms(g, kernel("coupling/sum_loads"), bodies.len(), |pass| {
            pass.read("loads", self.loads.cast::<[Vec4; 2]>())
                .constant("first", bodies.start as u32)
        })
    }

    /// Appends those of a frame. Returns what each [`exchange`](Self::exchange) does.
    pub fn step(
        &self,
        g: &mut Graph,
        collisions: Option<&Collisions>,
        parties: &Parties,
        extend: Extend,
    ) -> (Vec<Vec<Loop>>, Option<[Loop; 2]>) {
        zero(g, self.loads);
        let exchange = |g: &mut Graph| self.exchange(g, collisions, parties, extend);
        let loops = match (self.clock.division, self.clock.substeps) {
            (None, 1) => exchange(g),
            (None, count) => self.clock.replay(g, "exchange", count, exchange),
            (Some(_), _) => self.clock.replay(g, "exchange", MAX_SUBSTEPS, exchange),
        };
        for ((name, solver), (movers, _)) in
            parties.particle_solvers.iter().zip(&self.particle_solvers)
        {
            g.scope(name, |g| {
                g.scope("settle", |g| movers.settle(g, parties, &solver.particles, self.clock))
            });
        }
        loops
    }

    /// Returns the particles' solves, and the deformable bodies' loops.
    fn exchange(
        &self,
        g: &mut Graph,
        collisions: Option<&Collisions>,
        parties: &Parties,
        extend: Extend,
    ) -> (Vec<Vec<Loop>>, Option<[Loop; 2]>) {
        self.clock.tick(g);
        let loads = self.start_loads(g, parties);
        let of_solver =
            |((name, solver), (movers, clock)): (&(String, ParticleSolver), &(Movers, Clock))| {
                g.scope(name, |g| {
                    let exchange = g.scope("proxies", |g| {
                        movers.open(g, parties, &solver.particles, self.clock)
                    });
                    let solves = (solver.step)(g, &exchange, clock);
                    g.scope("loads", |g| exchange.close(g, parties, &loads));
                    solves
                })
            };
        let solves =
            parties.particle_solvers.iter().zip(&self.particle_solvers).map(of_solver).collect();

        if let Some(rigid) = parties.rigid {
            g.scope("rigid", |g| {
                self.add_to_loads(g, loads.pushes);
                self.proxy
                    .iter()
                    .for_each(|it| axpy(g, 1.0, it.carried.cast::<Vec4>(), loads.pushes.cast()));
                rigid.step_part(g, self.clock, loads.pushes);
            });
        }
        let loops = collisions.and_then(|it| self.step_bodies(g, it, parties, &loads, extend));
        (solves, loops)
    }

    fn add_to_loads(&self, g: &mut Graph, pushes: Buffer<Motion>) {
        g.pass(&kernel("coupling/add_loads"))
            .read("clock", self.clock.state)
            .read("pushes", pushes.cast::<Vec4>())
            .update("loads", self.loads.cast::<Vec4>())
            .over(2 * pushes.len());
    }

    fn start_loads(&self, g: &mut Graph, parties: &Parties) -> Loads {
        let of_body = |(_, body): &(String, Deformable)| {
            let state = body.0.state();
            let last = copied(g, "last inertias", state.inertias);
            copy(g, state.free_masses, state.inertias);
            (zeros(g, "particles' forces", last.len()), last)
        };
        let (forces, last_inertias) = parties
            .bodies
            .iter()
            .filter(|_| !self.particle_solvers.is_empty())
            .map(of_body)
            .unzip();
        Loads { forces, last_inertias, pushes: zeros(g, "pushes", self.loads.len()) }
    }

    fn step_bodies(
        &self,
        g: &mut Graph,
        collisions: &Collisions,
        parties: &Parties,
        loads: &Loads,
        extend: Extend,
    ) -> Option<[Loop; 2]> {
        let mut members = parties.deformables();
        collisions.reweigh(g, &members, &loads.last_inertias);
        let placed =
            self.proxy.as_ref().zip(parties.rigid).map(|(proxy, rigid)| proxy.place(g, rigid));
        members.extend(placed.as_ref().map(|it| Deformable(it)));
        let loops = collisions.step_once(g, &members, &loads.forces, &|g, index, phase| {
            if index < parties.bodies.len() {
                extend(g, index, phase);
            }
        });
        if let Some(placed) = placed {
            let forces = placed.follow(g, &self.clock);
            self.add_to_loads(g, forces);
        }
        loops
    }
}
