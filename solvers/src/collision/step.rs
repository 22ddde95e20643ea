//! One step of all the bodies.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use super::pressed::Pressed;
use super::safety::prevent_crossings;
use super::springs::Springs;
use super::substepping::MOST_DIVISION;
use super::substeps::Pushes;
use super::{Collisions, Deformable, Phase, Stepping, Sweep};
use crate::deformable::StepLimit;
use crate::environment::{Clock, MOST_IMPACT_STEPS};
use crate::implicit::{Bonds, Vectors, minimise};
use crate::ops::{axpy, copied, copy, copy_range, fill, zero, zeros};
use crate::settings::MAX_SUBSTEPS;
use crate::stepping::finish_together;

type Extend<'a> = &'a dyn Fn(&mut Graph, usize, Phase);

pub(super) struct Step<'a> {
    pub collisions: &'a Collisions,
    pub bodies: &'a [Deformable<'a>],
    pub extend: Extend<'a>,
    /// The forces of particles on each body, if there are any.
    pub loads: &'a [Buffer<Vec4>],
    /// As in `limit_step.comp`, if impacts may shorten the steps.
    pub clashes: Option<Buffer<f32>>,
}

impl Step<'_> {
    /// Appends a frame's steps. Returns the loops of the implicit bodies' solve, if there are any.
    pub fn append_frame(
        g: &mut Graph,
        collisions: &Collisions,
        bodies: &[Deformable],
        extend: Extend,
    ) -> Option<[Loop; 2]> {
        let substepping = collisions.substepping;
        let most = substepping.steps * if substepping.is_adaptive { MOST_DIVISION } else { 1 };
        let may_rebound = substepping.is_adaptive
            && most <= MOST_IMPACT_STEPS
            && bodies.iter().any(|it| it.0.may_rebound());
        let clashes = may_rebound.then(|| zeros(g, "clashes", bodies.len() + 1));
        let step = Step { collisions, bodies, extend, loads: &[], clashes };
        if substepping.is_adaptive {
            g.scope("choose steps", |g| {
                if substepping.substeps == 0 { step.foresee(g) } else { step.adapt(g) }
            });
        }
        collisions.clock.replay(g, "step", MAX_SUBSTEPS, |g| step.append(g))
    }

    /// Finds what the frame's steps must be cut into, from how deep coasting would take the pairs.
    fn foresee(&self, g: &mut Graph) {
        self.collisions.clock.with_substeps(1, None).tick(g);
        let (sweep, division) = (self.start_sweep(g), self.collisions.division);
        self.coast(g, sweep);
        sweep.lists.cover(g, sweep);
        let pressed = Pressed::new(g, sweep);
        pressed.find_implicit(g, sweep);
        copy(g, self.collisions.least_division, division);
        pressed.for_each(g, sweep, "collision/divide", |pass| {
            pass.read("nodes", sweep.surfaces.nodes)
                .read("paths", sweep.paths)
                .accumulate("division", division)
                .constant("steps", self.collisions.substepping.steps as f32)
                .constant("most", MOST_DIVISION as f32)
        });
        self.clashes.iter().for_each(|&it| self.find_clashes(g, sweep, pressed, it));
    }

    fn find_clashes(&self, g: &mut Graph, sweep: Sweep, pressed: Pressed, clashes: Buffer<f32>) {
        let momenta = zeros(g, "momenta", clashes.len());
        for (index, state) in self.bodies.iter().map(|it| it.0.state()).enumerate() {
            let momentum = state.weighted_sum(g, state.velocities);
            copy_range(g, (momentum, 0), (momenta, index), 1);
        }
        pressed.for_each(g, sweep, "collision/find_clashes", |pass| {
            pass.param("timing", sweep.clock.timing)
                .read("nodes", sweep.surfaces.nodes)
                .read("paths", sweep.paths)
                .read("momenta", momenta)
                .accumulate("clashes", clashes.cast::<u32>())
                .constant("thickness", sweep.surfaces.extremes.size / 2.0)
        });
    }

    /// As in `tick_at_rate.comp`.
    fn rate(&self, g: &mut Graph) -> Option<Buffer<f32>> {
        let (clashes, rate) = (self.clashes?, zeros(g, "rate", 1));
        for (body, (it, name)) in self.bodies.iter().zip(&self.collisions.names).enumerate() {
            g.scope(name, |g| it.0.limit_step(g, StepLimit { rate, clashes, body }));
        }
        Some(rate)
    }

    /// Finds it from how the last frame went, since short steps suffer under load and not speed.
    fn adapt(&self, g: &mut Graph) {
        g.pass(&kernel("collision/adapt"))
            .read("least", self.collisions.least_division)
            .update("rounds", self.collisions.rounds)
            .update("division", self.collisions.division)
            .constant("steps", self.collisions.substepping.steps as f32)
            .constant("most", MOST_DIVISION as u32)
            .over(1);
    }

    fn start_sweep(&self, g: &mut Graph) -> Sweep<'_> {
        let Collisions { surfaces, lists, clock, .. } = self.collisions;
        let (places, paths) = (surfaces.places(g), g.transient("paths", surfaces.nodes.len()));
        let sweep = Sweep { surfaces, lists, clock, places, paths };
        sweep.follow_colliders(g, places, false);
        sweep.follow_colliders(g, paths, true);
        axpy(g, 1.0, surfaces.insets, places);
        sweep
    }

    pub fn append(&self, g: &mut Graph) -> Option<[Loop; 2]> {
        let (Collisions { clock, substepping, division, .. }, rate) =
            (self.collisions, self.rate(g));
        Clock { rate, ..clock.with_substeps(substepping.steps, Some(*division)) }.tick(g);
        let sweep @ Sweep { surfaces, lists, clock, places, paths } = self.start_sweep(g);
        zero(g, surfaces.insets);
        let pushes = self.take_short_steps(g, sweep);
        // Short steps have moved the colliders' nodes on by strides.
        pushes.iter().for_each(|_| sweep.follow_colliders(g, paths, true));
        g.scope("contact", |g| self.choose_order(g, sweep));
        let (displacements, loops) = self.solve_implicitly(g, sweep, pushes, rate);
        g.scope("contact", |g| {
            self.carry_over(g, sweep);
            self.make_safe(g, sweep, &displacements);
        });
        self.finish(g, clock, &displacements);
        g.scope("contact", |g| {
            surfaces.attachments.iter().for_each(|attachment| attachment.follow(g, places, paths));
            let places = surfaces.places(g);
            lists.find_tangles(g, sweep, places);
        });
        loops
    }

    /// Bodies keep the second order only while none of them touches one that lacks it, or is pushed by particles.
    fn choose_order(&self, g: &mut Graph, sweep: Sweep) {
        let all = Vec::from_iter(self.bodies.iter().filter_map(|it| it.0.state().bdf));
        let has_others = all.len() < self.bodies.len();
        let is_tied = self.collisions.ties.as_ref().is_some_and(|it| it.needs_euler);
        if all.is_empty() || !has_others && !is_tied && self.loads.is_empty() {
            return;
        }
        let is_mixed = g.transient("is mixed", 1);
        fill(g, is_mixed, u32::from(is_tied));
        for &loads in self.loads {
            g.pass(&kernel("collision/find_loaded"))
                .read("loads", loads)
                .accumulate("is_mixed", is_mixed)
                .over(loads.len());
        }
        if has_others && !is_tied {
            // Short steps have found the paths and the pairs already.
            if self.short().next().is_none() {
                self.coast(g, sweep);
                sweep.lists.cover(g, sweep);
            }
            Pressed::new(g, sweep).find_implicit(g, sweep);
            sweep.lists.for_each_pair(g, &kernel("collision/find_mixed"), |pass| {
                pass.read("nodes", sweep.surfaces.nodes)
                    .read("pairs", sweep.lists.pairs)
                    .read("paths", sweep.paths)
                    .accumulate("is_mixed", is_mixed)
            });
        }
        all.iter().for_each(|it| it.lower_order(g, is_mixed));
    }

    fn finish(&self, g: &mut Graph, clock: &Clock, displacements: &Vectors) {
        let mut implicit = Vec::new();
        for (body, &displacement) in self.bodies.iter().zip(displacements) {
            match body.is_implicit() {
                false => body.0.state().nudge(g, clock, displacement),
                true => implicit.push((body.0.state(), displacement)),
            }
        }
        finish_together(g, &implicit);
    }

    /// The bodies that take short steps, with their indices.
    pub fn short(&self) -> impl Iterator<Item = (usize, Deformable<'_>)> {
        self.bodies.iter().copied().enumerate().filter(|(_, body)| !body.is_implicit())
    }

    /// Starts a body's substep, with the `pushes` on its nodes among its forces.
    pub fn open(
        &self,
        g: &mut Graph,
        index: usize,
        pushes: Option<Pushes>,
        rate: Option<Buffer<f32>>,
    ) -> Stepping<'_> {
        let body = self.bodies[index];
        let substeps = self.collisions.substepping.of(body);
        g.scope(&self.collisions.names[index], |g| {
            let state = body.0.state();
            let clock = state.clock.with_substeps(substeps, Some(self.collisions.division));
            let forces = state.begin_by(g, Clock { rate, ..clock });
            (self.extend)(g, index, Phase::Forces(forces));
            let attachment = &self.collisions.surfaces.attachments[index];
            if let Some(Pushes { on_nodes, on_ties }) = pushes {
                attachment.add_forces(g, on_nodes, forces);
                if let Some((ties, on_ties)) = self.collisions.ties.as_ref().zip(on_ties) {
                    ties.add_forces(g, index, on_ties, forces);
                }
            }
            body.0.open_step(g, forces)
        })
    }

    /// Sets the paths to those that the nodes would coast on, and returns the bodies' displacements.
    pub fn coast(&self, g: &mut Graph, sweep: Sweep) -> Vectors {
        let coast = |body: &Deformable| {
            let velocities = body.0.state().velocities;
            let displacement = g.transient("coasting", velocities.len());
            g.pass(&kernel("collision/coast"))
                .read("clock", sweep.clock.state)
                .read("velocities", velocities)
                .write("displacement", displacement)
                .over(velocities.len());
            displacement
        };
        let displacements: Vectors = self.bodies.iter().map(coast).collect();
        sweep.trace(g, &displacements);
        displacements
    }

    /// Returns how far each body has still to go, and leaves the pairs linearised there.
    fn solve_implicitly(
        &self,
        g: &mut Graph,
        sweep: Sweep,
        pushes: Option<Pushes>,
        rate: Option<Buffer<f32>>,
    ) -> (Vectors, Option<[Loop; 2]>) {
        let Collisions { corrections, firmness, ties, .. } = self.collisions;
        if self.short().count() == self.bodies.len() && ties.is_none() {
            let stay = |body: &Deformable| zeros(g, "correction", body.0.state().positions.len());
            let displacements = self.bodies.iter().map(stay).collect();
            sweep.trace(g, &displacements);
            return (displacements, None);
        }
        let mut energies = Vec::new();
        for (index, (body, correction)) in self.bodies.iter().zip(corrections).enumerate() {
            if let Some(correction) = correction {
                energies.push(correction.pose(g, body.0.state(), sweep.clock));
            } else if let Stepping::Posed(energy) = self.open(g, index, pushes, rate) {
                energies.push(energy);
            }
        }
        let springs = Springs::new(g, sweep, *firmness, self.collisions.colliders.travels());
        let tension = ties.as_ref().map(|ties| g.scope("ties", |g| ties.open(g)));
        let mut bonds: Vec<&dyn Bonds> = vec![&springs];
        bonds.extend(tension.as_ref().map(|it| it as &dyn Bonds));
        let loops = minimise(g, &mut energies, &bonds);
        let displacements: Vectors = energies.iter().map(|it| it.unknowns().displacement).collect();
        for index in (0..corrections.len()).filter(|&index| corrections[index].is_none()) {
            (self.extend)(g, index, Phase::Displacement(displacements[index]));
        }
        (displacements, Some(loops))
    }

    fn carry_over(&self, g: &mut Graph, sweep: Sweep) {
        let Collisions { contacts, firmness, lists, .. } = self.collisions;
        let depths = zeros::<u32>(g, "depths", firmness.len());
        zero(g, *contacts);
        lists.for_each_pair(g, &kernel("collision/carry_over"), |pass| {
            pass.read("nodes", sweep.surfaces.nodes)
                .read("clock", sweep.clock.state)
                .read("paths", sweep.paths)
                .param("travels", self.collisions.colliders.travels())
                .read("firmness", *firmness)
                .read("extremes", sweep.surfaces.greatest)
                .update("pairs", lists.pairs)
                .accumulate("contacts", *contacts)
                .accumulate("depths", depths)
        });
        g.pass(&kernel("collision/soften"))
            .read("depths", depths.cast::<f32>())
            .update("firmness", *firmness)
            .over(depths.len());
    }

    /// Changes the `displacements` and the sweep's paths so that nothing crosses.
    fn make_safe(&self, g: &mut Graph, sweep: Sweep, displacements: &Vectors) {
        let (colliders, start) = (&self.collisions.colliders, (sweep.clock, sweep.places));
        sweep.trace(g, displacements);
        let (traced, planes) =
            (copied(g, "traced", sweep.paths), colliders.find(g, start, sweep.paths));
        colliders.push_out(g, start, planes, sweep.paths);
        let flattened = copied(g, "flattened", sweep.paths);
        prevent_crossings(g, sweep, self.collisions.rounds, &|g, paths| {
            colliders.push_out(g, start, planes, paths)
        });

        // Tets do not feel a collider through the surface that they carry.
        let [of_vertices, of_carried] = [traced, flattened].map(|before| {
            let shifts = copied(g, "shifts", sweep.paths);
            axpy(g, -1.0, before, shifts);
            shifts
        });
        for (attachment, &displacement) in sweep.surfaces.attachments.iter().zip(displacements) {
            let shifts = if attachment.own_positions.is_some() { of_carried } else { of_vertices };
            attachment.add_shifts(g, shifts, displacement);
        }
    }
}
