//! One step of all the bodies.

use glam::{Vec2, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use super::pressed::Pressed;
use super::substepping::{ImpactSteps, MOST_DIVISION};
use super::{Collisions, Deformable, Phase, Sweep};
use crate::implicit::Vectors;
use crate::ops::{axpy, copy, zero, zeros};
use crate::settings::MAX_SUBSTEPS;

type Extend<'a> = &'a dyn Fn(&mut Graph, usize, Phase);

pub(super) struct Step<'a> {
    pub collisions: &'a Collisions,
    pub bodies: &'a [Deformable<'a>],
    pub extend: Extend<'a>,
    /// The forces of particles on each body, if there are any.
    pub loads: &'a [Buffer<Vec4>],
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
        let clashes = (substepping.impacts == ImpactSteps::Whole)
            .then(|| zeros(g, "clashes", bodies.len() + 1));
        let step = Step { collisions, bodies, extend, loads: &[] };
        if substepping.is_adaptive {
            g.scope("choose steps", |g| {
                if substepping.substeps == 0 { step.foresee(g, clashes) } else { step.adapt(g) }
            });
        }
        collisions.clock.replay(g, "step", MAX_SUBSTEPS, |g| step.append(g, clashes))
    }

    /// Finds what the frame's steps must be cut into, from how deep coasting would take the pairs.
    fn foresee(&self, g: &mut Graph, clashes: Option<Buffer<Vec2>>) {
        self.collisions.clock.with_substeps(1, None).tick(g);
        let (sweep, division) = (self.start_sweep(g), self.collisions.division);
        let pressed = self.press_coasting(g, sweep);
        copy(g, self.collisions.least_division, division);
        pressed.for_each(g, sweep, "collision/divide", |pass| {
            pass.read("nodes", sweep.surfaces.nodes)
                .read("paths", sweep.paths)
                .accumulate("division", division)
                .constant("steps", self.collisions.substepping.steps as f32)
                .constant("most", MOST_DIVISION as f32)
        });
        clashes.iter().for_each(|&it| self.find_clashes(g, sweep, pressed, it));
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

    /// Appends one step, which the frame's `clashes` may shorten.
    pub fn append(&self, g: &mut Graph, clashes: Option<Buffer<Vec2>>) -> Option<[Loop; 2]> {
        let Collisions { clock, nested_clock, substepping, division, .. } = self.collisions;
        let clock = clock.with_substeps(substepping.steps, Some(*division));
        match clashes {
            Some(clashes) => self.tick_for_impacts(g, &clock, clashes, None),
            None => clock.tick(g),
        }
        let sweep @ Sweep { surfaces, lists, .. } = self.start_sweep(g);
        zero(g, surfaces.insets);
        let loops = match nested_clock {
            Some(nested) => self.take_nested_steps(g, sweep, nested),
            None => {
                let pushes = self.take_short_steps(g, sweep);
                self.take_implicit_step(g, sweep, &pushes)
            }
        };
        g.scope("contact", |g| {
            let places = surfaces.places(g);
            lists.find_tangles(g, sweep, places);
        });
        loops
    }

    /// The bodies that take short steps, with their indices.
    pub fn short(&self) -> impl Iterator<Item = (usize, Deformable<'_>)> {
        self.bodies.iter().copied().enumerate().filter(|(_, body)| !body.is_implicit())
    }

    /// The pairs that would press on implicit bodies, if all coasted.
    pub fn press_coasting(&self, g: &mut Graph, sweep: Sweep) -> Pressed {
        self.coast(g, sweep);
        sweep.lists.cover(g, sweep);
        let pressed = Pressed::new(g, sweep);
        pressed.find_implicit(g, sweep);
        pressed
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
}
