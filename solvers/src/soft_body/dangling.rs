//! Keeps a cut from leaving tets that dangle by a vertex or an edge.
//!
//! Such a tet would flap about, and each costs the solver iterations.

use passflow_core::mesh::roots;

/// Moves each such tet across the cut, to the tets that it shares faces with. `is_beyond` has the side of
/// each vertex, and `leaves` that of each tet.
pub(super) fn reassign(tets: &[[u32; 4]], is_beyond: &[bool], leaves: &mut [bool]) {
    let is_crossed =
        |tet: &[u32; 4]| tet.iter().any(|&at| is_beyond[at as usize] != is_beyond[tet[0] as usize]);
    let mut is_near = vec![false; is_beyond.len()];
    tets.iter().filter(|tet| is_crossed(tet)).flatten().for_each(|&at| is_near[at as usize] = true);
    // Those that the plane crosses, and all that can share a face with them.
    let near_corners = |tet: usize| tets[tet].iter().filter(|&&at| is_near[at as usize]).count();
    let near: Vec<usize> = (0..tets.len()).filter(|&tet| near_corners(tet) >= 3).collect();

    let joints = shared_faces(near.iter().map(|&tet| tets[tet]));
    let side = |place: u32| leaves[near[place as usize]];
    let parts = roots(near.len(), joints.into_iter().filter(|&[a, b]| side(a) == side(b)));
    let mut is_anchored = vec![false; near.len()];
    let mut uses = Vec::with_capacity(4 * near.len());
    for (&tet, &part) in near.iter().zip(&parts) {
        is_anchored[part as usize] |= !is_crossed(&tets[tet]);
        uses.extend(tets[tet].map(|vertex| (vertex, leaves[tet], part)));
    }
    uses.sort_unstable();

    // A thin shaving that touches nothing else on its side is a piece in its own right.
    let mut is_dangling = vec![false; near.len()];
    for at_vertex in uses.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let parts = at_vertex.iter().map(|&(.., part)| part as usize);
        let holder = parts.clone().max_by_key(|&part| is_anchored[part]);
        parts.for_each(|part| is_dangling[part] |= !is_anchored[part] && Some(part) != holder);
    }
    near.iter().zip(parts).for_each(|(&tet, part)| leaves[tet] ^= is_dangling[part as usize]);
}

/// The pairs that share a face, by their places among the `tets`.
fn shared_faces(tets: impl Iterator<Item = [u32; 4]>) -> Vec<[u32; 2]> {
    let faces_of = |(mut corners, place): ([u32; 4], u32)| {
        corners.sort_unstable();
        let [a, b, c, d] = corners;
        [[a, b, c], [a, b, d], [a, c, d], [b, c, d]].map(|face| (face, place))
    };
    let mut faces: Vec<_> = tets.zip(0..).flat_map(faces_of).collect();
    faces.sort_unstable();
    faces.array_windows().filter(|[a, b]| a.0 == b.0).map(|[a, b]| [a.1, b.1]).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use passflow_core::Result;
    use passflow_core::mesh::{Shape, TetMesh};

    use super::*;

    #[test]
    fn a_ball_that_is_cut_anywhere_is_left_in_two_pieces_that_hold_by_their_faces() -> Result<()> {
        let mesh = TetMesh::from_shape(Shape::Sphere(1.0), 9)?;
        let joints = shared_faces(mesh.tets().iter().copied());
        let pieces = |leaves: &[bool]| {
            let kept = joints.iter().filter(|[a, b]| leaves[*a as usize] == leaves[*b as usize]);
            roots(leaves.len(), kept.copied()).into_iter().zip(0..).filter(|(a, b)| a == b).count()
        };
        let mut unswept = 0;
        for turn in (0..40_u8).map(f32::from) {
            let normal = Vec3::new(turn.sin(), (2.3 * turn).cos(), 0.4).normalize();
            // A regular lattice leaves none dangling, so its vertices are shaken.
            let shake = |at: u32| 0.15 * (1234.5 * at as f32).sin();
            let height =
                |at: u32| mesh.vertices()[at as usize].dot(normal) - 0.01 * turn + shake(at);
            let is_beyond =
                Vec::from_iter((0..mesh.vertices().len() as u32).map(|at| height(at) > 0.0));
            let by_centre = |tet: &[u32; 4]| tet.map(height).iter().sum::<f32>() > 0.0;
            let mut leaves = Vec::from_iter(mesh.tets().iter().map(by_centre));
            unswept += pieces(&leaves);
            reassign(mesh.tets(), &is_beyond, &mut leaves);
            assert_eq!(pieces(&leaves), 2, "across {normal}");
        }
        assert!(unswept > 2 * 40);
        Ok(())
    }
}
