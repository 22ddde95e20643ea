//! The space that the solids take at the start, on the host.

use std::sync::Arc;

use glam::Vec3;
use passflow_core::Result;
use passflow_core::Store;
use passflow_core::mesh::Hierarchy;

use super::Parties;

/// Where some solids start, from [`Parties::outlines`]. A liquid's fills leave room for them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlines {
    /// Each of those with an inside, and each cloth.
    closed: Arc<[Triangles]>,
    open: Arc<[Triangles]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Triangles {
    points: Vec<Vec3>,
    corners: Vec<[u32; 3]>,
}

impl Outlines {
    pub(super) fn of(store: &Store, parties: &Parties) -> Result<Self> {
        let (mut rigid, mut closed, mut open) = (Triangles::default(), Vec::new(), Vec::new());
        for shell in parties.shells(store)? {
            for pose in &shell.poses {
                let first = rigid.points.len() as u32;
                rigid.points.extend(shell.points.iter().map(|&it| pose.apply(it)));
                rigid.corners.extend(shell.triangles.iter().map(|it| it.map(|at| first + at)));
            }
        }
        closed.extend(Some(rigid).filter(|it| !it.corners.is_empty()));
        for hull in parties.bodies.iter().map(|(_, body)| body.0.boundary()) {
            let kind = if hull.is_solid { &mut closed } else { &mut open };
            kind.push(Triangles { points: hull.points, corners: hull.triangles });
        }
        Ok(Self { closed: closed.into(), open: open.into() })
    }

    /// Tells whether a point is inside a solid, or within `margin` of a cloth.
    pub(crate) fn covering(&self, margin: f32) -> impl Fn(Vec3) -> bool + use<> {
        let [closed, open] = [&self.closed, &self.open].map(|all| {
            all.iter().map(|it| Hierarchy::new(&it.points, &it.corners)).collect::<Vec<_>>()
        });
        move |point| {
            closed.iter().any(|it| it.winding_number(point) > 0)
                || open.iter().any(|it| it.nearest(point, margin).is_some())
        }
    }
}
