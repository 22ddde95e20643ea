//! Presses the boundary of a lattice's tets onto a surface, without spoiling any.

use glam::Vec3;

use super::{Fit, embed};
use crate::Lists;
use crate::mesh::{Hierarchy, Solid, TET_EDGES, TetMesh, TriangleMesh};

const ROUNDS: usize = 8;
/// The least mean ratio of a tet, which is 1 for a regular one and 0.94 in the lattice.
const LEAST_QUALITY: f32 = 0.55;
/// The least volume of a tet, in cubed cells. It starts at a twelfth.
const LEAST_VOLUME: f32 = 0.012;
/// A point of the surface sticks out if it has a barycentric weight under minus this.
const STICKS_OUT: f32 = 0.15;
/// In cells. A boundary that stays outside the surface keeps this far from it.
const CLEARANCE: f32 = 2e-3;

/// The mesh's vertices after pressing. Its cells are `spacing` long.
pub(super) fn onto(solid: &Solid, mesh: &TetMesh, spacing: f32, fit: Fit) -> Vec<Vec3> {
    let (mut press, faces) = (Press::new(mesh, spacing), mesh.boundary());
    if fit == Fit::Outside {
        let far_sides = Lists::group(press.points.len(), TriangleMesh::far_sides(&faces));
        press.obstacle = Some((&solid.hierarchy, far_sides));
    }
    let ends = faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let rims: Lists<u32> = Lists::group(press.points.len(), ends);
    let (outer, inner): (Vec<_>, Vec<_>) =
        (0..rims.len()).partition(|&vertex| !rims[vertex].is_empty());
    let is_near =
        |&vertex: &usize| press.neighbours(vertex).any(|other| !rims[other as usize].is_empty());
    let beneath: Vec<_> = inner.into_iter().filter(is_near).collect();

    for round in 1..=ROUNDS {
        for &vertex in &outer {
            // Evening out the boundary makes room for the next move. The last rounds only press.
            let (own, middle) = (press.points[vertex], press.mean(rims[vertex].iter().copied()));
            let evened = if round + 2 <= ROUNDS { own.lerp(middle, 0.4) } else { own };
            if let Some((_, foot)) = solid.hierarchy.nearest(evened, 1.5 * spacing) {
                let clearance = if fit == Fit::Outside { CLEARANCE * spacing } else { 0.0 };
                let foot = foot + (own - foot).normalize_or_zero() * clearance;
                press.approach(
                    vertex,
                    own.lerp(foot, (round as f32 / 4.0).min(1.0)),
                    LEAST_QUALITY,
                );
            }
        }
        for &vertex in &beneath {
            press.approach(
                vertex,
                press.mean(press.neighbours(vertex)),
                press.worst_quality(vertex),
            );
        }
    }
    if fit == Fit::Near {
        press.reach_tips(solid.surface.vertices(), &faces, &rims);
    }
    press.points
}

struct Press<'a> {
    points: Vec<Vec3>,
    tets: &'a [[u32; 4]],
    /// The tets around each vertex.
    stars: Lists<u32>,
    spacing: f32,
    /// A surface that the boundary may not cross, and for each vertex the far sides of its faces there.
    obstacle: Option<(&'a Hierarchy, Lists<[u32; 2]>)>,
}

impl<'a> Press<'a> {
    fn new(mesh: &'a TetMesh, spacing: f32) -> Self {
        Self {
            points: mesh.vertices().to_vec(),
            tets: mesh.tets(),
            stars: mesh.stars(),
            spacing,
            obstacle: None,
        }
    }

    /// With repeats.
    fn neighbours(&self, vertex: usize) -> impl Iterator<Item = u32> {
        let corners = self.stars[vertex].iter().flat_map(|&tet| self.tets[tet as usize]);
        corners.filter(move |&other| other as usize != vertex)
    }

    fn mean(&self, vertices: impl Iterator<Item = u32>) -> Vec3 {
        let sum =
            vertices.map(|vertex| self.points[vertex as usize].extend(1.0)).sum::<glam::Vec4>();
        sum.truncate() / sum.w
    }

    /// Zero if a tet around the vertex is too small.
    fn worst_quality(&self, vertex: usize) -> f32 {
        let cubed = |&tet: &u32| {
            let origin = self.points[vertex];
            let x = self.tets[tet as usize]
                .map(|corner| (self.points[corner as usize] - origin) / self.spacing);
            let volume = (x[1] - x[0]).cross(x[2] - x[0]).dot(x[3] - x[0]) / 6.0;
            let squares: f32 = TET_EDGES.iter().map(|&[a, b]| x[a].distance_squared(x[b])).sum();
            if volume < LEAST_VOLUME {
                0.0
            } else {
                9.0 * volume * volume * (12.0 / squares).powi(3)
            }
        };
        self.stars[vertex].iter().map(cubed).fold(1.0, f32::min).cbrt()
    }

    /// Whether the faces at a vertex miss the obstacle.
    fn is_clear(&self, vertex: usize) -> bool {
        let Some((obstacle, far_sides)) = &self.obstacle else { return true };
        far_sides[vertex].iter().all(|side| {
            let [from, to] = side.map(|at| self.points[at as usize]);
            !obstacle.meets([self.points[vertex], from, to])
        })
    }

    /// Moves a vertex as far toward `target` as leaves its tets this `quality`.
    fn approach(&mut self, vertex: usize, target: Vec3, quality: f32) {
        let start = self.points[vertex];
        for share in [1.0, 0.6, 0.3, 0.1] {
            self.points[vertex] = start.lerp(target, share);
            if self.worst_quality(vertex) >= quality && self.is_clear(vertex) {
                return;
            }
        }
        self.points[vertex] = start;
    }

    /// Pressing to the nearest point rounds off corners and tips, so vertices are drawn out to them.
    fn reach_tips(&mut self, surface: &[Vec3], faces: &[[u32; 3]], rims: &Lists<u32>) {
        let mut tips = vec![(-STICKS_OUT, None); self.points.len()];
        let found = embed::among(&self.points, self.tets, &self.stars, faces, surface);
        for (embedded, &point) in found.iter().zip(surface) {
            let (weight, vertex) =
                (embedded.weights.min_element(), embedded.nearest_corner() as usize);
            if weight < tips[vertex].0 && !rims[vertex].is_empty() {
                tips[vertex] = (weight, Some(point));
            }
        }
        for (vertex, (_, tip)) in tips.into_iter().enumerate() {
            tip.into_iter().for_each(|tip| self.approach(vertex, tip, LEAST_QUALITY));
        }
    }
}
