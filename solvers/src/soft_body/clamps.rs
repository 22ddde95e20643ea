//! What the pins of a surface hold in the coarse tets of a thin body.

use std::collections::HashMap;

use glam::Vec3;
use passflow_core::Lists;
use passflow_core::mesh::{Embedded, Hierarchy, Solid, TetMesh};

/// Of the solid's size: how far from a clamp's rim a vertex is put at most, and how far from it one is held.
const SLACK: [f32; 2] = [1e-4, 1e-3];

/// The faces whose corners all follow one pin. They clamp what is nearer to them than to other faces.
pub(super) struct Clamps<'a> {
    solid: &'a Solid,
    faces: Vec<[u32; 3]>,
    hierarchy: Option<Hierarchy>,
    size: f32,
}

impl<'a> Clamps<'a> {
    pub fn new(solid: &'a Solid, pins: &[Vec<u32>]) -> Self {
        let (points, (low, high)) = (solid.surface.vertices(), solid.surface.bounds());
        let members = pins.iter().enumerate().rev();
        let pin_of = HashMap::<_, _>::from_iter(
            members.flat_map(|(pin, all)| all.iter().map(move |it| (it, pin))),
        );
        let is_held = |face: &[u32; 3]| {
            face.iter().all(|it| pin_of.contains_key(it) && pin_of.get(it) == pin_of.get(&face[0]))
        };
        let faces = Vec::from_iter(solid.closed.iter().copied().filter(is_held));
        let hierarchy = (!faces.is_empty()).then(|| Hierarchy::new(points, &faces));
        Self { solid, faces, hierarchy, size: low.distance(high) }
    }

    pub fn contain(&self, point: Vec3) -> bool {
        self.holder(point, SLACK[0]).is_some()
    }

    /// A pinned vertex of the face that clamps `point`, if one does.
    fn holder(&self, point: Vec3, slack: f32) -> Option<u32> {
        let hierarchy = self.hierarchy.as_ref()?;
        let (_, foot) = self.solid.hierarchy.nearest(point, self.size)?;
        hierarchy.nearest(foot, slack * self.size).map(|(face, _)| self.faces[face][0])
    }

    /// The vertices of `mesh` that each of the surface's would hold, which are `embedded` in it. One that no
    /// clamp is near holds the nearest.
    pub fn held(&self, mesh: &TetMesh, embedded: &[Embedded]) -> Lists<u32> {
        let holders = Vec::from_iter(mesh.vertices().iter().map(|&it| self.holder(it, SLACK[1])));
        let clamped =
            holders.iter().zip(0..).filter_map(|(&holder, vertex)| Some((holder?, vertex)));
        let is_loose =
            |it: &Embedded| it.corners.to_array().iter().all(|&at| holders[at as usize].is_none());
        let lone = (0..)
            .zip(embedded)
            .filter(|it| is_loose(it.1))
            .map(|(point, it)| (point, it.nearest_corner()));
        Lists::group(embedded.len(), clamped.chain(lone))
    }
}
