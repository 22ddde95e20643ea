//! The triangles of marching cubes, worked out for each way that a cube's corners can lie.
//!
//! Corner `x + 2y + 4z` has that bit of a case, set if it is inside. An edge is its lower corner,
//! plus 8 times its axis. What crosses a face depends on that face alone, so cubes always agree.

/// The number of triangles, and then their edges.
pub(super) type Case = [u32; 16];

pub(super) fn cases() -> Vec<Case> {
    (0..256).map(case).collect()
}

fn case(inside: u32) -> Case {
    let mut segments: Vec<_> = faces().flat_map(|face| crossings(face, inside)).collect();
    let mut edges = Vec::new();
    while let Some([first, mut next]) = segments.pop() {
        let mut outline = vec![first];
        while let Some(at) = segments.iter().position(|segment| segment[0] == next) {
            outline.push(next);
            next = segments.swap_remove(at)[1];
        }
        edges.extend(fan(outline));
    }
    let mut case = [edges.len() as u32 / 3; 16];
    case[1..=edges.len()].copy_from_slice(&edges);
    case
}

/// Each face's corners, anticlockwise from outside the cube.
fn faces() -> impl Iterator<Item = [u32; 4]> {
    (0..3).flat_map(|axis| {
        let [normal, a, b] = [0, 1, 2].map(|turn| 1 << ((axis + turn) % 3));
        [[0, b, a + b, a], [0, a, a + b, b].map(|corner| corner + normal)]
    })
}

fn sides(face: [u32; 4]) -> [u32; 4] {
    [0, 1, 2, 3].map(|side| {
        let (from, to) = (face[side], face[(side + 1) % 4]);
        from.min(to) + 8 * (from ^ to).ilog2()
    })
}

/// The surface's lines across a face. Each cuts off a run of outside corners, so two inside
/// corners on a diagonal stay joined, as a thin sheet should.
fn crossings(face: [u32; 4], inside: u32) -> impl Iterator<Item = [u32; 2]> {
    let is_inside = move |corner: usize| inside >> face[corner % 4] & 1 == 1;
    (0..4).filter(move |&side| is_inside(side) && !is_inside(side + 1)).filter_map(move |left| {
        let entered = (left + 1..left + 4).find(|&side| is_inside(side + 1))?;
        Some([entered % 4, left].map(|side| sides(face)[side]))
    })
}

/// A fan with no diagonal on a face of the cube, which the next cube might use too.
fn fan(mut outline: Vec<u32>) -> Vec<u32> {
    let share_a_face =
        |a, b| faces().map(sides).any(|sides| sides.contains(&a) && sides.contains(&b));
    for _ in 0..outline.len() {
        if outline[2..outline.len() - 1].iter().any(|&other| share_a_face(outline[0], other)) {
            outline.rotate_left(1);
        }
    }
    outline[1..].array_windows().flat_map(|&[b, c]| [outline[0], b, c]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_across_faces_are_left_open_or_lie_on_one() {
        for (inside, case) in (0..).zip(cases()) {
            let triangles = case[1..=3 * case[0] as usize].chunks(3);
            let edges: Vec<_> =
                triangles.flat_map(|it| [[it[0], it[1]], [it[1], it[2]], [it[2], it[0]]]).collect();
            let lines: Vec<_> = faces().flat_map(|face| crossings(face, inside)).collect();
            assert!(lines.iter().all(|line| edges.contains(line)), "{inside}");
            for &[a, b] in edges.iter().filter(|edge| !lines.contains(edge)) {
                let is_on_face = faces().map(sides).any(|it| it.contains(&a) && it.contains(&b));
                assert!(edges.contains(&[b, a]) && !is_on_face, "{inside}");
            }
        }
    }
}
