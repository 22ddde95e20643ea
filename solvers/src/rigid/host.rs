//! What a world reads of the rigid bodies and changes in them, between frames.

use std::ops::Range;

use glam::{Mat3, Vec4};
use passflow_core::{Buffer, Download, Result, Store};

use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::copies::pass_among;
use super::{Matter, Members, RigidBodies, RigidGroup};
use crate::environment::{SharedMaterial, Side, Touch};
use crate::loads::Wrenches;

#[doc(hidden)]
impl RigidBodies {
    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// The numbers of the bodies of some `groups`.
    pub fn bodies_among(&self, groups: Range<usize>) -> Range<usize> {
        self.groups[groups.start].bodies.start..self.groups[groups.end - 1].bodies.end
    }

    pub fn group_of(&self, body: usize) -> usize {
        self.groups.partition_point(|it| it.bodies.end <= body)
    }

    /// As it was given.
    pub fn group(&self, group: usize) -> &RigidGroup {
        &self.groups[group].group
    }

    pub fn material(&self, group: usize) -> &SharedMaterial {
        &self.groups[group].material
    }

    /// Of each body of a group about its centre of mass, in its own frame.
    pub fn inertia(&self, group: usize) -> Mat3 {
        self.groups[group].matter.inertia * self.groups[group].density_scale
    }

    /// Makes some `groups` `factor` times as dense as they were given.
    pub fn scale_density(
        &mut self,
        store: &mut Store,
        groups: Range<usize>,
        factor: f32,
    ) -> Result<()> {
        for group in groups {
            let Members { group: given, density_scale, .. } = &mut self.groups[group];
            *density_scale = factor;
            self.geometries
                .set_matter(group, Matter::of(&given.outline, factor * given.settings.density));
        }
        self.geometries.upload(store)
    }

    /// The force and the torque that are applied to each body.
    pub fn applied_loads(&self) -> Buffer<[Vec4; 2]> {
        self.loads.cast()
    }

    /// The points that pressed in the last substep.
    pub fn touches(&self, gpu: &mut impl Download) -> Result<Vec<Touch>> {
        let (starts, step) =
            (gpu.download(self.history.starts)?, gpu.download(self.clock.step())?[0]);
        let (entries, manifolds) =
            (gpu.download(self.history.entries)?, gpu.download(self.history.manifolds)?);
        let (positions, velocities) =
            (gpu.download(self.positions)?, gpu.download(self.velocities)?);
        let mut touches = Vec::new();
        for (body, ends) in starts.windows(2).enumerate() {
            let centre = positions[body] - step * velocities[body];
            let own = entries[ends[0] as usize..ends[1] as usize]
                .iter()
                .map(|it| &manifolds[it.manifold as usize]);
            for manifold in own.filter(|it| it.body as usize == body) {
                let points = manifold.points.as_chunks().0.iter().take(manifold.count as usize);
                let touch = |&[arm, impulse]: &[Vec4; 2]| Touch {
                    sides: [manifold.body, manifold.other].map(|it| self.side(it as usize)),
                    point: (centre + arm).truncate(),
                    normal: manifold.normal,
                    force: (impulse.truncate() + manifold.preload * manifold.normal) / step,
                };
                touches.extend(points.map(touch).filter(|it| it.force.dot(it.normal) > 0.0));
            }
        }
        Ok(touches)
    }

    pub(crate) fn load_colliders(&self, g: &mut Graph, loads: Wrenches) {
        (loads.bind(self.history.bind(pass_among(
            g,
            kernel("loads/of_manifolds"),
            self.originals,
        ))))
        .param("travels", self.environment.colliders.travels.param)
        .read("step", self.clock.step())
        .read("manifolds", self.history.manifolds)
        .read("positions", self.positions)
        .read("velocities", self.velocities)
        .over(self.count());
        self.joints.iter().for_each(|it| it.load_colliders(g, self, loads));
    }

    /// Colliders are numbered after the bodies.
    fn side(&self, body: usize) -> Side {
        match self.groups.get(self.group_of(body)) {
            Some(group) => Side::Solid(group.material.clone(), body - group.bodies.start),
            None => Side::Solid(self.environment.collider_material(body - self.count()).clone(), 0),
        }
    }
}
