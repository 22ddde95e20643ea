//! One step of all the bodies.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use super::pressed::{Pressed, Totals};
use super::safety::prevent_crossings;
use super::springs::Springs;
use super::{Collisions, Deformable, Phase, Stepping, Sweep};
use crate::implicit::{Vectors, minimise};
use crate::ops::{axpy, copied, copy, zero, zeros};

/// The longest shift in a short step, in edge lengths.
const LONGEST_SHIFT: f32 = 4.0;

pub(super) struct Step<'a> {
    pub collisions: &'a Collisions,
    pub bodies: &'a [Deformable<'a>],
    pub extend: &'a dyn Fn(&mut Graph, usize, Phase),
}

impl Step<'_> {
    /// Returns the loops of the implicit bodies' solve, if there are any.
    pub fn append(&self, g: &mut Graph) -> Option<[Loop; 2]> {
        let Collisions { surfaces, lists, clock, .. } = self.collisions;
        clock.tick(g);
        let (places, paths) = (surfaces.places(g), g.transient("paths", surfaces.nodes.len()));
        let sweep = Sweep { surfaces, lists, clock, places, paths };
        let pushes = self.take_short_steps(g, sweep);
        let (displacements, loops) = self.solve_implicitly(g, sweep, pushes);
        g.scope("contact", |g| {
            self.carry_over(g, sweep);
            self.make_safe(g, sweep, &displacements);
        });
        for (body, displacement) in self.bodies.iter().zip(displacements) {
            match body.is_implicit() {
                false => body.0.state().nudge(g, clock, displacement),
                true => body.0.state().finish(g, displacement),
            }
        }
        g.scope("contact", |g| {
            surfaces.attachments.iter().for_each(|attachment| attachment.follow(g, paths));
            let places = surfaces.places(g);
            lists.find_tangles(g, sweep, places);
        });
        loops
    }

    /// The bodies that take short steps, with their indices.
    fn short(&self) -> impl Iterator<Item = (usize, Deformable<'_>)> {
        self.bodies.iter().copied().enumerate().filter(|(_, body)| !body.is_implicit())
    }

    /// Starts a body's substep, with the `pushes` on its nodes among its forces.
    fn open(&self, g: &mut Graph, index: usize, pushes: Option<Buffer<Vec4>>) -> Stepping<'_> {
        let body = self.bodies[index];
        let substeps = self.collisions.pace.of(body);
        g.scope(&self.collisions.names[index], |g| {
            let forces = body.0.state().begin_one_of(g, substeps);
            (self.extend)(g, index, Phase::Forces(forces));
            let attachment = &self.collisions.surfaces.attachments[index];
            pushes.iter().for_each(|&pushes| attachment.add_forces(g, pushes, forces));
            body.0.open_step(g, forces, substeps)
        })
    }

    /// Meanwhile free particles stand in for the implicit bodies' nodes. Returns the forces on those,
    /// if any body takes short steps.
    fn take_short_steps(&self, g: &mut Graph, sweep: Sweep) -> Option<Buffer<Vec4>> {
        let now = self.short().next()?.1.0.state().clock;
        let (substeps, attachments) = (self.collisions.pace.substeps, &sweep.surfaces.attachments);
        let strides = g.scope("contact", |g| self.predict(g, sweep));
        let (pressed, totals) = (Pressed::new(g, sweep), Totals::new(g, sweep, LONGEST_SHIFT));
        let shifted = zeros::<Vec4>(g, "shifted", strides.len());
        now.repeat_some(g, "substep", substeps, |g| {
            let mut solved = Vec::new();
            for (index, body) in self.short() {
                if let Stepping::Solved(displacement) = self.open(g, index, None) {
                    (self.extend)(g, index, Phase::Displacement(displacement));
                    solved.push((&attachments[index], body.0.state(), displacement));
                }
            }
            g.scope("contact", |g| {
                solved.iter().for_each(|&(it, _, displacement)| {
                    it.trace(g, displacement, sweep.places, sweep.paths)
                });
                pressed.find_short(g, sweep, &now);
                pressed.project(g, sweep, totals, false);
                let shifts = g.transient("shifts", strides.len());
                let shift = g.pass(&kernel("collision/shift").define("SUBSTEP", "1"));
                totals.take(
                    shift
                        .write("shifts", shifts)
                        .update("shifted", shifted)
                        .update("strides", strides),
                    sweep.paths,
                );
                solved
                    .iter()
                    .for_each(|&(it, _, displacement)| it.add_shifts(g, shifts, displacement));
            });
            solved.iter().for_each(|&(_, state, displacement)| state.finish(g, displacement));
        });
        let pushes = g.transient("pushes", shifted.len());
        g.pass(&kernel("collision/stand_in_forces"))
            .read("nodes", sweep.surfaces.nodes)
            .read("clock", sweep.clock.state)
            .read("shifted", shifted)
            .write("forces", pushes)
            .constant("substeps", substeps as f32)
            .over(pushes.len());
        Some(pushes)
    }

    /// Finds the pairs along the paths that the nodes would coast on. Returns a substep's share of
    /// those paths, and leaves the sweep after the first such stride.
    fn predict(&self, g: &mut Graph, sweep: Sweep) -> Buffer<Vec4> {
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
        let (colliders, start) = (&self.collisions.colliders, (sweep.clock, sweep.places));
        let planes = colliders.find(g, start, sweep.paths);
        colliders.push_out(g, start, planes, sweep.paths);
        sweep.lists.cover(g, sweep);

        let strides = zeros(g, "strides", sweep.paths.len());
        axpy(g, (self.collisions.pace.substeps as f32).recip(), sweep.paths, strides);
        copy(g, strides, sweep.paths);
        strides
    }

    /// Returns how far each body has still to go, and leaves the pairs linearised there.
    fn solve_implicitly(
        &self,
        g: &mut Graph,
        sweep: Sweep,
        pushes: Option<Buffer<Vec4>>,
    ) -> (Vectors, Option<[Loop; 2]>) {
        let Collisions { corrections, firmness, .. } = self.collisions;
        if self.short().count() == self.bodies.len() {
            let stay = |body: &Deformable| zeros(g, "correction", body.0.state().positions.len());
            let displacements = self.bodies.iter().map(stay).collect();
            sweep.trace(g, &displacements);
            return (displacements, None);
        }
        let mut energies = Vec::new();
        for (index, (body, correction)) in self.bodies.iter().zip(corrections).enumerate() {
            if let Some(correction) = correction {
                energies.push(correction.pose(g, body.0.state(), sweep.clock));
            } else if let Stepping::Posed(energy) = self.open(g, index, pushes) {
                energies.push(energy);
            }
        }
        let springs = Springs::new(g, sweep, *firmness);
        let loops = minimise(g, &mut energies, Some(&springs));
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
        prevent_crossings(g, sweep, &|g, paths| colliders.push_out(g, start, planes, paths));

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
