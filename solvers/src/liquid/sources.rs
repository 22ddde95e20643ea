//! Where particles come from and go to, while a liquid runs.

use std::f32::consts::FRAC_PI_4;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use passflow_core::{Buffer, Param, Result, Store, element, require, require_finite};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Liquid, LiquidSettings, Region};
use crate::ops::{compact, copy, zeros};

/// An opening that pours liquid straight out of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Emitter {
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
    size: Vec2,
    is_round: bool,
    start: f32,
    stop: f32,
}

impl Emitter {
    /// A round opening about `position` (m), from which liquid leaves at `velocity` (m/s).
    pub fn round(position: Vec3, radius: f32, velocity: Vec3) -> Self {
        Self { is_round: true, ..Self::slot(position, Vec2::splat(2.0 * radius), velocity) }
    }

    /// A rectangular one. Its first side is level, and along x if it pours straight up or down.
    pub fn slot(position: Vec3, size: Vec2, velocity: Vec3) -> Self {
        Self { position, velocity, size, is_round: false, start: 0.0, stop: f32::MAX }
    }

    /// When it starts, in s.
    pub fn start(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// When it stops, in s. By default it never does.
    pub fn stop(self, stop: f32) -> Self {
        Self { stop: if stop == f32::INFINITY { f32::MAX } else { stop }, ..self }
    }

    pub(super) fn check(&self, index: usize, domain: Region) -> Result<()> {
        let Self { position, velocity, size, start, stop, .. } = *self;
        let check = || {
            require_finite("position", position)?;
            let (speed, name) = (velocity.length(), if self.is_round { "radius" } else { "size" });
            require(
                speed > 0.0 && speed.is_finite(),
                "velocity",
                "finite and not zero",
                velocity.to_array(),
            )?;
            require(
                size.is_finite() && size.min_element() > 0.0,
                name,
                "positive",
                size.min_element(),
            )?;
            require(0.0 <= start && start < stop, "start", "from 0 to before `stop`", start)
        };
        check().map_err(|error| error.at(format_args!("emitter {index}")).about("emitters"))?;
        domain.require_within("emitters", &format!("emitter {index}"), self.bounds())
    }

    pub(super) fn bounds(&self) -> Region {
        let [along, across] = self.sides().map(|side| side.abs() / 2.0);
        let half = match self.is_round {
            true => (along * along + across * across).powf(0.5),
            false => along + across,
        };
        Region::new(self.position - half, self.position + half)
    }

    pub(super) fn width(&self) -> f32 {
        self.size.min_element()
    }

    /// What it pours in up to this `time`, in m³.
    pub(super) fn volume(&self, time: f32) -> f64 {
        f64::from(self.area() * self.velocity.length())
            * f64::from(time.min(self.stop - self.start))
    }

    fn area(&self) -> f32 {
        self.size.element_product() * if self.is_round { FRAC_PI_4 } else { 1.0 }
    }

    fn sides(&self) -> [Vec3; 2] {
        let direction = self.velocity.normalize();
        let level = direction.cross(Vec3::Y).normalize_or(Vec3::X);
        [level * self.size.x, direction.cross(level) * self.size.y]
    }

    fn mouth(&self) -> Mouth {
        let [along, across] = self.sides().map(|side| side / 2.0);
        let axes = [along, across, self.velocity.normalize()].map(|it| it.extend(0.0));
        Mouth { position: self.position, is_round: self.is_round.into(), axes }
    }

    /// One layer of particles, with volumes that make the flow exact.
    fn layer(&self, spacing: f32) -> Vec<Vec4> {
        let counts = (self.size / spacing).round().max(Vec2::ONE).as_uvec2();
        let nodes = (0..counts.element_product()).map(|at| UVec2::new(at, at / counts.x) % counts);
        let shares: Vec<_> = (nodes.map(|node| (node.as_vec2() + 0.5) / counts.as_vec2() - 0.5))
            .filter(|share| !self.is_round || share.length() < 0.5)
            .collect();
        let ([along, across], volume) = (self.sides(), spacing * self.area() / shares.len() as f32);
        shares
            .iter()
            .map(|it| (self.position + it.x * along + it.y * across).extend(volume))
            .collect()
    }
}

/// As in `nozzle.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Nozzle {
    velocity: Vec3,
    start: f32,
    stop: f32,
    first_point: u32,
    points: u32,
    layers_poured: u32,
    batch: u32,
    first_layer: u32,
    padding: [u32; 2],
}
element!(Nozzle { velocity, start, stop, first_point, points, layers_poured, batch, first_layer });

/// As in `nozzle.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mouth {
    position: Vec3,
    is_round: u32,
    axes: [Vec4; 3],
}
element!(Mouth { position, is_round, axes });

/// As in `nozzle.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tally {
    pub emitted: u32,
    pub drained: u32,
    pub withheld: u32,
}
element!(Tally { emitted, drained, withheld });

#[derive(Clone)]
pub(super) struct Sources {
    pub nozzles: Buffer<Nozzle>,
    pub mouths: Buffer<Mouth>,
    pub tally: Buffer<Tally>,
    points: Buffer<Vec4>,
    drains: Buffer<[Vec4; 2]>,
    domain: Param<[Vec4; 2]>,
    /// The particles that the emitters will ever pour.
    pub total: f64,
}

impl Sources {
    pub fn new(store: &mut Store, settings: &LiquidSettings, spacing: f32) -> Self {
        let (mut nozzles, mut points, mut total) = (Vec::new(), Vec::new(), 0.0);
        for emitter @ &Emitter { velocity, start, stop, .. } in &settings.emitters {
            let (first_point, layer) = (points.len() as u32, emitter.layer(spacing));
            total += (emitter.volume(f32::MAX) / f64::from(layer[0].w)).ceil() + layer.len() as f64;
            nozzles.push(Nozzle {
                velocity,
                start,
                stop,
                first_point,
                points: layer.len() as u32,
                ..Nozzle::zeroed()
            });
            points.extend(layer);
        }
        let corners = |region: &Region| [region.min, region.max].map(|it| it.extend(0.0));
        Self {
            nozzles: store.upload("emitters", &nozzles),
            mouths: store.upload(
                "emitter mouths",
                &Vec::from_iter(settings.emitters.iter().map(Emitter::mouth)),
            ),
            tally: store.zeroed("tally", 1),
            points: store.upload("emitter points", &points),
            drains: store
                .upload("drains", &settings.drains.iter().map(corners).collect::<Vec<_>>()),
            domain: store.param("domain", corners(&settings.domain)),
            total,
        }
    }

    pub fn change_the_count(&self) -> bool {
        !self.nozzles.is_empty() || !self.drains.is_empty()
    }

    /// Closes the gaps that drained particles leave, and keeps the order. `carried` is what else a
    /// solver holds for each particle, which ends up zero after the last.
    pub fn drain(
        &self,
        g: &mut Graph,
        liquid: &Liquid,
        carried: impl IntoIterator<Item = Buffer<u32>>,
    ) {
        if self.drains.is_empty() {
            return;
        }
        let capacity = liquid.positions.len();
        let (stays, gone) = (zeros(g, "stays", capacity), zeros::<u32>(g, "gone", 1));
        g.pass(&kernel("liquid/mark_drained"))
            .read("clock", liquid.clock.state)
            .read("positions", liquid.positions)
            .read("velocities", liquid.velocities)
            .read("drains", self.drains)
            .write("stays", stays)
            .accumulate("gone", gone)
            .over_count(liquid.count, capacity);
        g.when("drain", gone.is_nonzero(), |g| {
            let kept = compact(g, stays);
            let own = [liquid.positions.cast(), liquid.velocities.cast(), liquid.ids];
            for from in own.into_iter().chain(carried) {
                let to = zeros::<u32>(g, "kept", from.len());
                g.pass(&kernel("liquid/select"))
                    .read("indices", kept.indices)
                    .read("from", from)
                    .write("to", to)
                    .constant("words", (from.len() / capacity) as u32)
                    .over_count(kept.count, capacity);
                copy(g, to, from);
            }
            g.pass(&kernel("liquid/close_drains"))
                .read("gone", gone)
                .update("tally", self.tally)
                .update("count", liquid.count)
                .over(1);
        });
    }

    /// Adds what has been poured in this substep, after the other particles.
    pub fn emit(&self, g: &mut Graph, liquid: &Liquid) {
        if self.nozzles.is_empty() {
            return;
        }
        let (capacity, born) = (liquid.positions.len(), g.transient("born", 1));
        g.pass(&kernel("liquid/open_nozzles"))
            .read("clock", liquid.clock.state)
            .update("nozzles", self.nozzles)
            .update("tally", self.tally)
            .update("count", liquid.count)
            .write("born", born)
            .constant("spacing", liquid.spacing)
            .constant("capacity", capacity as u32)
            .over(1);
        g.pass(&kernel("liquid/emit"))
            .param("domain", self.domain)
            .read("clock", liquid.clock.state)
            .read("nozzles", self.nozzles)
            .read("mouths", self.mouths)
            .read("points", self.points)
            .read("tally", self.tally)
            .read("count", liquid.count)
            .write("positions", liquid.positions)
            .write("velocities", liquid.velocities)
            .write("ids", liquid.ids)
            .constant("spacing", liquid.spacing)
            .constant("scatters", u32::from(liquid.is_on_grid))
            .over_count(born, capacity);
    }
}
