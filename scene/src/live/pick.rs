//! Finds what a ray meets first.

use glam::Vec3;
use passflow_core::Result;
use passflow_core::mesh::{Hierarchy, bounds};
use passflow_vk::Gpu;

use crate::World;
use crate::objects::Appearance;

/// Turns a ray a little, so that it does not slip through an edge of a regular mesh.
const ASKEW: Vec3 = Vec3::new(0.7e-5, 2.3e-5, 1.3e-5);

pub(super) struct Hit {
    pub object: usize,
    pub triangle: usize,
    pub point: Vec3,
}

/// The nearest hit on a body, a cloth or an opaque collider that is not a plane. The `direction`
/// has unit length.
pub(super) fn first_hit(
    gpu: &mut Gpu,
    world: &World,
    origin: Vec3,
    direction: Vec3,
) -> Result<Option<Hit>> {
    let (mut hits, time) = (Vec::new(), world.time() as f32);
    for (index, object) in world.objects().enumerate() {
        let own_triangles = match object.appearance() {
            Appearance::Body { triangles, .. } => Some(triangles),
            Appearance::Bodies(..) | Appearance::Rigid { is_clear: false, .. } => None,
            _ => continue,
        };
        let now = object.snapshot(gpu, time, time)?;
        let (low, high) = bounds(&now.points);
        let reach = origin.distance(low.midpoint(high)) + low.distance(high);
        if !reach.is_finite() {
            continue;
        }
        let end = origin + (direction + ASKEW) * reach;
        let faces =
            Hierarchy::new(&now.points, own_triangles.as_deref().unwrap_or(now.triangles()));
        hits.extend(faces.crossings(origin, end).into_iter().map(|crossing| Hit {
            object: index,
            triangle: crossing.face,
            point: origin.lerp(end, crossing.share as f32),
        }));
    }
    Ok(hits
        .into_iter()
        .min_by(|a, b| origin.distance(a.point).total_cmp(&origin.distance(b.point))))
}
