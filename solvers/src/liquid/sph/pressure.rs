//! The pressure: by the Tait equation, by iterations, or to ease the particles before they start.

use glam::Vec4;
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, Loop, PassBuilder};
use passflow_shaders::kernel;

use super::walls::Walls;
use super::{Neighbourhood, Sph, SphLoops, SphMethod, Sums};
use crate::coupling::Surface;
use crate::ops::{max_abs, sum, zero, zeros};

/// Relaxing ends when no density is further off than this, or after this many rounds.
const RELAXED: f32 = 2e-3;
const MOST_RELAXATIONS: usize = 100;

impl Sph {
    /// The accelerations of the `sums` with the pressure's added, and then a thick liquid's viscosity, in a new transient. It also keeps
    /// each particle's compression and pressure.
    pub fn add_pressure(
        &self,
        g: &mut Graph,
        around: &Neighbourhood,
        sums: Sums,
    ) -> (Buffer<Vec4>, SphLoops) {
        self.add_pressure_among(g, around, sums, None)
    }

    pub(super) fn add_pressure_among(
        &self,
        g: &mut Graph,
        around: &Neighbourhood,
        sums: Sums,
        walls: Option<&Walls>,
    ) -> (Buffer<Vec4>, SphLoops) {
        let (after, loops) = g.scope("pressure", |g| {
            let loads = g.transient("loads", around.samples.len());
            let after = g.transient("pushed", sums.accelerations.len());
            let pressure = match self.settings.method {
                SphMethod::Pcisph => Some(self.iterate(g, around, sums, walls, loads, after)),
                SphMethod::Wcsph => {
                    around.over_places(
                        (self.load_pass(g, "sph/tait", sums))
                            .read("clock", self.liquid.clock.state)
                            .read("compressions", self.compressions)
                            .write("loads", loads),
                    );
                    let before = Walls::push(g, walls, around, loads, sums.accelerations);
                    around.over_particles(self.push(
                        g.pass(&kernel("sph/push")),
                        loads,
                        before,
                        after,
                    ));
                    None
                }
            };
            around.over_places(
                g.pass(&kernel("sph/record"))
                    .read("sums", sums.densities)
                    .read("loads", loads)
                    .write("compressions", self.compressions)
                    .write("pressures", self.pressures)
                    .constant("rest_density", self.liquid.settings.density),
            );
            self.neighbours.load_colliders(g, &self.liquid, around, loads);
            (after, SphLoops { pressure })
        });
        if self.limits.diffuses_implicitly {
            self.diffuse(g, around, after);
        }
        (after, loops)
    }

    fn iterate(
        &self,
        g: &mut Graph,
        around: &Neighbourhood,
        sums: Sums,
        walls: Option<&Walls>,
        loads: Buffer<f32>,
        after: Buffer<Vec4>,
    ) -> Loop {
        let (clock, places) = (self.liquid.clock.state, loads.len());
        let (tolerance, most) = (self.settings.allowed_compression(), self.settings.iterations);
        let (plain, errors) =
            (zeros::<f32>(g, "plain loads", places), zeros::<f32>(g, "errors", places));
        let predicted = g.transient("predicted", places);
        zero(g, loads);
        around.over_places(
            g.pass(&kernel("sph/predict"))
                .read("clock", clock)
                .read("motions", around.motions)
                .read("accelerations", sums.accelerations)
                .write("predicted", predicted),
        );
        let trial = walls.map(|it| it.on_trial(g));
        let iterations = g.repeat_until("iterate", most, |g| {
            let air = trial.as_ref().map_or(around.air, |it| it.foresee(g, around, predicted));
            around.at(predicted).over_particles(
                (self.load_pass(g, "sph/correct", sums))
                    .read("clock", clock)
                    .read("progress", self.progress)
                    .read("air", air)
                    .update("loads", loads)
                    .update("plain", plain)
                    .update("errors", errors),
            );
            let before = Walls::push(g, trial.as_ref(), around, loads, sums.accelerations);
            let pass = g.pass(&kernel("sph/push").define("PREDICTS", "1"));
            around.over_particles(
                self.push(pass, loads, before, after)
                    .read("clock", clock)
                    .read("motions", around.motions)
                    .update("predicted", predicted),
            );
            let (total, residual) = (sum(g, errors), g.transient::<f32>("residual", 1));
            g.pass(&kernel("sph/judge"))
                .read("total", total)
                .read("count", self.liquid.count)
                .update("progress", self.progress)
                .write("residual", residual)
                .constant("tolerance", tolerance)
                .constant("most", most.min(u32::MAX as usize) as u32)
                .over(1);
            residual.below(tolerance)
        });
        Walls::push(g, walls, around, loads, sums.accelerations);
        iterations
    }

    /// Before the first frame, shifts the particles until they no longer crowd each other or a solid.
    pub(super) fn relax(&self, g: &mut Graph, surface: Option<&Surface>) {
        // Only air ghosts can tell a sparse place from the surface.
        let draws_together = self.settings.air_ghosts && self.settings.negative_pressure;
        g.when("start", self.is_fresh.is_nonzero(), |g| {
            g.repeat_until("relax", MOST_RELAXATIONS, |g| {
                let around = self.neighbours.find(g, &self.liquid, self.compressions);
                let surface = surface.map(|it| it.on_trial(g));
                let walls = surface.map(|it| Walls::new(g, &self.liquid, it, &around));
                let around = walls.as_ref().map_or(around, |it| it.around(around));
                let (sums, places) = (self.gather(g, &around), around.samples.len());
                let (loads, errors) =
                    (g.transient("loads", places), zeros::<f32>(g, "errors", places));
                around.over_places(
                    g.pass(&signed("sph/relax", draws_together))
                        .read("speed_scales", self.speed_scales)
                        .read("sums", sums.densities)
                        .write("loads", loads)
                        .update("errors", errors),
                );
                let capacity = self.liquid.positions.len();
                let (none, shifts) =
                    (zeros(g, "no shifts", capacity), g.transient("shifts", capacity));
                let before = Walls::push(g, walls.as_ref(), &around, loads, none);
                around.over_particles(self.push(
                    g.pass(&kernel("sph/push")),
                    loads,
                    before,
                    shifts,
                ));
                self.liquid.over_particles(self.moving_pass(g, "sph/nudge").read("shifts", shifts));
                max_abs(g, errors).below(RELAXED)
            });
            zero(g, self.is_fresh);
        });
    }

    fn push<'g>(
        &self,
        pass: PassBuilder<'g>,
        loads: Buffer<f32>,
        before: Buffer<Vec4>,
        after: Buffer<Vec4>,
    ) -> PassBuilder<'g> {
        pass.read("phases", self.liquid.phases)
            .read("loads", loads)
            .read("before", before)
            .write("after", after)
    }

    /// A pass of a kernel that includes `loads.glsl`.
    fn load_pass<'g>(&self, g: &'g mut Graph, path: &'static str, sums: Sums) -> PassBuilder<'g> {
        let kernel = signed(path, self.settings.negative_pressure);
        g.pass(&kernel).read("speed_scales", self.speed_scales).read("sums", sums.densities)
    }
}

/// The built-in kernel at `path`, told whether the pressure `may_be_negative`.
pub(super) fn signed(path: &'static str, may_be_negative: bool) -> Kernel {
    kernel(path).define("CAN_PULL", if may_be_negative { "true" } else { "false" })
}
