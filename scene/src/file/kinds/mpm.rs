//! `[mpm.NAME]`

use std::path::Path;

use glam::Vec3;
use indexmap::IndexMap;
use passflow_core::schema::Settings;
use passflow_core::{Error, Result, keys};
use passflow_solvers::liquid::Region;
use passflow_solvers::material::MaterialModel;
use passflow_solvers::mpm::{self, MATERIALS, Mpm, MpmSettings};

use super::controls::ControlKeys;
use super::custom::Parameter;
use super::fill::{self, FillKeys};
use super::{Entry, FilterKeys, Kind, model};
use crate::world::WorldBuilder;

keys! {
    pub(crate) struct MpmKeys as "a table, such as [mpm.NAME]" {
        /// One of [the built-in models](mpm.md#materials), or a `.glsl` file with [your own](materials.md).
        material: String = MATERIALS[0].0.into() => Described("`sand`, `snow`, `elastic`, `paste`, or a file"),
        /// As for a liquid.
        fill: Vec<FillKeys> = Vec::new(),
        pub settings as ..: MpmSettings = MpmSettings::default(),
        /// Of sand, in degrees: the slope at which a slide comes to rest. By default 30.
        friction_angle: f32 => 0.0..=80.0,
        /// Of paste: the shear stress at which it flows, in Pa. By default 500.
        yield_stress: f32 => NonNegative,
        /// A table of values for the material's other parameters.
        parameters: IndexMap<String, Parameter> = IndexMap::new(),
        controls as ..: ControlKeys = ControlKeys::default(),
        pub filter as ..: FilterKeys = FilterKeys::default(),
        /// Whether its domain is also [a tank](coupling.md#tanks) for the solids that start in it.
        pub holds_solids: bool = true,
        /// Of the fills that give none, in m/s.
        velocity: Vec3 = Vec3::ZERO => Finite,
    }
}

impl MpmKeys {
    pub fn check_in(&self, entry: &Entry) -> Result<()> {
        fill::require_domain(self.settings.domain, entry).and(self.check())
    }

    pub fn domain(&self) -> Region {
        self.settings.domain
    }

    fn model(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<MaterialModel> {
        let path = Path::new(&self.material);
        let mut model = if path.extension().is_some() {
            model::from_file(path, entry)
        } else {
            mpm::material(&self.material)
        }?;
        for (key, value) in
            [("friction_angle", self.friction_angle), ("yield_stress", self.yield_stress)]
        {
            match value {
                Some(_) if self.parameters.contains_key(key) => {
                    return Err(
                        Error::input(format!("`{key}` is among the `parameters` too")).about(key)
                    );
                }
                Some(value) if model.has_parameter(key) => {
                    model = model.parameter(key, &[value])?
                }
                Some(_) => {
                    world.note(entry.name, &format!("`{key}` does nothing to {}", self.material))
                }
                None => {}
            }
        }
        model::with_parameters(model, &self.parameters)
    }
}

impl Kind for MpmKeys {
    const NAME: &str = "mpm";

    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let settings = (self.settings.clone().model(self.model(entry, world)?))
            .fills(fill::load_all(&self.fill, self.velocity, entry, world)?)
            .solids(world.solids()?);
        world.add(entry.name, |store, it| Mpm::new(store, &settings, it))?;
        self.controls.add_to(entry.name, world)
    }
}
