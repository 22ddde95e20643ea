//! `[liquid.NAME]`

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use passflow_core::schema::Settings;
use passflow_core::{Error, Result, choice, keys, require};
use passflow_solvers::liquid::{
    Emitter, Flip, FlipMethod, FlipSettings, LiquidSettings, Region, Sph, SphMethod, SphSettings,
};
use serde::{Deserialize, Serialize};

use super::FilterKeys;
use super::fill::{self, FillKeys};
use super::{Entry, Kind};
use crate::file::values::to_json;
use crate::world::WorldBuilder;

keys! {
    pub(crate) struct LiquidKeys as "a table, such as [liquid.NAME]" {
        /// How it steps: the first two on a grid, and the others by SPH.
        method: Method = Method::Flip => AnyVariant,
        /// A list of `{ min, max }`, or of shapes and meshes that are placed as any object is. Each may
        /// have a `velocity`.
        fill: Vec<FillKeys> = Vec::new(),
        /// A list of `{ position, velocity, radius, start, stop }`, with times in s.
        /// `size = [width, height]` in place of `radius` makes a slot.
        emitters: Vec<EmitterKeys> = Vec::new(),
        settings as ..: LiquidSettings = LiquidSettings::default(),
        pub filter as ..: FilterKeys = FilterKeys::default(),
        /// Whether its domain is also [a tank](coupling.md#tanks) for the solids that start in it.
        pub holds_solids: bool = true,
        /// Of the fills that give none, in m/s.
        velocity: Vec3 = Vec3::ZERO => Finite,
        /// Any object may have it, but it has no effect on a liquid.
        friction: f32 => NonNegative,
        /// Whether a mesh is written and drawn.
        pub surface: bool = false,
        /// A table of `NAME = [x, y, z]`: points at which the pressure is read.
        pressure_probes: IndexMap<String, Vec3> = IndexMap::new() => check_names,
        /// A table of `NAME = [x, z]`: upright lines along which the depth is read.
        height_probes: IndexMap<String, Vec2> = IndexMap::new() => check_names,
        /// For `flip` and `apic`. SPH takes `iterations` and `surface_tension` too, and its default spacing from `cell_size`.
        flip as ..: FlipSettings = FlipSettings::default(),
        /// For `wcsph` and `pcisph`.
        sph as ..: SphSettings = SphSettings::default(),
    }
}

choice! {
    enum Method {
        Flip = "flip",
        Apic = "apic",
        Wcsph = "wcsph",
        Pcisph = "pcisph",
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ position, velocity, radius }")]
struct EmitterKeys {
    position: Vec3,
    velocity: Vec3,
    radius: Option<f32>,
    size: Option<Vec2>,
    start: Option<f32>,
    stop: Option<f32>,
}

fn check_names<T>(probes: &IndexMap<String, T>, key: &'static str) -> Result<()> {
    let is_plain = |name: &str| !name.is_empty() && !name.contains('.');
    probes.keys().try_for_each(|it| require(is_plain(it), key, "named, and without a dot", it))
}

impl LiquidKeys {
    pub fn check_in(&self, entry: &Entry) -> Result<()> {
        fill::require_domain(self.domain(), entry)?;
        self.check().and(self.without_fills()?.check())
    }

    pub fn domain(&self) -> Region {
        self.settings.domain
    }

    fn without_fills(&self) -> Result<LiquidSettings> {
        let mut settings = (self.settings.clone())
            .emitters(self.emitters.iter().map(EmitterKeys::emitter).collect::<Result<_>>()?)
            .pressure_probes(self.pressure_probes.values().copied().collect())
            .height_probes(self.height_probes.values().copied().collect());
        let of_cells = self.flip.cell_size.map(|it| it / 2.0);
        settings.particle_spacing = settings.particle_spacing.or(of_cells);
        Ok(settings)
    }

    fn is_sph(&self) -> bool {
        matches!(self.method, Method::Wcsph | Method::Pcisph)
    }

    /// A note for each key that is set, and that the method has no use for.
    fn idle_keys(&self) -> Vec<String> {
        let (given, usual) = (to_json(self), to_json(&Self::default()));
        let (others, method) = if self.is_sph() {
            (self.flip.keys(), "SPH")
        } else {
            (self.sph.keys(), "FLIP or APIC")
        };
        let changed = others.iter().map(|it| it.names[0]).filter(|&key| given[key] != usual[key]);
        let idle = changed.filter_map(|key| match key {
            "cell_size" | "iterations" | "surface_tension" => None,
            "tolerance" => Some((key, "SPH; use `compression`")),
            _ => Some((key, method)),
        });
        let friction = (self.friction.is_some_and(|it| it > 0.0))
            .then_some(("friction", "a liquid; use `wall_drag` or `viscosity`"));
        idle.chain(friction).map(|(key, whom)| format!("`{key}` does nothing to {whom}")).collect()
    }
}

impl EmitterKeys {
    fn emitter(&self) -> Result<Emitter> {
        let emitter = match (self.radius, self.size) {
            (Some(radius), None) => Emitter::round(self.position, radius, self.velocity),
            (None, Some(size)) => Emitter::slot(self.position, size, self.velocity),
            _ => {
                return Err(
                    Error::input("give each either a `radius` or a `size`").about("emitters")
                );
            }
        };
        Ok(emitter.start(self.start.unwrap_or(0.0)).stop(self.stop.unwrap_or(f32::INFINITY)))
    }
}

impl Kind for LiquidKeys {
    const NAME: &str = "liquid";

    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        self.add_with(&self.load(entry, world)?, entry, world)
    }
}

impl LiquidKeys {
    /// Its settings, with its fills.
    pub fn load(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<LiquidSettings> {
        let fills = fill::load_all(&self.fill, self.velocity, entry, world)?;
        Ok(self.without_fills()?.solids(world.solids()?).fills(fills))
    }

    pub fn add_with(
        &self,
        settings: &LiquidSettings,
        entry: &Entry,
        world: &mut WorldBuilder,
    ) -> Result<()> {
        let name = entry.name;
        let flip = |world: &mut WorldBuilder, method| {
            let flip = self.flip.clone().method(method).follows(true);
            world.add(name, |store, it| Flip::new(store, settings, &flip, it)).map(drop)
        };
        let sph = |world: &mut WorldBuilder, method| {
            let sph = self.sph.clone().method(method).iterations(self.flip.iterations);
            let sph = sph.surface_tension(self.flip.surface_tension);
            world.add(name, |store, it| Sph::new(store, settings, &sph, it)).map(drop)
        };
        match self.method {
            Method::Flip => flip(world, FlipMethod::Flip),
            Method::Apic => flip(world, FlipMethod::Apic),
            Method::Wcsph => sph(world, SphMethod::Wcsph),
            Method::Pcisph => sph(world, SphMethod::Pcisph),
        }?;
        let alias =
            |what| move |(index, name)| (format!("{what}_{index}"), format!("{what}_{name}"));
        let of_pressures = self.pressure_probes.keys().enumerate().map(alias("pressure"));
        let of_heights = self.height_probes.keys().enumerate().map(alias("height"));
        world.solver_named(name)?.aliases = of_pressures.chain(of_heights).collect();
        self.idle_keys().iter().for_each(|it| world.note(name, it));
        if self.surface { world.add_surface(name) } else { Ok(()) }
    }
}
