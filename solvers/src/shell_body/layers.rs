//! A shell body's particles at rest.

use glam::{Mat3, Vec3};
use passflow_core::mesh::{Solid, TriangleMesh, pieces};
use passflow_core::{Error, ErrorKind, Lists, Result};

use super::{ShellSettings, depths, links};

/// The default gap between layers, as a share of the body's volume over its area.
const USUAL_SPACING: f32 = 0.4;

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
    pub(super) links: Lists<u32>,
    /// The mean length of an edge, in m.
    pub(super) edge_length: f32,
}

impl Layers {
    pub(super) fn new(solid: &Solid, settings: &ShellSettings) -> Result<Self> {
        let (surface, count) = (solid.surface.clone(), settings.shells);
        let links = links::within_layer(&surface);
        if let Some(vertex) = links.iter().position(|others| others.len() > MAX_LINKS) {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("vertex {vertex} has over {MAX_LINKS} links"),
            ));
        }
        let (mut points, edge_length) = (surface.vertices().to_vec(), surface.mean_edge_length());
        if count > 1 {
            let spacing = settings
                .shell_spacing
                .unwrap_or(USUAL_SPACING * (solid.volume / surface.area()) as f32);
            let offsets =
                depths::inward_offsets(solid, spacing * (count - 1) as f32, edge_length, count);
            for share in (1..count).map(|layer| layer as f32 / (count - 1) as f32) {
                points.extend(
                    surface.vertices().iter().zip(&offsets).map(|(at, offset)| at + offset * share),
                );
            }
        }
        Ok(Self { surface, points, links, edge_length })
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

    /// Shares out `total` by the area around each vertex, and equally among the layers.
    pub(super) fn masses(&self, total: f32) -> Vec<f32> {
        let (areas, count) = (self.surface.vertex_areas(), self.points.len() / self.links.len());
        let per_area = total / (self.surface.area() as f32 * count as f32);
        areas.iter().map(|area| area * per_area).collect::<Vec<_>>().repeat(count)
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
