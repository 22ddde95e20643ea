//! Which vertices of a layer are linked, as they would be in cloth.

use glam::Vec3;
use passflow_core::Lists;
use passflow_core::mesh::TriangleMesh;

/// A bend link passes a vertex only if the edges on either side turn by less than 60°.
const STRAIGHT_COSINE: f32 = 0.5;

/// For each vertex, the others that structural, shear or bend links join it to.
pub(super) fn within_layer(mesh: &TriangleMesh) -> Lists<u32> {
    let (sides, points) = (mesh.sides(), mesh.vertices());
    let structural = both_ways(points.len(), &sides.ends);

    let tip = |side: usize| mesh.triangles()[side / 3][side % 3];
    let twins = sides.twins().into_iter().enumerate();
    let shear = twins.filter_map(|(side, twin)| Some([tip(side), tip(twin?)]));

    let heading =
        |from: u32, to: u32| -> Vec3 { (points[to as usize] - points[from as usize]).normalize() };
    let straight_on = |from: u32, through: u32| {
        let cosines = structural[through as usize]
            .iter()
            .map(|&to| (heading(from, through).dot(heading(through, to)), to));
        let (cosine, to) = cosines.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (cosine > STRAIGHT_COSINE).then_some([from, to])
    };
    let bend = (0..).zip(structural.iter()).flat_map(|(from, others)| {
        others.iter().filter_map(move |&through| straight_on(from, through))
    });

    let all: Vec<_> =
        sides.ends.iter().copied().chain(shear).chain(bend).filter(|[a, b]| a != b).collect();
    both_ways(points.len(), &all)
}

fn both_ways(count: usize, links: &[[u32; 2]]) -> Lists<u32> {
    Lists::group(count, links.iter().flat_map(|&[a, b]| [(a, b), (b, a)])).sorted_unique()
}
