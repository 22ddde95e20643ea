//! The solve that all the bodies share, and what then keeps them from crossing.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use super::safety::prevent_crossings;
use super::springs::Springs;
use super::step::Step;
use super::{Collisions, Phase, Stepping, Sweep};
use crate::environment::Clock;
use crate::implicit::{Bonds, Vectors, minimise};
use crate::ops::{axpy, copied, fill, zero, zeros};
use crate::stepping::{Corrector, judge_step};

/// For each implicit body, the mean force of short steps and particles on its vertices, if there are any.
pub(super) type Pushes = [Option<Buffer<Vec4>>];

impl Step<'_> {
    pub fn take_implicit_step(
        &self,
        g: &mut Graph,
        sweep: Sweep,
        pushes: &Pushes,
    ) -> Option<[Loop; 2]> {
        if self.short().next().is_some() || self.collisions.nested_clock.is_some() {
            // The colliders' nodes have had other steps' paths.
            sweep.follow_colliders(g, sweep.paths, true);
        }
        g.scope("contact", |g| self.choose_order(g, sweep));
        let (displacements, loops) = self.solve_implicitly(g, sweep, pushes);
        g.scope("contact", |g| {
            self.carry_over(g, sweep, loops.is_some());
            self.make_safe(g, sweep, &displacements);
        });
        self.finish(g, sweep.clock, &displacements, pushes);
        g.scope("contact", |g| {
            sweep
                .surfaces
                .attachments
                .iter()
                .for_each(|it| it.follow(g, sweep.places, sweep.paths));
        });
        loops
    }

    /// That of the body at `index`, if it has taken the step before the solve does.
    pub fn corrector(&self, index: usize) -> Option<Corrector> {
        let correction = self.collisions.corrections[index].as_ref();
        correction.map(|it| it.corrector).or(self.bodies[index].0.corrector())
    }

    /// Bodies keep the second order only while none of them touches one that takes Euler's steps.
    fn choose_order(&self, g: &mut Graph, sweep: Sweep) {
        let all = Vec::from_iter(self.bodies.iter().filter_map(|it| it.0.state().bdf));
        if all.is_empty() || !self.bodies.iter().any(|it| it.needs_euler()) {
            return;
        }
        let is_mixed = g.transient("is mixed", 1);
        fill(
            g,
            is_mixed,
            u32::from(self.collisions.ties.as_ref().is_some_and(|it| it.needs_euler)),
        );
        self.press_coasting(g, sweep);
        sweep.lists.for_each_pair(g, &kernel("collision/find_mixed"), |pass| {
            pass.read("nodes", sweep.surfaces.nodes)
                .read("pairs", sweep.lists.pairs)
                .read("paths", sweep.paths)
                .accumulate("is_mixed", is_mixed)
        });
        all.iter().for_each(|it| it.lower_order(g, is_mixed));
    }

    /// Returns how far each body has still to go, and leaves the pairs linearised there.
    fn solve_implicitly(
        &self,
        g: &mut Graph,
        sweep: Sweep,
        pushes: &Pushes,
    ) -> (Vectors, Option<[Loop; 2]>) {
        let Collisions { corrections, firmness, ties, .. } = self.collisions;
        if self.short().count() == self.bodies.len() && ties.is_none() {
            let lengths = self.bodies.iter().map(|it| it.0.state().positions.len());
            let displacements = lengths.map(|len| zeros(g, "correction", len)).collect();
            sweep.trace(g, &displacements);
            return (displacements, None);
        }
        let mut energies = Vec::new();
        for (index, (body, correction)) in self.bodies.iter().zip(corrections).enumerate() {
            if let Some(correction) = correction {
                energies.push(correction.pose(g, *body, sweep.clock));
            } else if let Stepping::Posed(energy) = self.open(g, index, sweep.clock, pushes[index])
            {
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

    fn open(
        &self,
        g: &mut Graph,
        index: usize,
        clock: &Clock,
        pushes: Option<Buffer<Vec4>>,
    ) -> Stepping<'_> {
        let (body, state) = (self.bodies[index], self.bodies[index].0.state());
        g.scope(&self.collisions.names[index], |g| {
            state.clock.tick_with(g, clock);
            let forces = state.weigh(g, None);
            (self.extend)(g, index, Phase::Forces(forces));
            match (pushes, self.collisions.mean_forces[index]) {
                (Some(pushes), Some(means)) => means.add(g, clock, pushes, forces),
                (Some(pushes), None) => axpy(g, 1.0, pushes, forces),
                (None, _) => {}
            }
            body.0.open_step(g, forces)
        })
    }

    fn finish(&self, g: &mut Graph, clock: &Clock, displacements: &Vectors, pushes: &Pushes) {
        let all = Vec::from_iter(
            self.bodies.iter().map(|it| it.0.state()).zip(displacements.iter().copied()),
        );
        let is_rough = judge_step(g, &all);
        // These follow the order of this step, which its end replaces.
        for (index, &(state, displacement)) in all.iter().enumerate() {
            if let Some((means, pushes)) = self.collisions.mean_forces[index].zip(pushes[index]) {
                means.keep(g, clock, pushes, is_rough);
            }
            if let Some(corrector) = self.corrector(index) {
                corrector.finish(g, state, [&self.collisions.clock, clock], displacement, is_rough);
            }
        }
        for (index, &(state, displacement)) in
            all.iter().enumerate().filter(|it| self.corrector(it.0).is_none())
        {
            match self.bodies[index].is_implicit() {
                true => state.finish_judged(g, displacement, is_rough),
                false => state.nudge(g, clock, displacement),
            }
        }
    }

    fn carry_over(&self, g: &mut Graph, sweep: Sweep, was_solved: bool) {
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
                .constant("was_solved", was_solved)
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
