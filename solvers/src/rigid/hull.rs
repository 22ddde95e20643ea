//! The convex hull of a mesh: whole for its mass, and with few vertices for collisions.

use glam::{DMat3, DVec3, Vec3};
use parry3d_f64::transformation::try_convex_hull;
use passflow_core::mesh::bounds;
use passflow_core::{Error, Result};

/// A kernel searches all of a hull's vertices, many times for each pair.
const MOST_VERTICES: usize = 128;
/// Points within this share of a hull's width of a plane are in it.
const IN_PLANE: f64 = 2e-4;
/// A hull is flat if it is narrower than this share of its length.
const FLAT: f64 = 1e-4;

#[derive(Debug)]
pub(super) struct Hull {
    pub volume: f64,
    pub centre: Vec3,
    /// About the centre, at unit density.
    pub inertia: DMat3,
    /// About the centre, as are the `facets`.
    pub vertices: Vec<Vec3>,
    pub facets: Vec<Polygon>,
    /// The furthest that a point of the mesh is outside those.
    pub error: f32,
}

#[derive(Debug)]
pub(super) struct Polygon {
    pub normal: Vec3,
    /// Anticlockwise from outside.
    pub corners: Vec<Vec3>,
}

type Triangle = [DVec3; 3];

impl Hull {
    pub fn new(points: &[Vec3]) -> Result<Self> {
        Self::with_at_most(points, MOST_VERTICES)
    }

    /// That collides by so many `vertices`.
    pub fn with_at_most(points: &[Vec3], vertices: usize) -> Result<Self> {
        let (low, high) = bounds(points);
        let middle = low.midpoint(high).as_dvec3();
        let points: Vec<_> = points.iter().map(|point| point.as_dvec3() - middle).collect();
        let (seed, width) = widest_tetrahedron(&points)?;
        let (outer, whole) = wrap(&points)?;
        let (volume, centre, inertia) = moments(&whole);
        let (vertices, triangles, error) = simplify(&outer, seed, IN_PLANE * width, vertices)?;
        let facets = polygons(&vertices, triangles, IN_PLANE * width).map(|(normal, corners)| {
            let corners = corners.into_iter().map(|corner| (corner - centre).as_vec3()).collect();
            Polygon { normal: normal.as_vec3(), corners }
        });
        Ok(Self {
            volume,
            centre: (middle + centre).as_vec3(),
            inertia,
            facets: facets.collect(),
            vertices: vertices.iter().map(|vertex| (vertex - centre).as_vec3()).collect(),
            error: error as f32,
        })
    }
}

/// The point with the highest `score`. Of those that tie, it is a corner, not one within a side.
fn furthest(points: &[DVec3], score: impl Fn(DVec3) -> f64) -> DVec3 {
    let scored = points.iter().map(|&point| (score(point) + 1e-5 * point.length(), point));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}

/// Four corners of the hull that are far apart, and their least width.
fn widest_tetrahedron(points: &[DVec3]) -> Result<(Vec<DVec3>, f64)> {
    let a = furthest(points, DVec3::length);
    let b = furthest(points, |point| point.distance(a));
    let along = (b - a).normalize_or_zero();
    let c = furthest(points, |point| (point - a).cross(along).length());
    let normal = along.cross(c - a).normalize_or_zero();
    let d = furthest(points, |point| (point - a).dot(normal).abs());
    let width = (d - a).dot(normal).abs();
    if width <= FLAT * a.distance(b) {
        let error = Error::input("the convex hull is flat, so the body would have no mass");
        return Err(error.help("give it a thickness, or make it cloth or a collider"));
    }
    Ok((vec![a, b, c, d], width))
}

/// The vertices of the hull, and its triangles, which face outward.
fn wrap(points: &[DVec3]) -> Result<(Vec<DVec3>, Vec<Triangle>)> {
    let points: Vec<_> = points.iter().map(|point| point.to_array().into()).collect();
    let (vertices, triangles) = try_convex_hull(&points)
        .map_err(|cause| Error::input(format!("the convex hull cannot be found: {cause}")))?;
    let vertices: Vec<DVec3> = vertices.iter().map(|vertex| vertex.to_array().into()).collect();
    let triangles = triangles.iter().map(|it| it.map(|at| vertices[at as usize])).collect();
    Ok((vertices, triangles))
}

fn area_normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

/// The volume, its centre, and the inertia about that.
pub(super) fn moments(triangles: &[Triangle]) -> (f64, DVec3, DMat3) {
    let square = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for &[a, b, c] in triangles {
        let cone = a.cross(b).dot(c) / 6.0;
        volume += cone;
        first += (a + b + c) * cone / 4.0;
        second += (square(a) + square(b) + square(c) + square(a + b + c)) * cone / 20.0;
    }
    let centre = first / volume;
    let spread = second - square(centre) * volume;
    (volume, centre, DMat3::IDENTITY * spread.diagonal().element_sum() - spread)
}

/// Adds the points that are furthest outside to those `chosen`, until the rest are within
/// `tolerance` or there is no room. Returns that hull, and how far outside the rest are.
fn simplify(
    points: &[DVec3],
    mut chosen: Vec<DVec3>,
    tolerance: f64,
    most: usize,
) -> Result<(Vec<DVec3>, Vec<Triangle>, f64)> {
    loop {
        let (vertices, triangles) = wrap(&chosen)?;
        let beyond = |&triangle: &Triangle| {
            let normal = area_normal(triangle).normalize_or_zero();
            let point = furthest(points, |point| point.dot(normal));
            ((point - triangle[0]).dot(normal), point)
        };
        let mut outside: Vec<_> = triangles.iter().map(beyond).collect();
        outside.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (error, count) = (outside[0].0, chosen.len());
        for &(_, point) in outside.iter().take_while(|(by, _)| *by > tolerance.max(0.8 * error)) {
            if chosen.len() < most && !chosen.contains(&point) {
                chosen.push(point);
            }
        }
        if chosen.len() == count {
            return Ok((vertices, triangles, if error > tolerance { error } else { 0.0 }));
        }
    }
}

/// Joins triangles that lie in one plane. Gives each polygon's normal and corners.
fn polygons(
    vertices: &[DVec3],
    mut triangles: Vec<Triangle>,
    tolerance: f64,
) -> impl Iterator<Item = (DVec3, Vec<DVec3>)> {
    // The largest has the surest plane, so it goes first.
    triangles.sort_by(|a, b| area_normal(*a).length().total_cmp(&area_normal(*b).length()));
    std::iter::from_fn(move || {
        let largest = triangles.pop()?;
        let normal = area_normal(largest).try_normalize()?;
        let is_in_plane = |point: &DVec3| (point - largest[0]).dot(normal) > -tolerance;
        triangles.retain(|triangle| !triangle.iter().all(is_in_plane));
        let mut corners: Vec<_> = vertices.iter().copied().filter(is_in_plane).collect();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let across = normal.any_orthonormal_vector();
        let angle =
            |at: &DVec3| (at - middle).dot(normal.cross(across)).atan2((at - middle).dot(across));
        corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        Some((normal, corners))
    })
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, Quat};
    use passflow_core::mesh::{Shape, TriangleMesh};

    use super::*;

    #[test]
    fn a_finely_cut_turned_box_has_six_sides_and_a_boxs_inertia() -> Result<()> {
        let turn = Quat::from_scaled_axis(Vec3::new(0.3, -0.8, 0.5));
        let mesh = TriangleMesh::from_shape(Shape::Box(Vec3::new(1.0, 2.0, 3.0)), 9)?;
        let hull = Hull::new(mesh.mapped(|point| turn * point + 5.0)?.vertices())?;
        assert_eq!((hull.vertices.len(), hull.facets.len(), hull.error), (8, 6, 0.0));
        assert!(
            hull.centre.abs_diff_eq(Vec3::splat(5.0), 1e-5) && (hull.volume - 6.0).abs() < 1e-4
        );
        let axes = DMat3::from_quat(DQuat::normalize(turn.as_dquat()));
        let exact = axes * DMat3::from_diagonal(DVec3::new(6.5, 5.0, 2.5)) * axes.transpose();
        assert!(hull.inertia.abs_diff_eq(exact, 1e-3));
        Ok(())
    }

    #[test]
    fn a_round_hull_keeps_its_mass_and_few_vertices() -> Result<()> {
        let hull = Hull::new(TriangleMesh::from_shape(Shape::Sphere(1.0), 30)?.vertices())?;
        assert!(hull.vertices.len() <= MOST_VERTICES && (0.01..0.05).contains(&hull.error));
        assert!((hull.volume / 4.18879 - 1.0).abs() < 0.005);
        Ok(())
    }
}
