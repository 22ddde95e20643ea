//! Tetrahedral meshes of primitive shapes.

use glam::{UVec3, Vec3, Vec3Swizzles};

use super::{Shape, TetMesh};
use crate::{Error, Result};

/// Far beyond what a device holds, and well short of exhausting the host.
const MAX_CELLS: f64 = 8e6;

/// The six paths along a cube's edges from one corner to the opposite one. Each spans a tet.
const AXIS_ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

impl TetMesh {
    /// Fills a shape with tets, with `resolution` vertices along its longest side.
    ///
    /// # Errors
    /// For a plane or a sheet, a shape with no size, or a resolution under 2 or too large to store.
    pub fn from_shape(shape: Shape, resolution: usize) -> Result<Self> {
        match shape {
            Shape::Sheet(_) => {
                let error = Error::input("a sheet has no inside to fill with tetrahedra");
                return Err(error.about("shape"));
            }
            Shape::Torus { .. }
            | Shape::Cup { .. }
            | Shape::Cylinder { .. }
            | Shape::Cone { .. } => {
                return Self::from_surface(&shape.smooth_surface()?, Some(resolution));
            }
            Shape::Box(_) | Shape::Sphere(_) | Shape::Capsule { .. } | Shape::Plane(_) => {}
        }
        let (_, cells) = cells_of(shape, resolution)?;
        let total = cells.as_dvec3().element_product();
        if total > MAX_CELLS {
            return Err(refuse_count(resolution, 6.0 * total, "tets"));
        }
        grid(cells.as_uvec3(), |point| place_in(shape, point))
    }
}

/// What an estimate of memory needs. Each is zero if the shape cannot be meshed so.
#[doc(hidden)]
impl Shape {
    /// Those of its grid at a `resolution`.
    pub fn count_tets(self, resolution: usize) -> f64 {
        cells_of(self, resolution)
            .map_or(0.0, |(_, cells)| 6.0 * cells.as_dvec3().element_product())
    }

    /// About those of its surface.
    pub fn count_triangles(self, resolution: usize) -> f64 {
        let Ok((_, cells)) = cells_of(self, resolution) else { return 0.0 };
        let squares = cells.as_dvec3() * cells.as_dvec3().yzx();
        if matches!(self, Self::Sheet(_)) { 2.0 * squares.z } else { 4.0 * squares.element_sum() }
    }
}

/// The sides of the box around a shape, and the number of cells along each.
pub(super) fn cells_of(shape: Shape, resolution: usize) -> Result<(Vec3, Vec3)> {
    let endless = || Error::input("a plane has no end, so it cannot be meshed").about("shape");
    let sides = shape.check()?.sides().ok_or_else(endless)?;
    if resolution < 2 {
        return Err(Error::input("`resolution` must be at least 2").about("resolution"));
    }
    Ok((sides, (sides / sides.max_element() * (resolution - 1) as f32).round().max(Vec3::ONE)))
}

pub(super) fn refuse_count(resolution: usize, count: f64, cells: &str) -> Error {
    let message = format!("a resolution of {resolution} needs {count:.1e} {cells}");
    Error::input(message).help("lower `resolution`").about("resolution")
}

/// Maps the cube [-1, 1]³ onto a shape.
pub(super) fn place_in(shape: Shape, point: Vec3) -> Vec3 {
    let boxed = point * shape.sides().unwrap_or_default() / 2.0;
    match shape {
        Shape::Sphere(radius) => round(point) * radius,
        Shape::Capsule { radius, length } => {
            let on_axis = Vec3::Y * boxed.y.clamp(-length / 2.0, length / 2.0);
            on_axis + round(point.with_y((boxed.y - on_axis.y) / radius)) * radius
        }
        Shape::Sheet(_) => boxed.with_y(0.0),
        Shape::Box(_)
        | Shape::Plane(_)
        | Shape::Torus { .. }
        | Shape::Cup { .. }
        | Shape::Cylinder { .. }
        | Shape::Cone { .. } => boxed,
    }
}

/// Maps the cube [-1, 1]³ smoothly onto the unit ball.
fn round(point: Vec3) -> Vec3 {
    let squared = point * point;
    let shrink = |a: f32, b: f32| (1.0 - a / 2.0 - b / 2.0 + a * b / 3.0).sqrt();
    let Vec3 { x, y, z } = squared;
    point * Vec3::new(shrink(y, z), shrink(z, x), shrink(x, y))
}

/// A grid over [-1, 1]³, mapped by `place`. Each cell's diagonal points away from the centre, so
/// the mesh is mirror-symmetric and no tet lies flat in the surface once the cube is rounded.
fn grid(cells: UVec3, place: impl Fn(Vec3) -> Vec3) -> Result<TetMesh> {
    let points = |size: UVec3| {
        (0..size.element_product())
            .map(move |i| UVec3::new(i % size.x, i / size.x % size.y, i / size.x / size.y))
    };
    let nodes = cells + 1;
    let index = |node: UVec3| node.x + nodes.x * (node.y + nodes.y * node.z);
    let vertices = points(nodes).map(|node| place(node.as_vec3() / cells.as_vec3() * 2.0 - 1.0));
    let split = |cell: UVec3| {
        let mirrored = (cell * 2 + 1).cmplt(cells);
        let corner = move |offset| index(cell + UVec3::select(mirrored, 1 - offset, offset));
        AXIS_ORDERS.map(|[first, second, _]| {
            let (first, second) = (UVec3::AXES[first], UVec3::AXES[second]);
            [UVec3::ZERO, first, first + second, UVec3::ONE].map(corner)
        })
    };
    TetMesh::new(vertices.collect(), points(cells).flat_map(split).collect())
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn volumes_match_the_closed_forms() -> Result<()> {
        let capsule = Shape::Capsule { radius: 0.5, length: 1.0 };
        for (shape, exact, tolerance) in [
            (Shape::Box(Vec3::new(1.0, 0.2, 0.3)), 0.06, 1e-6),
            (Shape::Sphere(1.0), 4.0 / 3.0 * PI, 0.01),
            (capsule, PI / 6.0 + PI / 4.0, 0.02),
        ] {
            for resolution in [16, 17] {
                let volume = TetMesh::from_shape(shape, resolution)?.volume();
                assert!((volume / exact - 1.0).abs() < tolerance, "{shape:?}: {volume}");
            }
        }
        Ok(())
    }

    #[test]
    fn cells_share_their_faces() -> Result<()> {
        for resolution in [2, 4, 5] {
            let cube = TetMesh::from_shape(Shape::Box(Vec3::ONE), resolution)?;
            assert_eq!(cube.boundary().len(), 12 * (resolution - 1).pow(2));
        }
        Ok(())
    }

    #[test]
    fn refuses_what_it_cannot_fill() {
        assert!(TetMesh::from_shape(Shape::Plane(Vec3::Y), 5).is_err());
        assert!(TetMesh::from_shape(Shape::Sphere(-1.0), 5).is_err());
        assert!(TetMesh::from_shape(Shape::Sphere(1.0), 1).is_err());
        assert!(TetMesh::from_shape(Shape::Sphere(1.0), 100_000).is_err());
    }
}
