//! FLIP among solids that it moves. The pressure is solved together with their motion, after Batty,
//! Bertails and Bridson (2007), so the lightest of them is stable.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Kernel, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::solids::{SolidFields, none_taken};
use super::{Flip, FlipLoops, LAYERS_AFTER, LAYERS_BEFORE, LevelSet, MacGrid};
use crate::coupling::{Exchange, Site, Surface, collide};
use crate::linear::GridPoisson;
use crate::linear::{Solution, Stop};
use crate::ops::{copied, sum_terms, zeros};

/// The colliders and the coupled solids together, in transients.
struct Merged {
    fields: SolidFields,
    /// These two are of the coupled ones, as in `sample_movers.comp`.
    sites: Buffer<Site>,
    taken: Buffer<[i32; 3]>,
}

/// As in `cut.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Cut {
    area: Vec3,
    slot: u32,
    site: Site,
    padding: u32,
}
element!(Cut { area, slot, site });

/// As in `find_cuts.comp`.
pub(super) struct Cuts<'a> {
    list: Buffer<Cut>,
    count: Buffer<u32>,
    wall_count: Buffer<u32>,
    surface: &'a Surface<'a>,
    grid: &'a MacGrid,
    cell_mass: f32,
}

impl Flip {
    /// Appends its substeps in one exchange: [`step`](Self::step)'s, with the solids in each phase.
    pub(crate) fn step_through(&self, g: &mut Graph, exchange: &Exchange) -> FlipLoops {
        self.for_each_substep(g, |g| {
            self.begin_in(g, Some(exchange));
            exchange
                .substep(g, self.liquid.time_step(), |g, surface| self.substep_among(g, surface))
        })
    }

    fn substep_among(&self, g: &mut Graph, surface: &Surface) -> FlipLoops {
        let momentum = self.momentum(g, surface, 0.0);
        let (faces, merged) = (self.particles_to_grid(g), self.merge(g, surface));
        let level_set = self.level_set_between(g, merged.fields.openings, Some(surface));
        let before = self.extend(g, faces.velocities, level_set, LAYERS_BEFORE);

        let velocities = self.add_gravity(g, before);
        self.liquid.press_in_gaps(
            g,
            surface,
            self.grid.cell_size().max(self.liquid.spacing),
            |g| self.probing(g, "flip/gap_pressure", level_set),
        );
        let (equations, cuts) =
            (self.pressure(g, level_set), self.cut(g, surface, &merged, level_set));
        self.add_surface_tension(g, &equations, velocities);
        let project = |g: &mut Graph| self.project_among(g, &equations, velocities, Some(&cuts));
        let pressure = project(g);
        // `collide` has the coupled solids' shear.
        let viscous =
            self.liquid.is_viscous().then(|| [self.diffuse(g, velocities, level_set), project(g)]);
        let after = self.extend(g, velocities, level_set, LAYERS_AFTER);
        self.slip_along(g, surface, &merged, after);

        self.grid_to_particles(g, before, after, level_set);
        self.keep_momentum(g, momentum, &cuts);
        let (flow, start) = (self.conserve_volume(g, &equations, after), self.liquid.positions);
        let start = copied(g, "start", start);
        self.advect(g, flow, level_set);
        collide(g, &self.liquid.coupled(), start, surface);
        self.finish(g, level_set);
        FlipLoops { pressure, viscous }
    }

    fn merge(&self, g: &mut Graph, surface: &Surface) -> Merged {
        let [samples, openings, flow] =
            ["solids", "openings", "solid flow"].map(|it| self.grid.field(g, it));
        let has_thin = self.liquid.has_thin_colliders() || surface.has_thin_solids();
        let thin = g.transient("thin solids", if has_thin { self.grid.slots() } else { 0 });
        let (sites, taken) = (self.grid.field(g, "sites"), none_taken(g, &self.grid));
        self.grid.for_each_slot(g, "flip/sample_movers", |pass| {
            surface
                .bind(pass)
                .read("solids", self.solids.fields.samples)
                .read("thin", self.solids.fields.thin)
                .read("subcells", self.solids.subcells)
                .accumulate("taken", taken)
                .write("merged", samples)
                .write("merged_thin", thin)
                .write("sites", sites)
        });
        self.grid.for_each_slot(g, "flip/open_between", |pass| {
            pass.read("merged", samples)
                .read("taken", taken)
                .read("unmoved", self.solids.fields.openings)
                .write("openings", openings)
        });
        Merged { fields: SolidFields { samples, thin, openings, flow }, sites, taken }
    }

    fn cut<'a>(
        &'a self,
        g: &mut Graph,
        surface: &'a Surface,
        merged: &Merged,
        level_set: LevelSet,
    ) -> Cuts<'a> {
        let (grid, list) = (&self.grid, self.grid.field(g, "cuts"));
        let [count, wall_count] = ["cut count", "wall count"].map(|it| zeros(g, it, 1));
        let cell_mass = self.cell_mass();
        grid.for_each_slot(g, "flip/find_cuts", |pass| {
            (self.bind_surface(surface.bind_with_impulses(pass), level_set))
                .read("clock", self.liquid.clock.state)
                .read("unmoved", self.solids.fields.openings)
                .read("taken", merged.taken)
                .read("filled", level_set.filled)
                .read("blend", level_set.blend)
                .write("cuts", list)
                .accumulate("cut_count", count)
                .accumulate("wall_count", wall_count)
                .constant("cell_mass", cell_mass)
        });
        surface.absorb(g);
        Cuts { list, count, wall_count, surface, grid, cell_mass }
    }

    fn slip_along(
        &self,
        g: &mut Graph,
        surface: &Surface,
        merged: &Merged,
        velocities: Buffer<Vec4>,
    ) {
        self.grid.for_each_slot(g, "flip/mover_flow", |pass| {
            surface
                .bind(pass)
                .read("sites", merged.sites)
                .read("solid_flow", self.solids.fields.flow)
                .write("merged", merged.fields.flow)
        });
        let kernel = kernel("flip/constrain").define("COLLIDERS", "1");
        self.constrain_by(g, &kernel, merged.fields, velocities);
    }

    /// As `momentum.comp` sums it.
    fn momentum(&self, g: &mut Graph, surface: &Surface, damping: f32) -> Buffer<Vec4> {
        let (liquid, accounts) = (&self.liquid, surface.accounts());
        let terms = kernel("flip/momentum").specialize("DENSITY", liquid.settings.density);
        let count = liquid.positions.len() + accounts.len();
        sum_terms(g, terms.specialize("DAMPING", damping), count, |pass| {
            pass.read("clock", liquid.clock.state)
                .read("positions", liquid.positions)
                .read("velocities", liquid.velocities)
                .read("count", liquid.count)
                .read("phases", liquid.phases)
                .read("accounts", accounts)
        })
    }

    /// The grid's faces do not weigh just what their particles do, so pressure alone would lose some.
    fn keep_momentum(&self, g: &mut Graph, before: Buffer<Vec4>, cuts: &Cuts) {
        let damping = self.liquid.settings.damping;
        let after = self.momentum(g, cuts.surface, damping);
        self.liquid.over_particles(
            g.pass(&kernel("flip/keep_momentum"))
                .read("clock", self.liquid.clock.state)
                .read("before", before)
                .read("after", after)
                .read("cut_count", cuts.count)
                .read("wall_count", cuts.wall_count)
                .update("velocities", self.liquid.velocities)
                .constant("damping", damping),
        );
    }
}

impl Cuts<'_> {
    /// Solves for the pressure that takes up the `inflow` and the solids' motion, and pushes those.
    pub fn solve(
        &self,
        g: &mut Graph,
        poisson: &GridPoisson,
        inflow: Buffer<f32>,
        stop: Stop,
    ) -> Solution<Vec4> {
        let flow = kernel("flip/flow_cuts");
        self.run(g, &flow, |pass| self.surface.bind(pass).update("flows", inflow));
        let solution = poisson.solve_with(g, inflow, stop, |g, x, product| {
            self.push(g, x);
            let changes = self.surface.respond(g);
            self.run(g, &flow.define("YIELDS", "1"), |pass| {
                self.surface.bind(pass).read("changes", changes).update("flows", product)
            });
        });
        self.push(g, solution.x.cast());
        self.surface.absorb(g);
        solution
    }

    fn push(&self, g: &mut Graph, potential: Buffer<f32>) {
        self.run(g, &kernel("flip/push_cuts"), |pass| {
            (self.surface.bind_with_impulses(pass))
                .read("potential", potential)
                .constant("cell_mass", self.cell_mass)
        });
    }

    fn run(&self, g: &mut Graph, kernel: &Kernel, bind: impl FnOnce(PassBuilder) -> PassBuilder) {
        bind(self.grid.pass(g, kernel))
            .read("cuts", self.list)
            .over_count(self.count, self.list.len());
    }
}
