//! The polygons, groups and materials that a mesh's file had, for writing it back as it came.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

/// What a file says of some faces. A name is empty where it gives none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    pub object: String,
    pub group: String,
    pub material: String,
    /// OBJ's smoothing group.
    pub smoothing: String,
}

/// Where a triangle has come from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Provenance {
    /// The number of its polygon, whose triangles are in a row.
    pub polygon: u32,
    /// Whether its first corner is that polygon's first.
    pub leads: bool,
    /// The number of its labels.
    pub labels: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygons {
    /// For each triangle.
    pub provenances: Vec<Provenance>,
    pub labels: Vec<Labels>,
    /// The files that define the materials.
    pub libraries: Vec<PathBuf>,
}

/// A face to write.
pub struct Polygon<'a> {
    /// Each as 3 × its triangle + its place in that.
    pub corners: Vec<usize>,
    pub triangles: Range<usize>,
    pub labels: Option<&'a Labels>,
}

impl Polygons {
    /// Joins the `triangles` of a mesh with these `polygons`, or those of several copies of it. A polygon that
    /// repairs have broken up stays so.
    pub fn join<'a>(polygons: Option<&'a Self>, triangles: &[[u32; 3]]) -> Vec<Polygon<'a>> {
        let lone = |at: usize, labels| Polygon {
            corners: (3 * at..3 * at + 3).collect(),
            triangles: at..at + 1,
            labels,
        };
        let Some(Self { provenances, labels, .. }) = polygons else {
            return (0..triangles.len()).map(|at| lone(at, None)).collect();
        };
        let (mut all, mut start) = (Vec::new(), 0);
        let runs = || provenances.chunk_by(|a, b| a.polygon == b.polygon);
        for run in (0..triangles.len() / provenances.len()).flat_map(|_| runs()) {
            let (range, labels) = (start..start + run.len(), labels.get(run[0].labels as usize));
            let first = 3 * (start + run.iter().position(|it| it.leads).unwrap_or(0));
            match (run.len() > 1).then(|| rim(triangles, range.clone(), first)).flatten() {
                Some(corners) => all.push(Polygon { corners, triangles: range, labels }),
                None => all.extend(range.map(|at| lone(at, labels))),
            }
            start += run.len();
        }
        all
    }
}

/// The corners around some `triangles`, from the vertex of the `first`, if they make one loop.
fn rim(triangles: &[[u32; 3]], range: Range<usize>, first: usize) -> Option<Vec<usize>> {
    let vertex = |corner: usize| triangles.as_flattened()[corner];
    let side = |corner: usize| ([vertex(corner), triangles[corner / 3][(corner + 1) % 3]], corner);
    let sides = HashMap::<_, _>::from_iter((3 * range.start..3 * range.end).map(side));
    let outer = sides.iter().filter(|&(&[from, to], _)| !sides.contains_key(&[to, from]));
    let mut next = HashMap::<_, _>::from_iter(
        outer.clone().map(|(&[from, to], &corner)| (from, (corner, to))),
    );
    let (mut corners, mut at) = (Vec::new(), vertex(first));
    while let Some((corner, to)) = next.remove(&at) {
        corners.push(corner);
        at = to;
    }
    (corners.len() == outer.count() && corners.len() == range.len() + 2).then_some(corners)
}
