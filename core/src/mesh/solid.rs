//! The inside of a surface.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::{Hierarchy, Moments, TriangleMesh, roots};
use crate::{Error, Result};

/// Holes may cover this share of a surface's own area.
const MAX_HOLES: f64 = 0.1;

/// A surface that encloses less than this share of its area to the power of 1.5 is flat.
const FLAT: f64 = 1e-6;

/// A surface that faces outward, with its holes covered.
pub struct Solid {
    /// The surface itself, holes and all.
    pub surface: TriangleMesh,
    /// Its triangles, and then those that cover its holes.
    pub closed: Vec<[u32; 3]>,
    /// Over those.
    pub hierarchy: Hierarchy,
    /// In m³.
    pub volume: f64,
    /// How many edges lie around holes.
    pub open_edges: usize,
}

impl Solid {
    /// The solid inside `surface`, whose pieces may each face either way. One that lies inside
    /// the rest and faces against them is a cavity.
    ///
    /// # Errors
    /// If the surface is too open to have an inside, or encloses nothing.
    pub fn new(surface: &TriangleMesh) -> Result<Self> {
        let (points, holes) = (surface.vertices(), holes(surface));
        let open_edges = holes.iter().map(Vec::len).sum();
        let area_of = |hole: &[[u32; 2]]| {
            let area = |face: [u32; 3]| area_vector(face.map(|at| points[at as usize]));
            cover(hole).map(area).sum::<DVec3>().length()
        };
        if holes.iter().map(|hole| area_of(hole)).sum::<f64>() > MAX_HOLES * surface.area() {
            let largest = holes.iter().max_by(|a, b| area_of(a).total_cmp(&area_of(b)));
            return Err(too_open(points, open_edges, largest.map_or(&[], Vec::as_slice)));
        }

        let covers = holes.iter().flat_map(|hole| cover(hole));
        let mut closed: Vec<_> = surface.triangles().iter().copied().chain(covers).collect();
        let (volume, is_turned) = turn_outward(points, &mut closed);
        if volume <= FLAT * surface.area().powf(1.5) {
            return Err(Error::input("the surface encloses no volume").help("make it cloth"));
        }
        let hierarchy = Hierarchy::new(points, &closed);
        Ok(Self { surface: surface.turned(&is_turned), closed, hierarchy, volume, open_edges })
    }

    /// A closed `surface` with its pieces turned as a solid's are. None if it is open, or needs no turning.
    pub fn facing_outward(surface: &TriangleMesh) -> Option<TriangleMesh> {
        let (_, is_turned) = turn_outward(
            surface.vertices(),
            &mut surface.volume().map(|_| surface.triangles().to_vec())?,
        );
        is_turned.contains(&true).then(|| surface.turned(&is_turned))
    }

    pub(super) fn moments(&self) -> Moments {
        Moments::of(self.surface.vertices(), self.closed.iter().map(|&[a, b, c]| [0, a, b, c]))
    }

    /// Whether `point` is inside.
    pub fn holds(&self, point: Vec3) -> bool {
        self.hierarchy.winding_number(point) > 0
    }
}

/// The edges around each hole, which run as the triangles beside them do.
fn holes(surface: &TriangleMesh) -> Vec<Vec<[u32; 2]>> {
    let (sides, mut open) = (surface.sides(), Vec::new());
    for edge in sides.edges.iter() {
        let [from, to] = sides.ends[edge[0] as usize];
        let along = edge.iter().filter(|&&side| sides.ends[side as usize] == [from, to]).count();
        let against = edge.len() - along;
        open.extend(std::iter::repeat_n(
            if along > against { [from, to] } else { [to, from] },
            along.abs_diff(against),
        ));
    }
    let (roots, mut holes) =
        (roots(surface.vertices().len(), open.iter().copied()), BTreeMap::<_, Vec<_>>::new());
    open.into_iter().for_each(|edge| holes.entry(roots[edge[0] as usize]).or_default().push(edge));
    holes.into_values().collect()
}

/// A fan from one of the hole's own vertices.
fn cover(hole: &[[u32; 2]]) -> impl Iterator<Item = [u32; 3]> {
    let hub = hole[0][0];
    hole.iter().filter(move |edge| !edge.contains(&hub)).map(move |&[from, to]| [hub, to, from])
}

fn area_vector([a, b, c]: [Vec3; 3]) -> DVec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()) / 2.0
}

fn too_open(points: &[Vec3], open_edges: usize, largest: &[[u32; 2]]) -> Error {
    let count = largest.len();
    let middle = largest.iter().map(|edge| points[edge[0] as usize] / count as f32).sum::<Vec3>();
    let message = format!(
        "the surface is too open to have an inside: it has {open_edges} open edges, \
         and the largest hole has {count} of them around {middle:.3}"
    );
    Error::input(message).help("close its holes, or make it cloth")
}

/// Returns the volume, and whether each triangle was turned.
fn turn_outward(points: &[Vec3], triangles: &mut [[u32; 3]]) -> (f64, Vec<bool>) {
    let roots = roots(points.len(), triangles.iter().copied());
    let piece = |face: &[u32; 3]| roots[face[0] as usize] as usize;
    let mut volumes = vec![0.0; points.len()];
    for face in &*triangles {
        let corners = face.map(|at| points[at as usize]);
        volumes[piece(face)] +=
            area_vector(corners).dot((corners[0] - points[piece(face)]).as_dvec3()) / 3.0;
    }
    let usual =
        volumes.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0).signum();
    let alike: Vec<_> =
        triangles.iter().copied().filter(|it| volumes[piece(it)] * usual > 0.0).collect();
    let around = (alike.len() < triangles.len()).then(|| Hierarchy::new(points, &alike));
    let is_turned = |(root, &volume): (usize, &f64)| match &around {
        Some(around) if volume * usual < 0.0 && around.winding_number(points[root]) != 0 => {
            volume > 0.0
        }
        _ => volume < 0.0,
    };
    let turns: Vec<bool> = volumes.iter().enumerate().map(is_turned).collect();
    let total = volumes
        .iter()
        .zip(&turns)
        .map(|(&volume, &turns)| if turns { -volume } else { volume })
        .sum();
    let turned = triangles.iter().map(|face| turns[piece(face)]).collect();
    triangles.iter_mut().filter(|face| turns[piece(face)]).for_each(|face| face.swap(1, 2));
    (total, turned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Shape;

    /// Cubes of these sides, which face inward where that is negative, at these places along x.
    fn cubes(cubes: &[(f32, f32)]) -> Result<TriangleMesh> {
        let unit = TriangleMesh::from_shape(Shape::Box(Vec3::ONE), 2)?;
        let vertices = cubes
            .iter()
            .flat_map(|&(side, x)| unit.vertices().iter().map(move |at| at * side + Vec3::X * x));
        let triangles = (0..cubes.len() as u32)
            .flat_map(|cube| unit.triangles().iter().map(move |it| it.map(|at| at + 8 * cube)));
        TriangleMesh::new(vertices.collect(), triangles.collect())
    }

    #[test]
    fn pieces_are_turned_outward_and_cavities_are_kept() -> Result<()> {
        for sign in [1.0, -1.0] {
            let solid =
                Solid::new(&cubes(&[(3.0 * sign, 0.0), (-sign, 0.0), (-2.0 * sign, 9.0)])?)?;
            let volumes = [solid.volume, solid.surface.volume().unwrap_or_default()];
            assert!(volumes.iter().all(|volume| (volume - 34.0).abs() < 1e-9), "{volumes:?}");
            assert_eq!(
                [0.0, 1.0, 5.0, 9.0].map(|x| solid.holds(Vec3::X * x)),
                [false, true, false, true]
            );
        }
        Ok(())
    }

    #[test]
    fn a_small_hole_is_covered_and_a_large_one_is_refused() -> Result<()> {
        let cube = cubes(&[(2.0, 0.0)])?;
        let without = |count: usize| {
            TriangleMesh::new(cube.vertices().to_vec(), cube.triangles()[count..].to_vec())
        };
        let solid = Solid::new(&without(1)?)?;
        assert!((solid.volume - 8.0).abs() < 1e-9 && solid.open_edges == 3);
        let message =
            Solid::new(&without(2)?).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(
            message.contains("4 open edges") && message.contains("[-1.000, 0.000, 0.000]"),
            "{message}"
        );
        Ok(())
    }
}
