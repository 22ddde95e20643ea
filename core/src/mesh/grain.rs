//! The direction of the weft in each triangle, as a blend of the two sides from its first corner.

use std::collections::VecDeque;

use glam::{DMat2, DVec2, DVec3, Vec2, Vec3};

use super::TriangleMesh;

/// UVs have no area when their height is under this share of their size.
const FLAT: f64 = 1e-5;

/// Along x, or along z in a triangle that nearly faces x.
pub(super) fn along_axes(face: [Vec3; 3]) -> Vec2 {
    let [first, second] = sides_of(face);
    let faces_x = first.cross(second).normalize().x.abs() > 0.99;
    blend_for(face, if faces_x { DVec3::Z } else { DVec3::X })
}

/// The direction in which u rises and v stays, unless the UVs have no area.
pub(super) fn along_u([a, b, c]: [Vec2; 3]) -> Option<Vec2> {
    let sides = DMat2::from_cols((b - a).as_dvec2(), (c - a).as_dvec2());
    let size = sides.x_axis.length_squared().max(sides.y_axis.length_squared());
    (sides.determinant().abs() > FLAT * size).then(|| sides.inverse().x_axis.normalize().as_vec2())
}

/// From each triangle's UVs, or else from the nearest triangle whose UVs have an area.
pub(super) fn from_uvs(mesh: &TriangleMesh, uvs: &[[Vec2; 3]]) -> Vec<Option<Vec2>> {
    let mut grain: Vec<_> = uvs.iter().copied().map(along_u).collect();
    if grain.iter().all(Option::is_some) {
        return grain;
    }
    let sides = mesh.sides();
    let twins = sides.twins();
    let mut front: VecDeque<_> =
        grain.iter().enumerate().filter_map(|(index, blend)| Some((index, (*blend)?))).collect();
    while let Some((triangle, blend)) = front.pop_front() {
        let [first, second] = sides_of(mesh.face(triangle));
        let weft = first * f64::from(blend.x) + second * f64::from(blend.y);
        for (side, twin) in (3 * triangle..).zip(&twins[3 * triangle..][..3]) {
            let Some(twin) = twin.filter(|twin| grain[twin / 3].is_none()) else { continue };
            // Carried over the edge as if the two triangles were unfolded.
            let [from, to] = sides.ends[side].map(|end| mesh.vertices()[end as usize].as_dvec3());
            let along = (to - from).normalize();
            let inward = |side: usize| {
                (mesh.face(side / 3)[side % 3].as_dvec3() - from).reject_from(along).normalize()
            };
            let carried = along * weft.dot(along) - inward(twin) * weft.dot(inward(side));
            let blend = blend_for(mesh.face(twin / 3), carried);
            grain[twin / 3] = Some(blend);
            front.push_back((twin / 3, blend));
        }
    }
    grain
}

fn sides_of([a, b, c]: [Vec3; 3]) -> [DVec3; 2] {
    [b, c].map(|corner| corner.as_dvec3() - a.as_dvec3())
}

/// The blend that points along the shadow of `direction` on the triangle.
fn blend_for(face: [Vec3; 3], direction: DVec3) -> Vec2 {
    let [first, second] = sides_of(face);
    let normal = first.cross(second);
    let blend = DVec2::new(direction.cross(second).dot(normal), first.cross(direction).dot(normal));
    blend.normalize().as_vec2()
}
