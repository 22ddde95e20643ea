//! What is measured of any liquid's particles.

use glam::{UVec2, Vec2, Vec3Swizzles, Vec4};
use passflow_core::{Buffer, Result, Store};
use passflow_graph::{Frame, Graph, PassBuilder, Readback};
use passflow_shaders::kernel;

use super::sources::Tally;
use super::{Liquid, LiquidSettings};
use crate::ops::{sum_terms, zeros};

/// The radius of a height probe, in spacings. A whole number weighs a lattice evenly.
const PROBE_RADIUS: f32 = 2.0;
/// The greatest depth that a probe can read, in heights of the domain, of which so many spacings count.
const DEPTH_RANGE: f32 = 64.0;
const MOST_DEEP: f32 = 2000.0;
/// As in `fixed_point.glsl`.
const FIXED_POINT_STEPS: f32 = (1 << 30) as f32;

/// The state of a [`Liquid`] after a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LiquidMeasures {
    /// In J.
    pub kinetic_energy: f32,
    /// In J, from the origin.
    pub potential_energy: f32,
    /// The volume that its particles have at rest, in m³.
    pub rest_volume: f32,
    /// The speed of the fastest particle, in m/s.
    pub top_speed: f32,
    /// How many particles there are.
    pub particles: u32,
    /// How many the emitters have added since the start.
    pub emitted: u32,
    /// How many the drains have removed.
    pub drained: u32,
    /// How many the emitters have not added, since there was no room.
    pub withheld: u32,
    /// The substeps of the last frame.
    pub substeps: u32,
    /// How many that frame needed, if that is more than it could take, and else zero.
    pub needed_substeps: u32,
}

/// Reads [`LiquidMeasures`] from a frame.
#[derive(Clone, Copy, Debug)]
pub struct LiquidReadback {
    sums: Readback<Vec4>,
    top_speed: Readback<f32>,
    count: Readback<u32>,
    tally: Readback<Tally>,
    substeps: Readback<UVec2>,
    depths: Readback<i32>,
    density: f32,
    depth_range: f32,
}

impl LiquidReadback {
    /// The measures in `frame`.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<LiquidMeasures> {
        let (sums, substeps) = (frame.get(self.sums)?[0], frame.get(self.substeps)?[0]);
        let Tally { emitted, drained, withheld } = frame.get(self.tally)?[0];
        Ok(LiquidMeasures {
            kinetic_energy: self.density * sums.y,
            potential_energy: self.density * sums.z,
            rest_volume: sums.x,
            top_speed: frame.get(self.top_speed)?[0],
            particles: frame.get(self.count)?[0],
            emitted,
            drained,
            withheld,
            substeps: substeps.x,
            needed_substeps: substeps.y,
        })
    }

    /// The depth of liquid at each height probe, in m: all that is wet along its line.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn heights<'f>(&self, frame: &Frame<'f>) -> Result<impl Iterator<Item = f32> + use<'f>> {
        let unit = self.depth_range / FIXED_POINT_STEPS;
        Ok(frame.get(self.depths)?.iter().map(move |&depth| depth as f32 * unit))
    }
}

/// The probes, on the device.
#[derive(Clone)]
pub(super) struct Probes {
    points: Buffer<Vec4>,
    /// The pressure at each of those.
    pub readings: Buffer<f32>,
    /// As in `probe_heights.comp`.
    lines: Buffer<Vec4>,
}

impl Probes {
    pub fn new(store: &mut Store, settings: &LiquidSettings, spacing: f32) -> Self {
        let (domain, radius) = (settings.domain, PROBE_RADIUS * spacing);
        let line = |&at: &Vec2| {
            let cut_off = |gap: Vec2| (1.0 - gap / radius).max(Vec2::ZERO).powf(2.0) / 2.0;
            let widths =
                radius * (1.0 - cut_off(at - domain.min.xz()) - cut_off(domain.max.xz() - at));
            at.extend(radius).extend(widths.element_product().recip())
        };
        let points: Vec<_> = settings.pressure_probes.iter().map(|at| at.extend(0.0)).collect();
        let lines: Vec<_> = settings.height_probes.iter().map(line).collect();
        Self {
            points: store.upload("pressure probes", &points),
            readings: store.zeroed("pressure readings", points.len()),
            lines: store.upload("height probes", &lines),
        }
    }

    /// Reads the pressures with the solver's `probe` pass.
    pub fn read(&self, g: &mut Graph, probe: impl FnOnce(&mut Graph) -> PassBuilder) {
        let Self { points, readings, .. } = *self;
        if !points.is_empty() {
            probe(g).read("probes", points).write("readings", readings).over(points.len());
        }
    }
}

impl Liquid {
    /// Appends the passes that measure the particles.
    pub fn measure(&self, g: &mut Graph) -> LiquidReadback {
        let sums = sum_terms(g, kernel("liquid/measure"), self.positions.len(), |pass| {
            pass.param("timing", self.clock.timing)
                .read("positions", self.positions)
                .read("velocities", self.velocities)
                .read("count", self.count)
        });
        let (depths, top_speed) = (zeros(g, "depths", self.probes.lines.len()), self.top_speed(g));
        let depth_range = DEPTH_RANGE * self.domain().sides().y.min(MOST_DEEP * self.spacing);
        if !depths.is_empty() {
            self.over_particles(
                g.pass(&kernel("liquid/probe_heights"))
                    .read("positions", self.positions)
                    .read("probes", self.probes.lines)
                    .accumulate("depths", depths)
                    .constant("range", depth_range),
            );
        }
        LiquidReadback {
            sums: g.readback(sums),
            top_speed: g.readback(top_speed),
            count: g.readback(self.count),
            tally: g.readback(self.sources.tally),
            substeps: g.readback(self.substeps),
            depths: g.readback(depths),
            density: self.settings.density,
            depth_range,
        }
    }
}
