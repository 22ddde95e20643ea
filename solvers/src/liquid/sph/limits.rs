//! How long a substep may be.

use passflow_core::{Error, Result};
use passflow_graph::PassBuilder;

use super::{SphMethod, SphSettings};
use crate::Environment;
use crate::liquid::LiquidSettings;
use crate::liquid::settings::USUAL_MAX_SUBSTEPS;
use crate::settings::MAX_SUBSTEPS;

/// The pressure that cohesion makes within the liquid, in surface tensions over the spacing.
const COHESIVE_PRESSURE: f32 = 2.5;
/// By default a frame may take this many times the substeps that it needs at the start.
const HEADROOM: f32 = 10.0;
/// Viscosity is explicit while it adds less than this share to the substeps.
const MOST_EXPLICIT: f32 = 0.5;
/// Past that, so many in a frame follow any decay that the frames can show.
const IMPLICIT_SUBSTEPS: f32 = 10.0;

pub(super) struct Limits {
    spacing: f32,
    /// In m/s.
    reference_speed: f32,
    /// The speed of sound over that, or zero if sound sets no limit.
    sound_ratio: f32,
    /// The flow counts as no slower than this share of it.
    least_flow: f32,
    /// The spacings that a signal may cross in a substep.
    courant: f32,
    /// The substeps in a second that viscosity adds.
    viscous_rate: f32,
    pub diffuses_implicitly: bool,
}

impl Limits {
    pub fn new(
        liquid: &LiquidSettings,
        settings: &SphSettings,
        spacing: f32,
        environment: &Environment,
    ) -> Self {
        let capillary = COHESIVE_PRESSURE * settings.surface_tension / (liquid.density * spacing);
        // With no weight and no speed, it is as stiff as a film on Earth.
        let least = (Environment::EARTH_GRAVITY.length() * spacing).max(2.0 * capillary).sqrt();
        let expected = liquid.falling_speed(environment.gravity).max(least);
        let (sound_ratio, least_flow, courant) = match settings.method {
            SphMethod::Wcsph => (settings.allowed_compression().sqrt().recip(), 0.0, 0.7),
            SphMethod::Pcisph => (0.0, 0.7, 0.4),
        };
        let reference_speed = settings.reference_speed.unwrap_or(expected);
        let viscous_rate = 5.0 * liquid.kinematic_viscosity() / (spacing * spacing);
        let usual_rate = (sound_ratio + least_flow) * reference_speed / (courant * spacing);
        let diffuses_implicitly = viscous_rate > MOST_EXPLICIT * usual_rate;
        let accurate_rate = viscous_rate.min(IMPLICIT_SUBSTEPS / environment.frame_time);
        Self {
            spacing,
            reference_speed,
            sound_ratio,
            least_flow,
            courant,
            viscous_rate: if diffuses_implicitly {
                (accurate_rate - usual_rate).max(0.0)
            } else {
                viscous_rate
            },
            diffuses_implicitly,
        }
    }

    /// The most substeps in a frame.
    pub fn most_substeps(&self, liquid: &LiquidSettings, frame_time: f32) -> Result<usize> {
        let signal = (self.sound_ratio + self.least_flow) * self.reference_speed;
        let needed =
            (frame_time * (signal / (self.courant * self.spacing) + self.viscous_rate)).ceil();
        let usual = ((HEADROOM * needed) as usize).clamp(USUAL_MAX_SUBSTEPS, MAX_SUBSTEPS);
        let most = liquid.max_substeps.unwrap_or(usual).max(liquid.substeps.unwrap_or(1));
        if needed <= most as f32 {
            return Ok(most);
        }
        let message =
            format!("SPH needs {needed} substeps in a frame to be stable, and may take {most}");
        let help = "raise `max_substeps`, the frame rate or `particle_spacing`, or use `flip`";
        Err(Error::input(message).help(help).about("max_substeps"))
    }

    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.constant("spacing", self.spacing)
            .constant("reference_speed", self.reference_speed)
            .constant("sound_ratio", self.sound_ratio)
            .constant("least_flow", self.least_flow)
            .constant("courant", self.courant)
            .constant("viscous_rate", self.viscous_rate)
    }
}
