//! Tethers from each vertex to its nearest pins, after Kim, Chentanez and Müller (2012).
//!
//! A tether is as long as the way through the cloth, plus twice what a hanging strip of that fabric
//! would really stretch. So a strip keeps its own stretch, and loses what too few iterations add.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, UVec2, Vec2, Vec4};
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Buffer, Lists, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Fabric;
use super::rest::Rest;
use crate::stepping::{MaterialScale, Moduli, State};

/// As in `tether.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Tether {
    anchors: UVec2,
    lengths: Vec2,
    vertex: u32,
    /// The length that each m/s² of gravity adds.
    give: f32,
}
element!(Tether { anchors, lengths, vertex, give });

/// A way through the cloth to a pinned vertex.
#[derive(Clone, Copy)]
struct Way {
    length: f64,
    anchor: u32,
}

const NO_WAY: Way = Way { length: f64::INFINITY, anchor: 0 };

pub(super) struct Tethers(Buffer<Tether>);

impl Tethers {
    pub fn moduli(&self, scale: MaterialScale) -> Moduli {
        Moduli::of(self.0, &[5], scale.density / scale.stiffness)
    }

    pub fn new(
        store: &mut Store,
        mesh: &TriangleMesh,
        rest: &Rest,
        pinned: &[bool],
        fabric: &Fabric,
    ) -> Self {
        let ways = nearest_ways(mesh, pinned, rest.spacing.into());
        let lengths = ways.iter().map(|[first, _]| first.length).filter(|it| it.is_finite());
        let longest = lengths.fold(0.0, f64::max) as f32;
        let give =
            fabric.area_density * longest * longest / fabric.stiffnesses().truncate().min_element();
        let tether = |(vertex, &[first, second]): (u32, &[Way; 2])| {
            let both = [first, if second.length.is_finite() { second } else { first }];
            let (anchors, lengths) =
                (both.map(|way| way.anchor).into(), both.map(|way| way.length as f32).into());
            (first.length.is_finite() && !pinned[vertex as usize]).then_some(Tether {
                anchors,
                lengths,
                vertex,
                give,
            })
        };
        Self(store.upload("tethers", &(0..).zip(&ways).filter_map(tether).collect::<Vec<_>>()))
    }

    pub fn project(&self, g: &mut Graph, state: &State, displacement: Buffer<Vec4>) {
        g.pass(&kernel("cloth/tether"))
            .read("clock", state.clock.state)
            .read("tethers", self.0)
            .read("positions", state.positions)
            .update("displacement", displacement)
            .over(self.0.len());
    }
}

/// For each vertex, the ways to the two nearest patches of pinned vertices.
fn nearest_ways(mesh: &TriangleMesh, pinned: &[bool], spacing: f64) -> Vec<[Way; 2]> {
    let fans = mesh.fans();
    let (mut nearest, mut is_left) = (vec![[NO_WAY; 2]; pinned.len()], pinned.to_vec());
    for seed in 0..pinned.len() {
        let (mut patch, mut unseen) = (Vec::new(), vec![seed as u32]);
        while let Some(vertex) = unseen.pop() {
            if std::mem::take(&mut is_left[vertex as usize]) {
                patch.push(vertex);
                unseen.extend(fans[vertex as usize].as_flattened());
            }
        }
        let limit = |vertex: u32| nearest[vertex as usize][1].length + 2.0 * spacing;
        for (vertex, way) in spread(mesh, &fans, &patch, limit) {
            let [first, second] = &mut nearest[vertex as usize];
            if way.length < first.length {
                *second = std::mem::replace(first, way);
            } else if way.length < second.length {
                *second = way;
            }
        }
    }
    nearest
}

/// The shortest ways from `anchors`, as far as each vertex's `limit`. They cut across triangles, so
/// on a flat mesh they are straight.
fn spread(
    mesh: &TriangleMesh,
    fans: &Lists<[u32; 2]>,
    anchors: &[u32],
    limit: impl Fn(u32) -> f64,
) -> HashMap<u32, Way> {
    let point = |vertex: u32| mesh.vertices()[vertex as usize].as_dvec3();
    let mut ways: HashMap<_, _> =
        anchors.iter().map(|&anchor| (anchor, Way { length: 0.0, anchor })).collect();
    let mut front: BinaryHeap<_> = anchors.iter().map(|&anchor| Reverse((0, anchor))).collect();
    while let Some(Reverse((bits, vertex))) = front.pop() {
        let own = ways[&vertex];
        if bits != own.length.to_bits() {
            continue;
        }
        for [beside, target] in fans[vertex as usize].iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let other = ways.get(&beside).filter(|way| way.anchor == own.anchor);
            let corners = [vertex, beside, target].map(point);
            let across = other.and_then(|other| across(corners, own.length, other.length));
            let length = across.unwrap_or(own.length + corners[0].distance(corners[2]));
            // On a curved mesh a way across can come out shorter than a straight line.
            let length = length.max(point(own.anchor).distance(corners[2]));
            let known = ways.get(&target).map_or(limit(target), |way| way.length * (1.0 - 1e-5));
            if length < known {
                ways.insert(target, Way { length, ..own });
                front.push(Reverse((length.to_bits(), target)));
            }
        }
    }
    ways
}

/// How far a triangle's third corner is from a source at these distances from the first two, if the
/// straight way passes between them.
fn across([a, b, c]: [DVec3; 3], to_a: f64, to_b: f64) -> Option<f64> {
    let (base, along) = (a.distance(b), (b - a).normalize());
    let target = DVec2::new((c - a).dot(along), (c - a).cross(along).length());
    let x = (to_a * to_a - to_b * to_b + base * base) / (2.0 * base);
    let source = DVec2::new(x, -(to_a * to_a - x * x).sqrt());
    let crossing = source.x + (target.x - source.x) * source.y / (source.y - target.y);
    (0.0..=base).contains(&crossing).then(|| source.distance(target))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use passflow_core::Result;
    use passflow_core::mesh::Shape;

    use super::*;

    #[test]
    fn ways_over_a_folded_sheet_are_as_long_as_when_it_is_flat() -> Result<()> {
        let flat = TriangleMesh::from_shape(Shape::Sheet(Vec2::ONE), 21)?;
        let folded = flat.mapped(|at| Vec3::new(at.x, at.z.max(0.0), at.z.min(0.0)))?;
        let pinned: Vec<_> = (0..441).map(|vertex| [0, 20, 440].contains(&vertex)).collect();
        for (ways, point) in nearest_ways(&folded, &pinned, 0.05).iter().zip(flat.vertices()) {
            let mut exact = [0, 20, 440].map(|anchor| flat.vertices()[anchor].distance(*point));
            exact.sort_by(f32::total_cmp);
            assert!((0..2).all(|at| (ways[at].length as f32 - exact[at]).abs() < 1e-4), "{point}");
        }
        Ok(())
    }
}
