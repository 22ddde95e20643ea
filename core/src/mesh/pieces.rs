//! The separate pieces of a mesh.

use crate::Lists;

/// For each of `count` points, the lowest-numbered one that `cells` join it to.
pub fn roots<const N: usize>(count: usize, cells: impl IntoIterator<Item = [u32; N]>) -> Vec<u32> {
    let mut parents: Vec<u32> = (0..count as u32).collect();
    for cell in cells {
        let roots = cell.map(|mut at| {
            while parents[at as usize] != at {
                parents[at as usize] = parents[parents[at as usize] as usize];
                at = parents[at as usize];
            }
            at
        });
        let lowest = roots.into_iter().min().unwrap_or_default();
        roots.into_iter().for_each(|root| parents[root as usize] = lowest);
    }
    // A parent is never after its child, so it has been settled first.
    (0..count).for_each(|at| parents[at] = parents[parents[at] as usize]);
    parents
}

/// The points of each piece, in order.
pub fn pieces<const N: usize>(count: usize, cells: &[[u32; N]]) -> Lists<u32> {
    let by_root: Lists<u32> =
        Lists::group(count, roots(count, cells.iter().copied()).into_iter().zip(0..));
    by_root
        .iter()
        .filter(|members| !members.is_empty())
        .map(|members| members.iter().copied())
        .collect()
}
