//! Soft bodies that had linear tets in the first release, and now have quadratic ones.

use std::collections::BTreeMap;

use glam::Vec4;
use passflow_solvers::soft_body::SoftBody;

use super::buffers::SavedBuffer;
use crate::World;

/// Gives their `saved` positions and velocities the middles of the edges. Each tet keeps its shape and motion.
pub(super) fn add_midpoints(world: &World, saved: &mut [SavedBuffer]) {
    for solver in world.objects().filter_map(|it| it.as_solver()) {
        let Some(body) = solver.downcast::<SoftBody>() else { continue };
        let midpoints = body.element().midpoints(body.mesh());
        let corners = body.mesh().vertices().len() - midpoints.len();
        for buffer in saved.iter_mut().filter(|it| it.scope == solver.scope) {
            let is_state = matches!(&*buffer.name, "positions" | "velocities");
            if is_state && buffer.count == corners as u64 && buffer.element.len() == 4 {
                buffer.words.resize(4 * corners, 0);
                let vectors = interpolated(bytemuck::pod_collect_to_vec(&buffer.words), &midpoints);
                buffer.count = vectors.len() as u64;
                buffer.words = bytemuck::pod_collect_to_vec(&vectors);
            }
        }
    }
}

/// The corners keep their order, also among the twins that cuts have added.
fn interpolated(mut vectors: Vec<Vec4>, midpoints: &BTreeMap<u32, [u32; 2]>) -> Vec<Vec4> {
    let (count, mut corners) = (vectors.len() + midpoints.len(), vectors.into_iter());
    let own = |vertex| (!midpoints.contains_key(&vertex)).then(|| corners.next()).flatten();
    vectors = (0..count as u32).map(own).map(Option::unwrap_or_default).collect();
    for (&middle, &[a, b]) in midpoints {
        vectors[middle as usize] = vectors[a as usize].midpoint(vectors[b as usize]);
    }
    vectors
}
