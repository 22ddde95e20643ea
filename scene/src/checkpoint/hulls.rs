//! Concave rigid bodies, which were their convex hulls in the first release.

use glam::{Quat, Vec4};

use super::buffers::SavedBuffer;
use crate::World;

/// Moves their `saved` positions and velocities from the centres of the hulls to those of their mass.
pub(super) fn recentre(world: &World, saved: &mut [SavedBuffer]) -> Option<()> {
    let bodies = world.assembly.rigid.as_ref()?.get();
    let is_named = |it: &SavedBuffer, name: &str| {
        it.scope == "rigid"
            && it.name == name
            && it.count == bodies.count() as u64
            && it.element.len() == 4
    };
    let read = |name: &str| {
        let mut words = saved.iter().find(|it| is_named(it, name))?.words.clone();
        words.resize(4 * bodies.count(), 0);
        Some(bytemuck::pod_collect_to_vec::<u32, Vec4>(&words))
    };
    let (rotations, spins) = (read("rotations")?, read("spins")?);
    let (mut positions, mut velocities) = (read("positions")?, read("velocities")?);
    for group in 0..bodies.group_count() {
        let eccentricity = bodies.group(group).eccentricity();
        for body in bodies.bodies_of(group).ok()?.filter(|_| eccentricity.length() > 0.0) {
            let arm = Quat::from_vec4(rotations[body]) * eccentricity;
            positions[body] += arm.extend(0.0);
            velocities[body] += spins[body].truncate().cross(arm).extend(0.0);
        }
    }
    for (name, vectors) in [("positions", positions), ("velocities", velocities)] {
        saved.iter_mut().find(|it| is_named(it, name))?.words =
            bytemuck::pod_collect_to_vec(&vectors);
    }
    Some(())
}
