//! A constraint on the volume of each piece of a shell body.

use glam::{UVec2, Vec4};
use passflow_core::mesh::Solid;
use passflow_core::{Buffer, Error, Lists, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Layers;
use crate::stepping::Pieces;

pub(super) struct Pressure {
    pieces: Pieces,
    rest_volumes: Buffer<f32>,
    starts: Buffer<u32>,
    far_sides: Buffer<UVec2>,
}

impl Pressure {
    pub fn new(store: &mut Store, solid: &Solid, layers: &Layers) -> Result<Self> {
        if solid.open_edges > 0 {
            let message = format!(
                "only a closed surface can keep its volume, and this has {} open edges",
                solid.open_edges
            );
            return Err(Error::input(message).about("preserve_volume"));
        }
        let (points, pieces, fans) =
            (solid.surface.vertices(), layers.pieces(), solid.surface.fans());
        let volume = |vertices: &[u32]| {
            let arm = |at: u32| (points[at as usize] - points[vertices[0] as usize]).as_dvec3();
            let cones = vertices.iter().flat_map(|&at| {
                fans[at as usize].iter().map(move |&[b, c]| arm(at).dot(arm(b).cross(arm(c))))
            });
            // Each cone comes once for each of its three corners.
            (cones.sum::<f64>() / 18.0) as f32
        };
        let Lists { starts, items } = &fans;
        Ok(Self {
            rest_volumes: store
                .upload("rest volumes", &pieces.iter().map(volume).collect::<Vec<_>>()),
            pieces: Pieces::new(store, &pieces),
            starts: store.upload("fan starts", starts),
            far_sides: store.upload("fans", bytemuck::cast_slice(items)),
        })
    }

    /// One iteration, for particles that have got to `placed`.
    pub fn project(&self, g: &mut Graph, placed: Buffer<Vec4>, displacement: Buffer<Vec4>) {
        let Pieces { segments, labels } = &self.pieces;
        let gradients = g.transient::<Vec4>("volume gradients", labels.len());
        g.pass(&kernel("shell_body/volume_gradients"))
            .read("starts", self.starts)
            .read("far_sides", self.far_sides)
            .read("placed", placed)
            .write("gradients", gradients)
            .over(gradients.len());
        let sums: Buffer<Vec4> =
            segments.sum(g, "vec4", kernel("shell_body/piece_volume"), |pass| {
                pass.read("labels", *labels)
                    .read("gradients", gradients)
                    .read("placed", placed)
                    .read("displacement", displacement)
            });
        g.pass(&kernel("shell_body/inflate"))
            .read("labels", *labels)
            .read("sums", sums)
            .read("rest_volumes", self.rest_volumes)
            .read("gradients", gradients)
            .update("displacement", displacement)
            .over(displacement.len());
    }
}
