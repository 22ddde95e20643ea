//! What stands in for the solids while one set of particles takes its substeps.

use glam::{UVec2, Vec4};
use passflow_core::{Buffer, Download, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::mesh::Mesh;
use super::records::{Account, Crowd, Mover, Tag};
use super::{Particles, Parties, Surface};
use crate::environment::{Clock, Filter, Side, Touch};
use crate::ops::{axpy, fill, zeros};
use crate::rigid::Motion;

pub(super) struct Movers {
    pub mesh: Mesh,
    pub states: Buffer<Mover>,
    pub accounts: Buffer<Account>,
}

/// What all the particles do to the solids in one exchange, in transients.
pub(super) struct Loads {
    /// A force and a torque for each rigid body.
    pub pushes: Buffer<Motion>,
    /// For each deformable body, a force on each vertex.
    pub forces: Vec<Buffer<Vec4>>,
    /// And their masses in the exchange before, with what particles added.
    pub last_inertias: Vec<Buffer<f32>>,
}

/// One set of particles' part of an exchange, in which the solids' own solvers wait.
pub(crate) struct Exchange<'a> {
    movers: &'a Movers,
    pub clock: Clock,
    /// As it starts.
    pub surface: Surface<'a>,
}

impl Movers {
    pub fn new(
        store: &mut Store,
        parties: &Parties,
        particles: &Particles,
        filter: &Filter,
    ) -> Result<Self> {
        let mesh = Mesh::new(store, parties, particles, filter)?;
        let states = store.zeroed("movers", mesh.owners.len());
        Ok(Self { states, accounts: store.zeroed("accounts", mesh.owners.len()), mesh })
    }

    /// Starts the exchange that `clock` shows, from where the solids are.
    pub fn open(
        &self,
        g: &mut Graph,
        parties: &Parties,
        particles: &Particles,
        clock: Clock,
    ) -> Exchange<'_> {
        let (surface, crowds) = self.settle(g, parties, particles, clock);
        let burdens = zeros::<[UVec2; 4]>(g, "burdens", self.mesh.solids.len());
        if particles.is_monolithic() {
            g.pass(&kernel("coupling/sum_burdens"))
                .read("movers", self.states)
                .read("accounts", self.accounts)
                .accumulate("burdens", burdens)
                .over(self.states.len());
        }
        g.pass(&kernel("coupling/weigh").specialize("IS_MONOLITHIC", particles.is_monolithic()))
            .read("clock", clock.state)
            .read("solids", self.mesh.solids)
            .read("burdens", burdens)
            .constant("spacing", particles.spacing())
            .read("crowds", crowds)
            .update("impulses", surface.impulses)
            .update("movers", self.states)
            .update("accounts", self.accounts)
            .constant("particle_mass", particles.mass)
            .over(crowds.len());
        Exchange { movers: self, clock, surface }
    }

    /// Returns the added masses' momentum to the particles. Returns the solids as they are, and their crowds.
    pub fn settle(
        &self,
        g: &mut Graph,
        parties: &Parties,
        particles: &Particles,
        clock: Clock,
    ) -> (Surface<'_>, Buffer<Crowd>) {
        self.read(g, parties);
        let no_time = zeros(g, "no time", 1);
        let surface = Surface::new(g, self, no_time);
        let tags = g.transient::<Tag>("tags", particles.positions.len());
        let (crowds, corrections) = (
            zeros(g, "crowds", self.states.len()),
            g.transient::<Vec4>("corrections", self.states.len()),
        );
        particles.over(
            (surface.bind_with_impulses(particles.pass(g, "coupling/tag")))
                .constant("particle_mass", particles.mass)
                .read("duration", clock.step())
                .read("solid_speed", surface.speed())
                .read("positions", particles.positions)
                .read("velocities", particles.velocities)
                .write("tags", tags)
                .accumulate("crowds", crowds),
        );
        g.pass(&kernel("coupling/added_momentum"))
            .read("crowds", crowds)
            .read("movers", self.states)
            .update("accounts", self.accounts)
            .write("corrections", corrections)
            .constant("particle_mass", particles.mass)
            .over(crowds.len());
        particles.over(
            (surface.bind(g.pass(&kernel("coupling/return_momentum"))))
                .read("tags", tags)
                .read("corrections", corrections)
                .update("velocities", particles.velocities),
        );
        (surface, crowds)
    }

    /// Makes the solids jump to where they are in the next substep, as `trace.comp` has it.
    pub fn forget_places(&self, g: &mut Graph) {
        fill(g, self.mesh.places.cast(), 1e15_f32);
    }

    /// The force of the particles `name` on each mover, in the last exchange.
    pub fn touches(&self, gpu: &mut impl Download, name: &str) -> Result<Vec<Touch>> {
        let states = gpu.download(self.states)?;
        let touch = |((account, mover), side): ((Account, Mover), &Side)| {
            let (force, point) = (account.passed.linear / account.duration, mover.body.position);
            let sides = [side.clone(), Side::Particles(name.into())];
            Some(Touch { sides, point, normal: force.try_normalize()?, force })
        };
        let accounts = gpu.download(self.accounts)?.into_iter();
        Ok(accounts.zip(states).zip(&self.mesh.owners).filter_map(touch).collect())
    }

    fn read(&self, g: &mut Graph, parties: &Parties) {
        if let Some(rigid) = parties.rigid {
            let pass = rigid.bind_state(g.pass(&kernel("coupling/read_bodies")));
            pass.update_within("movers", self.states, 0..rigid.count()).over(rigid.count());
        }
        for (patches, (_, body)) in self.mesh.patches.iter().zip(&parties.bodies) {
            let state = body.0.state();
            patches.over(
                g.pass(&kernel("coupling/read_patches"))
                    .read("free_masses", state.free_masses)
                    .read("positions", state.positions)
                    .read("velocities", state.velocities)
                    .update_within("movers", self.states, patches.movers())
                    .update_within("vertices", self.mesh.vertices, patches.vertices()),
            );
        }
    }
}

impl Exchange<'_> {
    /// Runs `body` in a substep whose length is the first element of `step`.
    pub fn substep<R>(
        &self,
        g: &mut Graph,
        step: Buffer<f32>,
        body: impl FnOnce(&mut Graph, &Surface) -> R,
    ) -> R {
        let Movers { mesh, states, accounts } = self.movers;
        let surface = g.scope("solids", |g| {
            let surface = Surface::new(g, self.movers, step);
            g.pass(&kernel("coupling/coast"))
                .read("step", step)
                .read("accounts", *accounts)
                .update("movers", *states)
                .over(states.len());
            surface
        });
        let result = body(g, &surface);
        g.scope("solids", |g| {
            surface.absorb_and_move(g, 1.0);
            axpy(g, 1.0, surface.paths, mesh.places);
        });
        result
    }

    /// Adds what the particles have done to the `loads`, and their added mass to the bodies' inertias.
    pub(super) fn close(self, g: &mut Graph, parties: &Parties, loads: &Loads) {
        let Movers { mesh, states, accounts } = self.movers;
        if let Some(rigid) = parties.rigid {
            g.pass(&kernel("coupling/load_bodies"))
                .read("clock", self.clock.state)
                .read("movers", *states)
                .update_within("accounts", *accounts, 0..rigid.count())
                .update("pushes", loads.pushes)
                .over(rigid.count());
        }
        for ((patches, (_, body)), &forces) in
            mesh.patches.iter().zip(&parties.bodies).zip(&loads.forces)
        {
            patches.over(
                g.pass(&kernel("coupling/load_patches"))
                    .read("clock", self.clock.state)
                    .update_within("accounts", *accounts, patches.movers())
                    .update("forces", forces)
                    .update("inertias", body.0.state().inertias),
            );
        }
    }
}
