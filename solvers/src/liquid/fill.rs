//! The liquid that is there at the start.

use std::sync::Arc;

use glam::{UVec3, Vec3, Vec4};
use passflow_core::mesh::{Solid, TriangleMesh};
use passflow_core::{Error, Result, choice, require_finite};

use super::Region;
use super::disks::{TILE, TILE_SIDE};

choice! {
    /// How the particles of a [`Fill`] are laid out.
    #[derive(Default)]
    pub enum Sampling {
        /// In rows, which start at rest and flat.
        #[default]
        Lattice = "lattice",
        /// At random but evenly, as Poisson disks, which leave no pattern in the flow.
        Poisson = "poisson",
    }
}

/// A space that starts full of liquid, but for what colliders and earlier fills take of it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Fill {
    pub(super) bounds: Region,
    mesh: Option<Arc<TriangleMesh>>,
    pub(super) velocity: Vec3,
}

impl Fill {
    /// A box. Its particles are spaced to fit it, so their volume is exactly its own.
    pub fn new(region: Region) -> Self {
        Self { bounds: region, mesh: None, velocity: Vec3::ZERO }
    }

    /// The inside of a surface, in world space. Small holes in it are covered.
    pub fn from_mesh(mesh: TriangleMesh) -> Self {
        let (min, max) = mesh.bounds();
        Self { mesh: Some(Arc::new(mesh)), ..Self::new(Region { min, max }) }
    }

    /// Its velocity at the start, in m/s.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    pub(super) fn check(&self, index: usize, domain: Region) -> Result<()> {
        self.bounds.check("fill")?;
        require_finite("velocity", self.velocity)?;
        domain.require_within("fill", &format!("fill {index}"), self.bounds)
    }

    /// The particles along each axis of its box.
    pub(super) fn counts(&self, spacing: f32) -> Vec3 {
        (self.bounds.sides() / spacing).round().max(Vec3::ONE)
    }

    /// Points in that box, each with its volume.
    fn points(&self, spacing: f32, sampling: Sampling) -> Vec<Vec4> {
        let (counts, Region { min, .. }) = (self.counts(spacing), self.bounds);
        let (side, pattern) = match sampling {
            Sampling::Lattice => (1.0, &[Vec3::splat(0.5)][..]),
            Sampling::Poisson => (TILE_SIDE as f32, &TILE[..]),
        };
        let tiles = (counts / side).ceil().as_uvec3();
        let corners = (0..tiles.element_product())
            .map(|at| (UVec3::new(at, at / tiles.x, at / (tiles.x * tiles.y)) % tiles).as_vec3());
        let places = corners.flat_map(|corner| pattern.iter().map(move |at| (corner + at) * side));
        let places: Vec<_> = places.filter(|place| place.cmplt(counts).all()).collect();
        let (stride, volume) =
            (self.bounds.sides() / counts, self.bounds.volume() / places.len() as f64);
        places.iter().map(|place| (min + place * stride).extend(volume as f32)).collect()
    }
}

/// The positions, with volumes in `w`, and the velocities of the particles in all the `fills`. Those
/// leave room for any smaller one of the `others`.
pub(super) fn seed(
    [fills, others]: [&[Fill]; 2],
    spacing: f32,
    sampling: Sampling,
    is_blocked: impl Fn(Vec3) -> bool,
) -> Result<(Vec<Vec4>, Vec<Vec4>)> {
    let all = Vec::from_iter(fills.iter().chain(others));
    let solids = all.iter().map(|fill| fill.mesh.as_deref().map(Solid::new).transpose());
    let solids: Vec<_> = solids.collect::<Result<_>>().map_err(|error| error.about("fill"))?;
    let holds = |index: usize, point: Vec3| {
        all[index].bounds.holds(point) && solids[index].as_ref().is_none_or(|it| it.holds(point))
    };
    let (mut positions, mut velocities) = (Vec::new(), Vec::new());
    for (index, fill) in fills.iter().enumerate() {
        let smaller =
            (fills.len()..all.len()).filter(|&it| all[it].bounds.volume() < fill.bounds.volume());
        let before = Vec::from_iter((0..index).chain(smaller));
        let mut open = (fill.points(spacing, sampling).into_iter())
            .filter(|at| holds(index, at.truncate()) && !is_blocked(at.truncate()))
            .peekable();
        if open.peek().is_none() {
            let message = format!("fill {index} holds no particle at a spacing of {spacing} m");
            let help = "move it out of the colliders and the bodies, or lower `particle_spacing`";
            return Err(Error::input(message).help(help).about("fill"));
        }
        positions
            .extend(open.filter(|at| !before.iter().any(|&other| holds(other, at.truncate()))));
        velocities.resize(positions.len(), fill.velocity.extend(0.0));
    }
    Ok((positions, velocities))
}
