//! The sides and floors of the liquids' domains, as colliders for the solids in them.

use glam::Vec3;
use passflow_core::Pose;
use passflow_core::mesh::Shape;
use passflow_solvers::Collider;
use passflow_solvers::liquid::Region;

/// A wall stands this share of the domain's shortest side outside it, so that a collider which lies
/// on it is met first.
const MARGIN: f32 = 0.005;
const INWARD: [Vec3; 5] = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];

/// A plane for each side of the `tanks` that has all the `corners` on its inner side.
pub(crate) fn walls(tanks: &[Region], corners: &[Vec3]) -> Vec<Collider> {
    let wall = |inward: Vec3| {
        let place = |&Region { min, max, .. }: &Region| {
            let corner = if inward.min_element() < 0.0 { max } else { min };
            corner - MARGIN * (max - min).min_element() * inward
        };
        let holds_all = |place: &Vec3| corners.iter().all(|it| (it - place).dot(inward) > 0.0);
        let place = tanks.iter().map(place).find(holds_all)?;
        Some(
            Collider::new(Shape::Plane(inward))
                .pose(Pose::from_degrees(place, Vec3::ZERO))
                .still(true),
        )
    };
    INWARD.into_iter().filter_map(wall).collect()
}
