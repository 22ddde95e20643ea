//! Particles, as the solids that they are coupled to see them.

use glam::{Vec2, Vec3, Vec4};
use passflow_core::{Buffer, Result, require, require_non_negative, require_positive};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Surface;
use crate::Collider;
use crate::environment::Region;
use crate::ops::{expect_len, over_first, zeros};
use crate::settings::MAX_SUBSTEPS;

const ALL_SPACE: Region = Region { min: Vec3::splat(-1e30), max: Vec3::splat(1e30) };

/// Equal balls that a solver of your own moves. Only the `xyz` of their buffers is used or changed.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Particles {
    pub(crate) positions: Buffer<Vec4>,
    pub(crate) velocities: Buffer<Vec4>,
    pub(crate) radius: f32,
    pub(crate) mass: f32,
    pub(crate) friction: f32,
    pub(crate) substeps: usize,
    pub(crate) count: Option<Buffer<u32>>,
    pub(crate) bounds: Region,
    pub(crate) liquid: Option<Wetness>,
    /// Whether each has its volume in its position's `w`.
    pub(crate) has_volumes: bool,
    /// As in `phases.glsl`.
    pub(crate) phases: Option<Buffer<Vec2>>,
    pub(crate) layer: u32,
    /// Two sets that pass through themselves may pass through each other too.
    pub(crate) meet_each_other: bool,
}

/// What a liquid's particles have besides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wetness {
    pub spacing: f32,
    pub drag: f32,
    /// In m²/s.
    pub viscosity: f32,
    /// Under this a solid is thin, in m.
    pub least_thickness: f32,
    /// Whether its pressure is solved together with the solids' motion.
    pub is_monolithic: bool,
}

impl Particles {
    /// With these `positions` (m) and `velocities` (m/s), and each of this `radius` (m) and `mass` (kg).
    pub fn new(positions: Buffer<Vec4>, velocities: Buffer<Vec4>, radius: f32, mass: f32) -> Self {
        let (friction, bounds) = (Collider::DEFAULT_FRICTION, ALL_SPACE);
        Self {
            positions,
            velocities,
            radius,
            mass,
            friction,
            substeps: 1,
            count: None,
            bounds,
            liquid: None,
            has_volumes: false,
            phases: None,
            layer: 0,
            meet_each_other: true,
        }
    }

    /// Their Coulomb coefficient. A contact uses the geometric mean of its two sides'.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The fewest substeps that they take in a frame. They take one in each exchange at least.
    pub fn substeps(self, substeps: usize) -> Self {
        Self { substeps, ..self }
    }

    /// One element: how many of the first elements are particles. By default all are.
    pub fn count(self, count: Buffer<u32>) -> Self {
        Self { count: Some(count), ..self }
    }

    /// A box that their solver keeps them in. They need one to share a world with other particles.
    pub fn bounds(self, bounds: Region) -> Self {
        Self { bounds, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let (wanted, found) = (self.positions.len(), self.velocities.len());
        require(
            found == wanted,
            "velocities",
            &format!("{wanted} long, as the positions are"),
            found,
        )?;
        require_positive("radius", self.radius)?;
        require_positive("mass", self.mass)?;
        require_non_negative("friction", self.friction)?;
        let substeps = self.substeps;
        require((1..=MAX_SUBSTEPS).contains(&substeps), "substeps", "from 1 to 100,000", substeps)?;
        self.bounds.check("bounds")
    }

    pub(super) fn is_monolithic(&self) -> bool {
        self.liquid.is_some_and(|it| it.is_monolithic)
    }

    pub(super) fn spacing(&self) -> f32 {
        self.liquid.map_or(2.0 * self.radius, |it| it.spacing)
    }

    /// A pass of the built-in kernel at `path`, which includes `particles.glsl`.
    pub(super) fn pass<'g>(&self, g: &'g mut Graph, path: &'static str) -> PassBuilder<'g> {
        let phases = self.phases.unwrap_or_else(|| zeros(g, "no phases", 0));
        g.pass(&kernel(path).specialize("HAS_VOLUMES", self.has_volumes)).read("phases", phases)
    }

    pub(super) fn over(&self, pass: PassBuilder) {
        over_first(pass, self.count, self.positions.len());
    }
}

/// Ends a substep in which the `particles` have come straight from where they were `before`: stops
/// them at the `surface`, however fast either is, and gives that the momentum which they lose.
///
/// It moves them, so particles that carry a strain need a [`Continuum`](super::Continuum) instead.
pub fn collide(g: &mut Graph, particles: &Particles, before: Buffer<Vec4>, surface: &Surface) {
    expect_len(g, "collide", "before", before.len(), particles.positions.len());
    let (drag, viscosity) = particles.liquid.map_or((0.0, 0.0), |it| (it.drag, it.viscosity));
    particles.over(
        (surface.bind_with_impulses(particles.pass(g, "coupling/collide")))
            .read("step", surface.time_step())
            .read("before", before)
            .update("positions", particles.positions)
            .update("velocities", particles.velocities)
            .constant("radius", particles.radius)
            .constant("mass", particles.mass)
            .constant("friction", particles.friction)
            .constant("drag", drag)
            .constant("viscosity", viscosity),
    );
}
