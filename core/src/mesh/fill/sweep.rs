//! Fills a plate or a beam by sweeping one of its sections along an axis.
//!
//! A lattice would need cells as small as the body is thick. Prisms can be flat, and since their
//! edges run straight across it they still bend.

use glam::{DMat2, DMat3, DVec2, DVec3, Vec3};

use super::section::{STRAY, Section, Tiling, rim_between};
use crate::mesh::{Hierarchy, Solid, TetMesh};

/// A beam or a plate is this many times as long as it is thick, at least.
const SLENDER: f64 = 6.5;
/// By default a plate has about this many cells, with a number along it that is between these.
const USUAL_CELLS: f64 = 40.0;
const CELLS_ALONG: [f64; 2] = [12.0, 20.0];
const MOST_RESOLUTION: usize = 150;

/// A sweep stands for the solid if its volume is within this share, and its boundary within this share of the
/// thickness.
const VOLUME_ERROR: f64 = 0.06;
const SURFACE_ERROR: f64 = 0.35;

/// A vertex goes at most this share of the way along an edge, to the rim of a clamp.
const LONGEST_WARP: f64 = 0.85;

struct Sweep<'a> {
    solid: &'a Solid,
    /// The axis is its z.
    frame: DMat3,
    origin: DVec3,
    cell: f64,
    thickness: f64,
}

impl TetMesh {
    /// Fills a slender `solid` with prisms, if it has nearly the same section all along some axis. There are
    /// vertices on the rim of the part that `is_clamped`.
    #[doc(hidden)]
    pub fn swept(
        solid: &Solid,
        resolution: Option<usize>,
        is_clamped: &dyn Fn(Vec3) -> bool,
    ) -> Option<Self> {
        let (vertices, moments) = (solid.surface.vertices(), solid.moments());
        let sides = moments.sides();
        let usual = (USUAL_CELLS * sides.x / sides.z).sqrt().clamp(CELLS_ALONG[0], CELLS_ALONG[1]);
        let resolution = resolution.unwrap_or(usual as usize + 1);
        let thickness = sides.min_element().min(4.0 * solid.volume / solid.surface.area());
        (sides.x > SLENDER * thickness && (2..=MOST_RESOLUTION).contains(&resolution))
            .then_some(())?;
        let (origin, cell) = (vertices[0].as_dvec3(), sides.x / (resolution - 1) as f64);
        let is_distinct = |side: &f64| {
            (sides / *side - 1.0).abs().cmplt(DVec3::splat(0.01)).bitmask().count_ones() == 1
        };
        let sweeps =
            [sides.y, sides.x, sides.z].into_iter().filter(is_distinct).filter_map(|side| {
                let axis = moments.axis(side).try_normalize()?;
                let (x, y) = axis.any_orthonormal_pair();
                let sweep =
                    Sweep { solid, frame: DMat3::from_cols(x, y, axis), origin, cell, thickness };
                sweep.fill(is_clamped).filter(|mesh| sweep.fits(mesh))
            });
        // Of those that fit alike, a plate's is the first.
        sweeps.min_by_key(|mesh| (100.0 * (mesh.volume() / solid.volume - 1.0).abs()) as u32)
    }
}

impl Sweep<'_> {
    fn fill(&self, is_clamped: &dyn Fn(Vec3) -> bool) -> Option<TetMesh> {
        let local = |it: &Vec3| self.frame.transpose() * (it.as_dvec3() - self.origin);
        let vertices = Vec::from_iter(self.solid.surface.vertices().iter().map(local));
        let heights = || vertices.iter().map(|it| it.z);
        let (low, high) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
        // The ends may be rounded or chamfered.
        let inset = (self.thickness / 2.0).min((high - low) / 4.0);
        let section = |z: f64| {
            Section::new(&vertices, &self.solid.closed, z.max(low + inset).min(high - inset))
        };
        let world = |at: DVec2, z: f64| (self.frame * at.extend(z) + self.origin).as_vec3();

        let middle = low.midpoint(high);
        let is_clamped_there = |at| is_clamped(world(at, middle));
        let outline = section(middle)?.simplified(self.cell, &is_clamped_there);
        let (mut tiling, (centre, spread)) = (outline.tiled(self.cell)?, outline.spread());
        tiling.warp(&is_clamped_there);
        let count = ((high - low) / self.cell).round().max(1.0) as usize;
        let level = |at| DVec2::Y * (low + (high - low) * at as f64 / count as f64);
        let mut levels = Vec::from_iter((0..=count).map(level));
        let steps = (1..count).flat_map(|at| [[at, at - 1], [at, at + 1]]);
        warp(&mut levels, steps, &|at| is_clamped(world(centre, at.y)), |_, _| true);

        // Each layer takes the centroid and the second moments of its own section, which set its stiffness.
        let layer = |level: &DVec2| {
            let (own_centre, own_spread) = section(level.y)?.spread();
            let map: DMat2 = own_spread * spread.inverse();
            let place = |&at: &DVec2| world(own_centre + map * (at - centre), level.y);
            Some(Vec::from_iter(tiling.points.iter().map(place)))
        };
        let points = levels.iter().map(layer).collect::<Option<Vec<_>>>()?.concat();
        let size = tiling.points.len() as u32;
        let prism = |(layer, mut corners): (u32, [u32; 3])| {
            // Neighbours then split the face between them alike.
            corners.sort_unstable();
            let [[a, b, c], [d, e, f]] =
                [layer, layer + 1].map(|it| corners.map(|at| at + it * size));
            [[a, b, c, f], [a, b, e, f], [a, d, e, f]]
        };
        let prisms =
            (0..count as u32).flat_map(|layer| tiling.triangles.iter().map(move |&it| (layer, it)));
        TetMesh::new(points, prisms.flat_map(prism).collect()).ok()
    }

    fn fits(&self, mesh: &TetMesh) -> bool {
        let (faces, reach) =
            (mesh.boundary(), (SURFACE_ERROR * self.thickness).max(1.5 * STRAY * self.cell) as f32);
        let boundary = Hierarchy::new(mesh.vertices(), &faces);
        let is_near = |from: &Hierarchy, to: &Hierarchy| {
            from.faces.iter().all(|&[a, b, c]| {
                [a, (a + b + c) / 3.0].iter().all(|&at| to.nearest(at, reach).is_some())
            })
        };
        (mesh.volume() / self.solid.volume - 1.0).abs() < VOLUME_ERROR
            && is_near(&boundary, &self.solid.hierarchy)
            && is_near(&self.solid.hierarchy, &boundary)
    }
}

impl Tiling {
    /// Its outlines keep their shape, and its triangles a good part of their areas.
    fn warp(&mut self, is_clamped: &dyn Fn(DVec2) -> bool) {
        let Self { points, triangles, neighbours } = self;
        let before = points.clone();
        let may_move = |&[from, to]: &[usize; 2]| {
            neighbours.get(from).is_none_or(|ends| {
                let [back, ahead] = ends.map(|it| (before[it] - before[from]).normalize());
                ends.contains(&to) && back.perp_dot(ahead).abs() < 1e-3
            })
        };
        let edges = triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, a], [b, c], [c, b], [c, a], [a, c]]);
        let area = |points: &[DVec2], triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|it| points[it as usize]);
            (b - a).perp_dot(c - a)
        };
        let is_sound = |points: &[DVec2], moved: usize| {
            let mut around = triangles.iter().filter(|it| it.contains(&(moved as u32)));
            around.all(|it| area(points, it) > 0.1 * area(&before, it))
        };
        warp(
            points,
            edges.map(|it| it.map(|at| at as usize)).filter(may_move),
            is_clamped,
            is_sound,
        );
    }
}

/// Where one of the `edges` leaves a clamp, moves its first point to the rim, as in isosurface stuffing. The
/// shortest moves come first.
fn warp(
    points: &mut [DVec2],
    edges: impl Iterator<Item = [usize; 2]>,
    is_clamped: &dyn Fn(DVec2) -> bool,
    is_sound: impl Fn(&[DVec2], usize) -> bool,
) {
    let clamped = Vec::from_iter(points.iter().map(|&it| is_clamped(it)));
    let to_rim = |[from, to]: [usize; 2]| {
        let rim = rim_between([points[from], points[to]], is_clamped)?;
        Some((rim.distance(points[from]), [from, to], rim))
    };
    let mut moves =
        Vec::from_iter(edges.filter(|&[a, b]| clamped[a] != clamped[b]).filter_map(to_rim));
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut is_on_rim = vec![false; points.len()];
    for (way, [from, to], rim) in moves {
        if !is_on_rim[from]
            && !is_on_rim[to]
            && way < LONGEST_WARP * points[from].distance(points[to])
        {
            let old = std::mem::replace(&mut points[from], rim);
            is_on_rim[from] = is_sound(points, from);
            points[from] = if is_on_rim[from] { rim } else { old };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use glam::Quat;

    use super::*;
    use crate::Result;
    use crate::mesh::{Moments, Shape, TriangleMesh};

    /// A `profile` of radii and heights, turned about a slanted axis.
    fn revolved(profile: &[[f32; 2]]) -> Result<Solid> {
        let (count, slant) =
            (profile.len() as u32, Quat::from_scaled_axis(Vec3::new(0.4, 0.1, 0.7)));
        let ring = |at| {
            let turn = slant * Quat::from_rotation_y(TAU * at as f32 / 24.0);
            profile.iter().map(move |&[radius, height]| turn * Vec3::new(radius, height, 0.0))
        };
        let quad = |at: u32| {
            let next = at - at % count + (at + 1) % count;
            let [a, b, c, d] = [at, next, next + count, at + count].map(|it| it % (24 * count));
            [[a, c, b], [a, d, c]]
        };
        Solid::new(&TriangleMesh::new(
            (0..24).flat_map(ring).collect(),
            (0..24 * count).flat_map(quad).collect(),
        )?)
    }

    #[test]
    fn washers_tubes_and_tapered_ones_keep_their_volume_and_their_moments() -> Result<()> {
        for profile in [
            [[0.4, 0.0], [1.0, 0.0], [1.0, 0.02], [0.4, 0.02]],
            [[0.08, 0.0], [0.1, 0.0], [0.1, 3.0], [0.08, 3.0]],
            [[0.05, 0.0], [0.1, 0.0], [0.06, 3.0], [0.03, 3.0]],
        ] {
            let solid = revolved(&profile)?;
            let mesh = TetMesh::swept(&solid, None, &|_| false).unwrap();
            let own = Moments::of(mesh.vertices(), mesh.tets().iter().copied()).sides();
            let exact = solid.moments();
            assert!((own / exact.sides()).abs_diff_eq(DVec3::ONE, 0.01), "{profile:?}: {own}");
            let (fullness, count) = (solid.volume / mesh.volume(), mesh.tets().len());
            assert!(
                (fullness - 1.0).abs() < 0.02 && count < 4000,
                "{profile:?}: {fullness}, {count}"
            );
        }
        Ok(())
    }

    #[test]
    fn blocks_and_bodies_whose_sections_differ_are_left_to_the_lattice() -> Result<()> {
        let cup = Shape::Cup { radius: 1.0, height: 1.0, wall: 0.02 };
        for shape in
            [Shape::Box(Vec3::new(3.0, 1.0, 1.0)), Shape::Torus { radius: 1.0, tube: 0.05 }, cup]
        {
            let solid = Solid::new(&TriangleMesh::from_shape(shape, 24)?)?;
            assert!(TetMesh::swept(&solid, None, &|_| false).is_none(), "{shape:?}");
        }
        Ok(())
    }
}
