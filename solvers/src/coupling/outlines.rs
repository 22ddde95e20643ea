//! The space that the solids take at the start, on the host.

use std::sync::Arc;

use glam::Vec3;
use passflow_core::Result;
use passflow_core::Store;
use passflow_core::mesh::Hierarchy;

use super::Parties;
use crate::Environment;

/// Where some solids start, from [`Parties::outlines`]. A liquid's fills leave room for them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlines {
    /// Each of those with an inside.
    closed: Arc<[Triangles]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Triangles {
    points: Vec<Vec3>,
    corners: Vec<[u32; 3]>,
    layer: u32,
}

impl Outlines {
    pub(super) fn of(store: &Store, parties: &Parties) -> Result<Self> {
        let mut closed = Vec::new();
        for shell in parties.shells(store)? {
            let mut group = Triangles { layer: shell.material.get().layer, ..Triangles::default() };
            for pose in &shell.poses {
                let first = group.points.len() as u32;
                group.points.extend(shell.points.iter().map(|&it| pose.apply(it)));
                group.corners.extend(shell.triangles.iter().map(|it| it.map(|at| first + at)));
            }
            closed.push(group);
        }
        for (_, body) in &parties.bodies {
            let (hull, layer) = (body.0.boundary(), body.0.state().material.get().layer);
            if hull.is_solid {
                closed.push(Triangles { points: hull.points, corners: hull.triangles, layer });
            }
        }
        Ok(Self { closed: closed.into() })
    }

    /// Tells whether a point is inside a solid that the solvers of this `environment` meet.
    pub(crate) fn covering(&self, environment: &Environment) -> impl Fn(Vec3) -> bool + use<> {
        let met = self.closed.iter().filter(|it| !environment.ignores(environment.layer, it.layer));
        let trees = Vec::from_iter(met.map(|it| Hierarchy::new(&it.points, &it.corners)));
        move |point| trees.iter().any(|it| it.winding_number(point) > 0)
    }
}
