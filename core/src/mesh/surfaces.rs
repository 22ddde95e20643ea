//! Triangle meshes of primitive shapes.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};

use super::generate::{cells_of, place_in, refuse_count};
use super::{Shape, TriangleMesh};
use crate::{Pose, Result};

/// Far beyond what a device holds, and well short of exhausting the host.
const MAX_TRIANGLES: f64 = 3e7;

impl TriangleMesh {
    /// A sheet, or the surface of a solid, with `resolution` vertices along its longest side.
    ///
    /// A sheet's vertices come in rows along x, from its lowest x and z. It faces up, and its UVs
    /// run from 0 to 1.
    ///
    /// # Errors
    /// For a plane, a shape with no size, or a resolution under 2 or too large to store.
    pub fn from_shape(shape: Shape, resolution: usize) -> Result<Self> {
        let (sides, cells) = cells_of(shape, resolution)?;
        let is_sheet = matches!(shape, Shape::Sheet(_));
        let count = shape.count_triangles(resolution);
        if count > MAX_TRIANGLES {
            return Err(refuse_count(resolution, count, "triangles"));
        }
        let (spacing, top) = (sides.max_element() / cells.max_element(), sides.y / 2.0);
        match shape {
            Shape::Torus { radius, tube } => return torus(radius, tube, sides.x / cells.x),
            Shape::Cup { radius, wall, .. } => {
                let (inner, floor) = (radius - wall, wall - top);
                return revolved(
                    &[(radius, -top), (radius, top), (inner, top), (inner, floor)],
                    floor,
                    spacing,
                );
            }
            Shape::Cylinder { radius, .. } => {
                return revolved(&[(radius, -top), (radius, top)], top, spacing);
            }
            Shape::Cone { radius, .. } => return revolved(&[(radius, -top)], top, spacing),
            Shape::Box(_)
            | Shape::Sphere(_)
            | Shape::Capsule { .. }
            | Shape::Sheet(_)
            | Shape::Plane(_) => {}
        }
        let cells = cells.as_uvec3();
        let place = |node: UVec3| place_in(shape, node.as_vec3() / cells.as_vec3() * 2.0 - 1.0);
        if is_sheet {
            let row = cells.x + 1;
            let nodes = (0..row * (cells.z + 1)).map(|at| UVec3::new(at % row, 0, at / row));
            let triangles = wall(cells, 1, 0).map(|face| face.map(|node| node.x + row * node.z));
            let mesh = Self::new(nodes.map(place).collect(), triangles.collect())?;
            let uvs = mesh.faces().map(|face| face.map(|at| at.xz() / sides.xz() + 0.5)).collect();
            return mesh.with_uvs(uvs);
        }
        let (mut vertices, mut indices) = (Vec::<Vec3>::new(), HashMap::new());
        let mut index = |node| {
            *indices.entry(node).or_insert_with(|| {
                vertices.push(place(node));
                vertices.len() as u32 - 1
            })
        };
        let walls = (0..3).flat_map(|axis| {
            wall(cells, axis, 0).map(|[a, b, c]| [a, c, b]).chain(wall(cells, axis, cells[axis]))
        });
        let triangles = walls.map(|face| face.map(&mut index)).collect();
        Self::new(vertices, triangles)
    }

    /// The smooth surfaces of several `shapes`, as one mesh.
    #[doc(hidden)]
    pub fn from_shapes(shapes: &[(Shape, Pose)]) -> Result<Self> {
        let surfaces = shapes.iter().map(|(shape, pose)| Ok((shape.smooth_surface()?, *pose)));
        Self::joined(surfaces.collect::<Result<Vec<_>>>()?)
    }

    /// Several `meshes` at their poses, as one.
    #[doc(hidden)]
    pub fn joined(meshes: impl IntoIterator<Item = (Self, Pose)>) -> Result<Self> {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (mesh, pose) in meshes {
            let first = vertices.len() as u32;
            triangles.extend(mesh.triangles().iter().map(|it| it.map(|at| first + at)));
            vertices.extend(mesh.vertices().iter().map(|&it| pose.apply(it)));
        }
        Self::new(vertices, triangles)
    }
}

fn torus(radius: f32, tube: f32, spacing: f32) -> Result<TriangleMesh> {
    // Even counts let the diagonals alternate all the way round.
    let [across, around] = [tube, radius].map(|it| 2 * ((PI * it / spacing).round() as u32).max(3));
    let place = |at: u32| {
        let [small, large] = [(at % across, across), (at / across, around)]
            .map(|(step, count)| Vec2::from_angle(TAU * step as f32 / count as f32));
        let level = large * (radius + tube * small.y);
        Vec3::new(level.x, -tube * small.x, -level.y)
    };
    let index = |node: UVec3| node.x % across + across * (node.z % around);
    let triangles = wall(UVec3::new(across, 1, around), 1, 0).map(|face| face.map(index));
    TriangleMesh::new((0..across * around).map(place).collect(), triangles.collect())
}

/// Turns an outline about y. That runs out from the axis to the first of its `corners`, which is the widest, and
/// from the last back to the axis at the height `end`.
fn revolved(corners: &[(f32, f32)], end: f32, spacing: f32) -> Result<TriangleMesh> {
    let (radius, start) = corners[0];
    let corners = Vec::from_iter(
        [&[(0.0, start)], corners, &[(0.0, end)]].concat().into_iter().map(Vec2::from),
    );
    let steps = corners.array_windows().flat_map(|&[from, to]| {
        let count = (from.distance(to) / spacing).ceil() as u32;
        (0..count).map(move |step| from.lerp(to, step as f32 / count as f32))
    });
    let rings: Vec<_> = steps.skip(1).collect();
    let (count, around) = (rings.len() as u32, 2 * ((PI * radius / spacing).round() as u32).max(3));
    let place = |at: u32| {
        let ring = rings[(at % count) as usize];
        let level = ring.x * Vec2::from_angle(TAU * (at / count) as f32 / around as f32);
        Vec3::new(level.x, ring.y, level.y)
    };
    let poles = [start, end].map(|height| Vec3::Y * height);
    let index = |node: UVec3| match node.x {
        0 => count * around,
        ring if ring > count => count * around + 1,
        ring => ring - 1 + count * (node.z % around),
    };
    let faces = wall(UVec3::new(count + 1, 1, around), 1, 0).map(|[a, b, c]| [a, c, b].map(index));
    let triangles = faces.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    TriangleMesh::new((0..count * around).map(place).chain(poles).collect(), triangles)
}

/// The triangles of a grid's nodes at `level` along `axis`, facing along it. Their diagonals
/// alternate, so that cloth folds as easily one way as the other.
fn wall(cells: UVec3, axis: usize, level: u32) -> impl Iterator<Item = [UVec3; 3]> {
    let (slow, fast) = ((axis + 1) % 3, (axis + 2) % 3);
    (0..cells[slow] * cells[fast]).flat_map(move |square| {
        let (i, j) = (square / cells[fast], square % cells[fast]);
        let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| {
            UVec3::AXES[axis] * level + UVec3::AXES[slow] * i + UVec3::AXES[fast] * j
        });
        if (i + j) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_comes_in_rows_with_its_weft_along_x() -> Result<()> {
        let sheet = TriangleMesh::from_shape(Shape::Sheet(Vec2::new(2.0, 0.5)), 9)?;
        assert_eq!((sheet.vertices().len(), sheet.area(), sheet.volume()), (27, 1.0, None));
        assert_eq!(sheet.vertices()[8], Vec3::new(1.0, 0.0, -0.25));
        assert!(sheet.wefts().all(|weft| weft.abs_diff_eq(Vec3::X, 1e-6)));
        assert!(sheet.faces().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
        assert!(TriangleMesh::from_shape(Shape::Sheet(Vec2::ONE), 100_000).is_err());
        Ok(())
    }

    #[test]
    fn solids_have_closed_outward_surfaces() -> Result<()> {
        let ring = Shape::Torus { radius: 1.0, tube: 0.5 };
        let ball = 4.0 / 3.0 * std::f64::consts::PI;
        for (shape, exact) in [
            (Shape::Box(Vec3::new(1.0, 2.0, 3.0)), 6.0),
            (Shape::Sphere(1.0), ball),
            (ring, 2.0 * 9.8696 * 0.25),
            (Shape::Cup { radius: 1.0, height: 2.0, wall: 0.5 }, 0.75 * ball * 1.625),
        ] {
            let volume = TriangleMesh::from_shape(shape, 32)?.volume().unwrap_or_default();
            assert!((volume / exact - 1.0).abs() < 0.01, "{shape:?}: {volume}");
        }
        Ok(())
    }
}
