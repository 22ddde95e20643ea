//! The constraints of position-based cloth.
//!
//! Where the mesh resolves its bending, each triangle is one constraint on its curvature and its stretch.
//! Otherwise hinges turn separately, which is cheaper. Most triangles are then paired up across a hinge, and one constraint with seven rows projects all three.
//! The other hinges are paired up across a triangle. Both save colours, and fetch vertices fewer times.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Lists, Result, Store, element};
use passflow_shaders::kernel;

use super::bending::{Bend, Hinge};
use super::rest::{Rest, Triangle};
use super::{ClothSettings, Fabric};
use crate::constraints::{Constraint, Constraints, Projection};

/// As in `quad.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Quad {
    own_shapes: Vec4,
    other_shapes: Vec4,
    rest_angle: f32,
    padding: [u32; 3],
}
element!(Quad { own_shapes, other_shapes, rest_angle });

/// As in `plate.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Plate {
    shapes: Vec4,
    rows: [Vec4; 3],
}
element!(Plate { shapes, rows });

/// With the bending energy of the other methods.
pub(super) fn plates(
    store: &mut Store,
    rest: &Rest,
    fabric: &Fabric,
    iterations: usize,
) -> Result<Constraints> {
    let plate = |(triangle, bend): (&Triangle, &Bend)| {
        let ([a, b, c], [d, e, f]) = (triangle.corners.into(), bend.tips);
        let springs = bend.springs();
        let plate = Plate { shapes: shapes(triangle, [b, c]), rows: springs.map(|it| it.1) };
        let ([first, second, third], [weft, warp, shear]) =
            (springs.map(|it| it.0), (fabric.stiffnesses() * triangle.area).into());
        let stiffnesses = [first, second, third, weft, warp, shear];
        Constraint::with_repeats([a, b, c, d, e, f], plate).compliance(stiffnesses.map(f32::recip))
    };
    let plates = Vec::from_iter(rest.triangles.iter().zip(&rest.bending.bends).map(plate));
    let kernel = kernel("cloth/plate");
    Ok(Constraints::new(store, &kernel, rest.masses.len(), &plates, Projection::Coloured)?
        .of_material(iterations))
}

/// With separate hinges. Bending comes first, so that stretch has the last word.
pub(super) fn hinged(
    store: &mut Store,
    mesh: &TriangleMesh,
    rest: &Rest,
    settings: &ClothSettings,
    iterations: usize,
) -> Result<Vec<Constraints>> {
    let ClothSettings { ref fabric, ref pbd, projection, .. } = *settings;
    // A compliance, or else a stiffness of classic PBD.
    let of_hinge = |it: &Hinge| pbd.as_ref().map_or(it.stiffness.recip(), |pbd| pbd.bending);
    let of_triangle = |it: &Triangle| match pbd {
        Some(pbd) => [pbd.stretch, pbd.stretch, pbd.shear],
        None => (fabric.stiffnesses() * it.area).recip().into(),
    };
    let pbd_iterations = pbd.as_ref().map(|_| iterations);

    let hinges = rest.bending.hinges.iter().filter(|it| pbd.is_some() || it.stiffness > 0.0);
    let mut is_paired = vec![false; rest.triangles.len()];
    let (mut others, mut quads) = (Vec::new(), Vec::new());
    for hinge in hinges {
        let Hinge { vertices, triangles, rest_angle, .. } = *hinge;
        let pair = triangles.map(|it| &rest.triangles[it]);
        // Jacobi has no order to gain from.
        if projection == Projection::Coloured
            && is_diagonal(mesh, hinge)
            && triangles.iter().all(|&it| !is_paired[it])
        {
            triangles.iter().for_each(|&it| is_paired[it] = true);
            let [own_shapes, other_shapes] =
                [0, 1].map(|it| shapes(pair[it], [vertices[1], vertices[2 + it]]));
            let ([a, b, c], [d, e, f]) = (of_triangle(pair[0]), of_triangle(pair[1]));
            let quad = Constraint::new(
                vertices,
                Quad { own_shapes, other_shapes, rest_angle, padding: [0; 3] },
            );
            quads.push(soften(quad, [of_hinge(hinge), a, b, c, d, e, f], pbd_iterations));
        } else {
            others.push(hinge);
        }
    }
    let (pairs, lone) = match projection {
        Projection::Coloured => pair_up(&others, rest.triangles.len()),
        Projection::Jacobi => (Vec::new(), others),
    };
    let bend = |it: &Hinge| {
        soften(Constraint::new(it.vertices, it.rest_angle), [of_hinge(it)], pbd_iterations)
    };
    let bend_both =
        |(both, pair): ([&Hinge; 2], _)| soften(pair, both.map(of_hinge), pbd_iterations);
    let bends = Vec::from_iter(lone.into_iter().map(bend));
    let pairs = Vec::from_iter(pairs.into_iter().map(bend_both));
    let stretch = |(it, _): (&Triangle, _)| {
        let corners @ [_, first, second] = it.corners.into();
        soften(
            Constraint::new(corners, shapes(it, [first, second])),
            of_triangle(it),
            pbd_iterations,
        )
    };
    let stretches =
        Vec::from_iter(rest.triangles.iter().zip(is_paired).filter(|it| !it.1).map(stretch));
    let count = mesh.vertices().len();
    let all = [
        Constraints::new(store, &kernel("cloth/dihedral"), count, &bends, projection)?,
        Constraints::new(store, &kernel("cloth/dihedral_pair"), count, &pairs, projection)?,
        Constraints::new(store, &kernel("cloth/quad"), count, &quads, projection)?,
        Constraints::new(store, &kernel("cloth/stretch"), count, &stretches, projection)?,
    ];
    Ok(all.map(|it| it.of_material(iterations)).into())
}

/// As in `dihedral_pair.comp`.
type Pair = Constraint<Vec2, 5, 2>;

/// Pairs of `hinges` that are sides of one of so many `triangles`, and those that are left.
fn pair_up<'a>(
    hinges: &[&'a Hinge],
    triangles: usize,
) -> (Vec<([&'a Hinge; 2], Pair)>, Vec<&'a Hinge>) {
    let sides =
        hinges.iter().enumerate().flat_map(|(at, it)| it.triangles.map(|of| (of as u32, at)));
    let (mut left, mut pairs) = (Vec::from_iter(hinges.iter().copied().map(Some)), Vec::new());
    for (triangle, sides) in Lists::group(triangles, sides).iter().enumerate() {
        let mut free = sides.iter().filter_map(|&at| Some((at, left[at]?)));
        let Some(((a, first), (b, second))) = free.next().zip(free.next()) else { continue };
        let [start, end, ..] = first.vertices;
        let corner = if second.vertices[..2].contains(&start) { start } else { end };
        let [([_, one, other, tip], angle), ([.., other_tip], other_angle)] =
            [first, second].map(|it| seen_from(it, triangle, corner));
        // Three triangles around a corner have only four vertices.
        if tip != other_tip {
            let angles = Vec2::new(angle, other_angle);
            pairs.push((
                [first, second],
                Constraint::new([corner, one, other, tip, other_tip], angles),
            ));
            (left[a], left[b]) = (None, None);
        }
    }
    (pairs, left.into_iter().flatten().collect())
}

/// Its vertices and its rest angle, with the edge starting at `corner` and the tip of `triangle` first.
fn seen_from(hinge: &Hinge, triangle: usize, corner: u32) -> ([u32; 4], f32) {
    let Hinge { mut vertices, mut rest_angle, .. } = *hinge;
    for (at, is_reversed) in [(0, vertices[0] != corner), (2, hinge.triangles[0] != triangle)] {
        if is_reversed {
            vertices.swap(at, at + 1);
            rest_angle = -rest_angle;
        }
    }
    (vertices, rest_angle)
}

/// Whether its edge is the longest of either triangle. Those pair a grid up into its cells.
fn is_diagonal(mesh: &TriangleMesh, hinge: &Hinge) -> bool {
    let [start, end, own, other] = hinge.vertices.map(|it| mesh.vertices()[it as usize]);
    [own, other].iter().any(|tip| tip.distance(start).max(tip.distance(end)) <= start.distance(end))
}

/// The gradients of the shape functions at two of a triangle's `vertices`.
fn shapes(triangle: &Triangle, vertices: [u32; 2]) -> Vec4 {
    let corner = |vertex| triangle.corners.to_array().iter().position(|&it| it == vertex);
    let [first, second] = vertices.map(|it| triangle.gradients()[corner(it).unwrap_or(0)]);
    Vec4::from((first, second))
}

fn soften<T, const N: usize, const ROWS: usize>(
    constraint: Constraint<T, N, ROWS>,
    rows: [f32; ROWS],
    pbd_iterations: Option<usize>,
) -> Constraint<T, N, ROWS> {
    match pbd_iterations {
        Some(iterations) => constraint.pbd_stiffness(rows, iterations),
        None => constraint.compliance(rows),
    }
}
