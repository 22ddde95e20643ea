//! A vertex of a colliding surface.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use passflow_core::element;

/// The values of [`Node::wireframe`].
pub(super) const OF_CLOTH: u32 = 1;
pub(super) const OF_SOLIDS: u32 = 2;

/// The [`Node::piece`] of a surface that tets carry.
pub(super) const CARRIED: u32 = u32::MAX;

/// As in `node.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub rest: Vec3,
    pub radius: f32,
    pub margin: f32,
    pub fineness: f32,
    pub material: u32,
    pub mobility: f32,
    pub elasticity: f32,
    pub body: u32,
    pub is_implicit: u32,
    pub piece: u32,
    pub collider: u32,
    pub rounding: f32,
    pub wireframe: u32,
    pub is_second_order: u32,
}
element!(Node {
    rest,
    radius,
    margin,
    fineness,
    material,
    mobility,
    elasticity,
    body,
    is_implicit,
    piece,
    collider,
    rounding,
    wireframe,
    is_second_order
});
