//! A shell body's particles at rest.

use glam::{Mat3, Vec3};
use passflow_core::mesh::{Solid, TriangleMesh, pieces};
use passflow_core::{Error, ErrorKind, Lists, Result};

use super::depths::Beneath;
use super::{ShellBodySettings, depths, links};

/// The default gap between layers, as a share of the body's volume over its area.
const USUAL_SPACING: f32 = 0.4;

/// A vertex's mass follows the thickness under it, between these multiples of volume over area.
const LIGHTEST: f32 = 0.1;
const HEAVIEST: f32 = 4.0;

/// A particle walks its list three times, in loops that older lavapipe drivers would cut short.
const MAX_LINKS: usize = 10_000;

/// The layers of a [`ShellBody`](super::ShellBody) at rest.
///
/// Particle `layer * n + vertex` is a copy of that vertex of the surface, which has `n`. Layer 0 is
/// the surface itself.
#[derive(Clone, Debug)]
pub struct Layers {
    surface: TriangleMesh,
    points: Vec<Vec3>,
    pub(super) masses: Vec<f32>,
    pub(super) links: Lists<u32>,
    /// The mean length of an edge, in m.
    pub(super) edge_length: f32,
}

impl Layers {
    pub(super) fn new(solid: &Solid, settings: &ShellBodySettings) -> Result<Self> {
        let (surface, count) = (solid.surface.clone(), settings.shells);
        let links = links::within_layer(&surface);
        if let Some(vertex) = links.iter().position(|others| others.len() > MAX_LINKS) {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("vertex {vertex} has over {MAX_LINKS} links"),
            ));
        }
        let (mut points, edge_length) = (surface.vertices().to_vec(), surface.mean_edge_length());
        let typical = (solid.volume / surface.area()) as f32;
        let depth = settings.shell_spacing.unwrap_or(USUAL_SPACING * typical) * (count - 1) as f32;
        let beneath =
            Beneath::new(solid, depth / edge_length, (3.0 * depth).max(HEAVIEST * typical));
        let offsets = depths::inward_offsets(solid, &beneath, depth, count);
        for share in (1..count).map(|layer| layer as f32 / (count - 1) as f32) {
            points.extend(
                surface.vertices().iter().zip(&offsets).map(|(at, offset)| at + offset * share),
            );
        }

        // By area alone an ear would weigh as much as a flank, and fold under its own weight.
        let bulk = |(area, thickness): (&f32, &f32)| {
            area * (thickness / typical).clamp(LIGHTEST, HEAVIEST)
        };
        let bulks: Vec<_> =
            surface.vertex_areas().iter().zip(&beneath.thicknesses).map(bulk).collect();
        let total = bulks.iter().copied().map(f64::from).sum::<f64>() * count as f64;
        let masses: Vec<_> = bulks
            .iter()
            .map(|bulk| bulk * settings.density * (solid.volume / total) as f32)
            .collect();
        Ok(Self { surface, points, masses: masses.repeat(count), links, edge_length })
    }

    /// The outer layer, with its vertices in the order given and its triangles facing outward.
    pub fn surface(&self) -> &TriangleMesh {
        &self.surface
    }

    /// The position of each particle, in m.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The particles that one is linked to: its copies in every other layer, and its vertex's
    /// structural, shear and bend neighbours in its own layer and in those beside it.
    ///
    /// # Panics
    /// If there is no such particle.
    pub fn linked_to(&self, particle: usize) -> impl Iterator<Item = usize> {
        let size = self.links.len();
        let (layer, vertex, count) = (particle / size, particle % size, self.points.len() / size);
        assert!(layer < count, "there is no particle {particle}");
        let copies =
            (vertex..self.points.len()).step_by(size).filter(move |&copy| copy != particle);
        let near = layer.saturating_sub(1)..count.min(layer + 2);
        copies.chain(near.flat_map(move |near| {
            self.links[vertex].iter().map(move |&it| near * size + it as usize)
        }))
    }

    /// At least the most that a particle's links add up to in any one direction.
    pub(super) fn crowding(&self, particle: usize) -> f32 {
        let outer = |other: usize| {
            let along = (self.points[other] - self.points[particle]).normalize_or_zero();
            Mat3::from_cols(along * along.x, along * along.y, along * along.z)
        };
        let sum: Mat3 = self.linked_to(particle).map(outer).sum();
        sum.to_cols_array().iter().map(|entry| entry * entry).sum::<f32>().sqrt().max(1.0)
    }

    /// The vertices of each separate piece of the surface.
    pub(super) fn pieces(&self) -> Lists<u32> {
        pieces(self.links.len(), self.surface.triangles())
    }

    /// The copies of some vertices in every layer.
    pub(super) fn copies(&self, vertices: &[u32]) -> Vec<u32> {
        let firsts = (0..self.points.len() as u32).step_by(self.links.len());
        firsts.flat_map(|first| vertices.iter().map(move |vertex| first + vertex)).collect()
    }
}
