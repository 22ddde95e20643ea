//! The choices for a body of material points.

use passflow::coupling::Outlines;
use passflow::liquid::{Fill, LiquidSettings, Region, Sampling};
use passflow::material::MaterialModel;
use passflow::{Collider, Error, Result, settings};

/// The built-in material models, by name. The first is the default.
pub const MATERIALS: [(&str, &str); 4] = [
    ("sand", include_str!("materials/sand.glsl")),
    ("snow", include_str!("materials/snow.glsl")),
    ("elastic", include_str!("materials/elastic.glsl")),
    ("paste", include_str!("materials/paste.glsl")),
];

/// One of the [`MATERIALS`].
///
/// # Errors
/// If none has that `name`.
pub fn material(name: &str) -> Result<MaterialModel> {
    let Some((name, text)) = MATERIALS.iter().find(|it| it.0.eq_ignore_ascii_case(name.trim()))
    else {
        let help = "choose from `sand`, `snow`, `elastic` and `paste`, or give a `.glsl` file";
        return Err(Error::input(format!("there is no material `{name}`"))
            .help(help)
            .about("material"));
    };
    MaterialModel::glsl(&format!("{name}.glsl"), text)
}

settings! {
    /// Where an [`Mpm`](super::Mpm) is, and what it is made of.
    pub struct MpmSettings {
        /// The box that holds it, from `min` to `max`. Its walls are closed, and have a friction of 0.5.
        domain: Region = Region::default(),
        /// What is full at the start.
        fills as (): Vec<Fill> = Vec::new(),
        /// The bodies that it is coupled to, which the fills leave room for.
        solids as (): Outlines = Outlines::default(),
        /// How the particles of fills are laid out.
        sampling: Sampling = Sampling::Lattice => AnyVariant,
        /// The distance between particles, in m, which is half a cell. By default there are about 40,000 of them.
        particle_spacing: f32 => Positive,
        /// Its law. By default it is sand.
        model as (): MaterialModel,
        /// In kg/m³. By default it is [the material's](mpm.md#materials), as are the next two.
        density: f32 => Positive,
        /// Young's modulus, in Pa. The substeps grow with its root.
        young_modulus: f32 => (Positive, ..=1e13),
        /// Poisson's ratio.
        poisson_ratio: f32 => 0.0..=0.499,
        /// The Coulomb coefficient against what it touches. A pair uses the geometric mean.
        friction: f32 = Collider::DEFAULT_FRICTION => NonNegative,
        /// Drag on velocity, in 1/s.
        damping: f32 = 0.0 => NonNegative,
        /// The fewest substeps in a frame. It takes as many as stability needs.
        substeps: usize = 1 => 1..=100_000,
    }
}

/// What it is made of, with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matter {
    pub density: f32,
    /// Lamé's parameters, in Pa.
    pub mu: f32,
    pub lambda: f32,
}

impl MpmSettings {
    /// The same, with a value for each setting that its `model` gives a default for.
    ///
    /// # Errors
    /// If such a default is out of range.
    pub fn resolved(&self) -> Result<Self> {
        let model = self.model.clone().map_or_else(|| material(MATERIALS[0].0), Ok)?;
        let or_default =
            |given: Option<f32>, name, usual| given.or(model.default_of(name)).or(Some(usual));
        let resolved = Self {
            density: or_default(self.density, "density", 1000.0),
            young_modulus: or_default(self.young_modulus, "young_modulus", 1e5),
            poisson_ratio: or_default(self.poisson_ratio, "poisson_ratio", 0.3),
            model: Some(model),
            ..self.clone()
        };
        resolved.check().map(|()| resolved)
    }

    pub(super) fn matter(&self) -> Matter {
        let [density, young, poisson] =
            [self.density, self.young_modulus, self.poisson_ratio].map(Option::unwrap_or_default);
        let mu = young / (2.0 * (1.0 + poisson));
        Matter { density, mu, lambda: 2.0 * mu * poisson / (1.0 - 2.0 * poisson) }
    }

    /// Its fills are laid out as a liquid's are.
    pub(super) fn layout(&self) -> LiquidSettings {
        let mut layout = LiquidSettings::default().domain(self.domain).sampling(self.sampling);
        layout.particle_spacing = self.particle_spacing;
        layout.fills(self.fills.clone()).solids(self.solids.clone())
    }
}

impl Matter {
    /// That of a pressure wave, in Pa.
    pub fn modulus(self) -> f32 {
        self.lambda + 2.0 * self.mu
    }

    /// In m/s.
    pub fn wave_speed(self) -> f32 {
        (self.modulus() / self.density).sqrt()
    }
}
