//! Covers a thin, curved body, or one with thin parts, with coarse tets, which are then [`CutCell`](super::CutCell)s.

use glam::Vec3;

use super::{Fit, roots, usual_resolution};
use crate::Result;
use crate::mesh::appendages::{area_vector, r2_point};
use crate::mesh::{Appendages, Solid, TetMesh};

/// By default it has this many vertices along it, at least.
const LEAST_RESOLUTION: usize = 12;
/// Or else the first of these in cells along its appendages, and the second if its bulk then has under so many tets.
const CELLS_IN_REACH: [f32; 2] = [3.5, 7.0];
const TETS_IN_BULK: f64 = 1500.0;
/// An appendage that is shorter than so many cells is mere detail.
const LEAST_REACH: f32 = 2.0;
/// With so many cells across a wall, the usual lattice follows it.
const RESOLVED: f32 = 3.0;
/// So many cells keep the tets on the two sides of a gap apart.
const CELLS_IN_GAP: f32 = 2.5;
/// The share of the surface that may face a narrower gap.
const BRIDGED: f32 = 0.03;
/// Gaps are sought from about so many faces, with so many rays from each.
const SAMPLES: usize = 2000;
const RAYS: usize = 32;

impl TetMesh {
    /// Tets that hold all of a `solid`, if that is thin-walled or has `appendages`, and they are too coarse to follow its surface.
    ///
    /// # Errors
    /// If the resolution is under 2 or too large.
    #[doc(hidden)]
    pub fn covering(
        solid: &Solid,
        appendages: Option<Appendages>,
        resolution: Option<usize>,
    ) -> Result<Option<Self>> {
        let (area, volume) = (solid.surface.area(), solid.volume);
        let is_thin = solid.moments().is_thin_walled(area);
        let (low, high) = solid.surface.bounds();
        let length = (high - low).max_element();
        // A shell bends over the geometric mean of its radius and its thickness.
        let bending_length = |wall: f32| (length * wall / 2.0).sqrt();
        let (wall, cell, least) = match appendages.filter(|_| !is_thin) {
            Some(Appendages { thickness, reach, .. }) => {
                let of_bulk = (12.0 * volume / TETS_IN_BULK).cbrt() as f32;
                let [coarse, fine] = CELLS_IN_REACH.map(|it| reach / it);
                (thickness, bending_length(thickness).min(fine).max(of_bulk).min(coarse), 2)
            }
            None if is_thin => {
                let wall = (2.0 * volume / area) as f32;
                (wall, bending_length(wall), LEAST_RESOLUTION)
            }
            None => return Ok(None),
        };
        let resolution = resolution.unwrap_or_else(|| {
            let cell = cell.min(gap(solid, low.distance(high)) / CELLS_IN_GAP);
            ((length / cell + 1.0) as usize).max(least).min(usual_resolution(solid))
        });
        let in_cells = |size: f32| size / length * resolution as f32;
        let appendages = appendages.filter(|it| in_cells(it.reach) >= LEAST_REACH);
        if in_cells(wall) >= RESOLVED || !is_thin && appendages.is_none() {
            return Ok(None);
        }
        let mesh = Self::from_lattice(solid, resolution, Fit::Outside)?;
        match appendages {
            Some(appendages) => roots::split(&mesh, solid, appendages).map(Some),
            None => Ok(Some(mesh)),
        }
    }
}

/// How far its faces are from those that face them, in m, up to some `reach`.
fn gap(solid: &Solid, reach: f32) -> f32 {
    let faces = &solid.hierarchy.faces;
    let of_face = |(own, &face): (usize, &[Vec3; 3])| {
        let (middle, area) = (face.iter().sum::<Vec3>() / 3.0, area_vector(face));
        let normal = area.normalize_or(Vec3::X);
        let (across, along) = normal.any_orthonormal_pair();
        // The normals alone could all miss a wire. Each face has other rays.
        let hits = (RAYS * own..RAYS * (own + 1)).flat_map(|ray| {
            let tilt = (r2_point(ray) - 0.5).as_vec2();
            let way = (normal / 2.0 + tilt.x * across + tilt.y * along).normalize();
            solid.hierarchy.crossings(middle, middle + way * reach)
        });
        let opposite = hits.filter(|it| area_vector(faces[it.face]).normalize().dot(normal) < -0.3);
        let share =
            opposite.filter(|it| !it.is_outward).map(|it| it.share as f32).fold(1.0, f32::min);
        (share * reach, area.length())
    };
    let samples = faces.iter().enumerate().step_by(faces.len() / SAMPLES + 1);
    let mut gaps = Vec::from_iter(samples.map(of_face));
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = BRIDGED * gaps.iter().map(|it| it.1).sum::<f32>();
    let is_past = |&(_, area): &(f32, f32)| {
        left -= area;
        left < 0.0
    };
    gaps.into_iter().find(is_past).map_or(reach, |it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{Shape, TriangleMesh, roots};

    #[test]
    fn two_wire_rings_stay_apart_and_within_their_tets() -> Result<()> {
        let ring = TriangleMesh::from_shape(Shape::Torus { radius: 0.05, tube: 0.0015 }, 40)?;
        let (count, raised) =
            (ring.vertices().len() as u32, ring.mapped(|at| at + Vec3::Y * 0.013)?);
        let others = ring.triangles().iter().map(|it| it.map(|at| at + count));
        let triangles = ring.triangles().iter().copied().chain(others).collect();
        let solid = Solid::new(&TriangleMesh::new(
            [ring.vertices(), raised.vertices()].concat(),
            triangles,
        )?)?;
        let mesh = TetMesh::covering(&solid, None, None)?.unwrap();
        let pieces = roots(mesh.vertices().len(), mesh.tets().iter().copied());
        assert_eq!(std::collections::BTreeSet::from_iter(pieces).len(), 2);
        let cut_cells = crate::mesh::CutCell::all_of(&mesh, &solid, None);
        let held: f64 =
            mesh.volumes().zip(cut_cells).map(|(volume, it)| volume * f64::from(it.share)).sum();
        assert!((held / solid.volume - 1.0).abs() < 0.01, "{held}");
        Ok(())
    }
}
