//! The bodies as triangles, for the solvers that they are coupled to.

use std::collections::HashMap;

use glam::Vec3;
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::{Pose, Result, Store};

use super::RigidBodies;
use super::outline::{Matter, Outline};
use crate::environment::SharedMaterial;

/// The triangles that all the bodies would like to keep to, and those that one has at least and at
/// most where its shape asks for more.
const USUAL_TRIANGLES: usize = 300_000;
const TRIANGLES_EACH: [usize; 2] = [108, 1500];
/// Across a round shape. It then lacks under 1% of its volume.
const ROUND_CELLS: f32 = 11.0;
/// What the solvers take for a triangle, in their largest buffer and in all.
const TRIANGLE_BYTES: [f64; 2] = [128.0, 1000.0];

/// The bodies of one group.
pub(crate) struct Shell {
    /// About the centre of mass, in the body's own axes.
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Where each centre of mass starts.
    pub poses: Vec<Pose>,
    pub matter: Matter,
    pub material: SharedMaterial,
}

impl RigidBodies {
    /// Each group's surface, with edges no longer than `edge` if that takes few enough triangles.
    pub(crate) fn shells(&self, store: &Store, edge: f32) -> Result<Vec<Shell>> {
        let most = (USUAL_TRIANGLES / self.count()).clamp(TRIANGLES_EACH[0], TRIANGLES_EACH[1]);
        let of_group = |members: &super::Members| {
            let (group, matter) = (&members.group, members.matter);
            let (points, triangles) = tessellate(&group.outline, edge, most)?;
            let is_centred = matches!(group.outline, Outline::Hull(_));
            let points = points
                .into_iter()
                .map(|it| if is_centred { it } else { it - matter.centre })
                .collect();
            let centred = |pose: &Pose| Pose { position: pose.apply(matter.centre), ..*pose };
            let poses = group.poses.iter().map(centred).collect();
            Ok(Shell { points, triangles, poses, matter, material: members.material.clone() })
        };
        let shells: Vec<_> = self.groups.iter().map(of_group).collect::<Result<_>>()?;
        let count: usize = shells.iter().map(|it| it.triangles.len() * it.poses.len()).sum();
        let [largest, total] = TRIANGLE_BYTES.map(|bytes| bytes * count as f64);
        store.require_room(&format!("{count} triangles of rigid bodies"), largest, total)?;
        Ok(shells)
    }
}

type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

/// With as few triangles as show its shape.
pub(super) fn coarse_surface(outline: &Outline) -> Result<TriangleMesh> {
    let (points, triangles) = tessellate(outline, f32::MAX, TRIANGLES_EACH[1])?;
    let centre = if let Outline::Hull(hull) = outline { hull.centre } else { Vec3::ZERO };
    TriangleMesh::new(points.into_iter().map(|it| it + centre).collect(), triangles)
}

fn tessellate(outline: &Outline, edge: f32, most: usize) -> Result<Triangles> {
    let refined = |mut mesh: Triangles| {
        while longest_edge(&mesh) > 2.0 * edge && 4 * mesh.1.len() <= most {
            mesh = quartered(mesh);
        }
        mesh
    };
    let (shape, edge) = match *outline {
        Outline::Hull(ref hull) => {
            return Ok(refined(fans(hull.facets.iter().map(|facet| &facet.corners[..]))));
        }
        Outline::Compound(ref it) => {
            return Ok(refined((it.surface.vertices().into(), it.surface.triangles().into())));
        }
        Outline::Round { radius, height, is_cone } => {
            let shape = if is_cone {
                Shape::Cone { radius, height }
            } else {
                Shape::Cylinder { radius, height }
            };
            (shape, 2.0 * radius / ROUND_CELLS)
        }
        Outline::Block { half_sides, rounding: 0.0 } => (Shape::Box(2.0 * half_sides), edge),
        Outline::Block { half_sides, rounding: radius } => {
            let capsule = Shape::Capsule { radius, length: 2.0 * half_sides.y };
            let shape = if half_sides.y > 0.0 { capsule } else { Shape::Sphere(radius) };
            (shape, 2.0 * radius / ROUND_CELLS)
        }
    };
    let longest = shape.sides().unwrap_or_default().max_element();
    let mut cells = ((longest / edge).round() as usize).clamp(1, most / 8);
    loop {
        let mesh = TriangleMesh::from_shape(shape, cells + 1)?;
        if mesh.triangles().len() <= most || cells == 1 {
            return Ok((mesh.vertices().to_vec(), mesh.triangles().to_vec()));
        }
        cells = (cells * 7 / 8).max(1);
    }
}

/// Triangles that fill convex `polygons`, and share their corners.
fn fans<'a>(polygons: impl Iterator<Item = &'a [Vec3]>) -> Triangles {
    let (mut points, mut numbers, mut triangles) = (Vec::new(), HashMap::new(), Vec::new());
    for corners in polygons {
        let mut number = |point: &Vec3| {
            *numbers.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
                points.push(*point);
                points.len() as u32 - 1
            })
        };
        let corners: Vec<_> = corners.iter().map(&mut number).collect();
        triangles.extend(corners[1..].windows(2).map(|side| [corners[0], side[0], side[1]]));
    }
    (points, triangles)
}

fn quartered((points, triangles): Triangles) -> Triangles {
    let quarters = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| points[at as usize]);
        let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
        [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
    };
    let faces: Vec<_> = triangles.iter().flat_map(quarters).collect();
    fans(faces.iter().map(|face| &face[..]))
}

fn longest_edge((points, triangles): &Triangles) -> f32 {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    sides.map(|(a, b)| points[a as usize].distance(points[b as usize])).fold(0.0, f32::max)
}
