//! Where a plane cuts a solid, as outlines and as triangles.

use std::collections::BTreeMap;

use glam::{DMat2, DVec2, DVec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

/// An outline may stray from the surface by this share of a cell, or of the section's breadth if that is less.
/// A circle then has eight sides.
pub(super) const STRAY: f64 = 0.08;

/// A rim that is within this share of a side from its corner counts as there.
const LEAST_PART: f64 = 0.1;

/// Closed outlines, which have the solid on their left.
pub(super) struct Section(Vec<Vec<DVec2>>);

/// The triangles that fill a section.
pub(super) struct Tiling {
    pub points: Vec<DVec2>,
    pub triangles: Vec<[u32; 3]>,
    /// The points before and after each of the first points, which lie on outlines.
    pub neighbours: Vec<[usize; 2]>,
}

impl Section {
    /// Of a closed surface, where z is `height`. None if it misses that, or the surface branches there.
    pub fn new(vertices: &[DVec3], faces: &[[u32; 3]], height: f64) -> Option<Self> {
        let is_over = |vertex: u32| vertices[vertex as usize].z > height;
        let crossing = |&[a, b, c]: &[u32; 3]| {
            let edges = [[a, b], [b, c], [c, a]];
            let [under, over] = *edges.iter().find(|it| it.map(is_over) == [false, true])?;
            let down = edges.iter().find(|it| it.map(is_over) == [true, false])?;
            Some(([down[1], down[0]], [under, over]))
        };
        let (mut next, mut outlines) =
            (BTreeMap::from_iter(faces.iter().filter_map(crossing)), Vec::new());
        while let Some((&first, _)) = next.first_key_value() {
            let (mut edge, mut outline) = (first, Vec::new());
            while outline.is_empty() || edge != first {
                let [under, over] = edge.map(|it| vertices[it as usize]);
                outline.push(under.lerp(over, (height - under.z) / (over.z - under.z)).truncate());
                edge = next.remove(&edge)?;
            }
            outlines.push(outline);
        }
        Some(Self(outlines)).filter(|it| it.area() > 0.0)
    }

    /// Its centroid, and the square root of its covariance. They map a standard section onto it.
    pub fn spread(&self) -> (DVec2, DMat2) {
        let square = |it: DVec2| DMat2::from_cols(it * it.x, it * it.y);
        let (mut first, mut second, area) = (DVec2::ZERO, DMat2::ZERO, self.area());
        for [a, b] in self.sides() {
            let share = a.perp_dot(b) / 2.0 / area;
            first += (a + b) * share / 3.0;
            second += (square(a) + square(b) + square(a + b)) * (share / 12.0);
        }
        let covariance = second - square(first);
        let root = covariance.determinant().sqrt();
        let trace = covariance.x_axis.x + covariance.y_axis.y;
        (first, (covariance + DMat2::IDENTITY * root) / (trace + 2.0 * root).sqrt())
    }

    /// The same with only the corners that it needs, and with sides of about a `cell` at most. A side
    /// that is too short to be divided still gets a point on the rim of the part that `is_clamped`.
    pub fn simplified(&self, cell: f64, is_clamped: &dyn Fn(DVec2) -> bool) -> Self {
        let perimeter: f64 = self.sides().map(|[a, b]| a.distance(b)).sum();
        let tolerance = STRAY * cell.min(2.0 * self.area() / perimeter);
        let simplified = |outline: &Vec<DVec2>| {
            let start = greatest(outline, |it| it.distance(outline[0]));
            let closed = [&outline[start..], &outline[..=start]].concat();
            let (opposite, mut corners) =
                (greatest(&closed, |it| it.distance(closed[0])), Vec::new());
            add_corners(&closed[..=opposite], tolerance, &mut corners);
            add_corners(&closed[opposite..], tolerance, &mut corners);
            // Cutting corners would thin a tube's wall.
            let (middle, growth) = (
                corners.iter().sum::<DVec2>() / corners.len() as f64,
                area_of(outline) / area_of(&corners),
            );
            corners.iter_mut().for_each(|it| *it = middle.lerp(*it, growth.abs().sqrt()));
            let divided = |[a, b]: [DVec2; 2]| {
                let parts = (a.distance(b) / cell).round().max(1.0);
                let is_clear =
                    |at: &DVec2| at.distance(a).min(at.distance(b)) > LEAST_PART * a.distance(b);
                let on_rim = (parts == 1.0)
                    .then(|| rim_between([a, b], is_clamped))
                    .flatten()
                    .filter(is_clear);
                (0..parts as u32).map(move |part| a.lerp(b, f64::from(part) / parts)).chain(on_rim)
            };
            (corners.len() > 2).then(|| sides_of(&corners).flat_map(divided).collect())
        };
        Self(self.0.iter().filter_map(simplified).collect())
    }

    /// By a constrained Delaunay triangulation, with a grid of this `cell` inside. None if outlines cross.
    pub fn tiled(&self, cell: f64) -> Option<Tiling> {
        let (mut points, mut neighbours) = (self.0.concat(), Vec::new());
        for count in self.0.iter().map(Vec::len) {
            let first = neighbours.len();
            neighbours
                .extend((0..count).map(|at| [count - 1, 1].map(|by| first + (at + by) % count)));
        }
        points.extend(self.grid(cell)?);
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let insert =
            |it: &DVec2| mesh.insert(spade::mitigate_underflow(Point2::new(it.x, it.y))).ok();
        let handles: Vec<_> = points.iter().map(insert).collect::<Option<_>>()?;
        (mesh.num_vertices() == points.len()).then_some(())?;
        for (from, &[_, to]) in neighbours.iter().enumerate() {
            mesh.try_add_constraint(handles[from], handles[to]).first()?;
        }
        let triangles = mesh.inner_faces().map(|it| it.vertices().map(|it| it.index() as u32));
        let is_inside = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|it| points[it as usize]);
            // Rounding leaves slivers along a straight side.
            (b - a).perp_dot(c - a) > 1e-9 * cell * cell && self.holds((a + b + c) / 3.0)
        };
        Some(Tiling { triangles: triangles.filter(is_inside).collect(), points, neighbours })
    }

    /// Points that lie well inside, in rows along its longest straight run.
    fn grid(&self, cell: f64) -> Option<Vec<DVec2>> {
        let sides = Vec::from_iter(self.sides().map(|[a, b]| b - a));
        let run = |side: DVec2| {
            let alike =
                sides.iter().filter(|it| it.normalize().perp_dot(side.normalize()).abs() < 1e-3);
            alike.map(|it| it.length()).sum()
        };
        let along = sides.get(greatest(&sides, run))?.normalize();
        let frame = DMat2::from_cols(along, along.perp());
        let local = || self.0.iter().flatten().map(|&it| frame.transpose() * it);
        let (low, high) = (local().reduce(DVec2::min)?, local().reduce(DVec2::max)?);
        let cells = ((high - low) / cell).round().max(DVec2::ONE);
        let nodes = (1..cells.x as u32)
            .flat_map(|x| (1..cells.y as u32).map(move |y| DVec2::new(x.into(), y.into())));
        let is_clear = |at: &DVec2| {
            self.holds(*at) && self.sides().all(|side| distance(*at, side) > cell / 2.0)
        };
        Some(
            nodes
                .map(|node| frame * (low + node / cells * (high - low)))
                .filter(is_clear)
                .collect(),
        )
    }

    fn holds(&self, point: DVec2) -> bool {
        let is_crossed = |&[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.sides().filter(is_crossed).count() % 2 == 1
    }

    fn area(&self) -> f64 {
        self.0.iter().map(|it| area_of(it)).sum()
    }

    fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.0.iter().flat_map(|it| sides_of(it))
    }
}

/// The last point that `is_clamped` on the way between two `ends`, if just one of those is.
pub(super) fn rim_between(ends: [DVec2; 2], is_clamped: &dyn Fn(DVec2) -> bool) -> Option<DVec2> {
    let [mut inside, mut outside] = match ends.map(is_clamped) {
        [true, false] => ends,
        [false, true] => [ends[1], ends[0]],
        _ => return None,
    };
    for _ in 0..8 {
        let middle = inside.midpoint(outside);
        *(if is_clamped(middle) { &mut inside } else { &mut outside }) = middle;
    }
    Some(inside)
}

fn area_of(outline: &[DVec2]) -> f64 {
    sides_of(outline).map(|[a, b]| a.perp_dot(b) / 2.0).sum()
}

fn sides_of(outline: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..outline.len()).map(|at| [outline[at], outline[(at + 1) % outline.len()]])
}

/// Adds those of a `path` but for its end, after Ramer, Douglas and Peucker.
fn add_corners(path: &[DVec2], tolerance: f64, corners: &mut Vec<DVec2>) {
    let chord = [path[0], path[path.len() - 1]];
    let furthest = greatest(path, |it| distance(it, chord));
    if distance(path[furthest], chord) > tolerance {
        add_corners(&path[..=furthest], tolerance, corners);
        add_corners(&path[furthest..], tolerance, corners);
    } else {
        corners.push(path[0]);
    }
}

fn distance(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}

fn greatest(points: &[DVec2], measure: impl Fn(DVec2) -> f64) -> usize {
    let measures = points.iter().map(|&it| measure(it)).enumerate();
    measures.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0)
}
