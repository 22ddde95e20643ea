//! The host's view of the kernels' structs, each of which is described in its GLSL file.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};
use passflow_core::element;

/// As in `body.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Body {
    pub position: Vec3,
    inverse_mass: f32,
    rotation: Quat,
    diagonal: Vec3,
    geometry: u32,
    off_diagonal: Vec3,
    link: u32,
}
element!(Body { position, inverse_mass, rotation, diagonal, geometry, off_diagonal, link });

/// As in `body.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Motion {
    pub linear: Vec3,
    padding: u32,
    angular: Vec3,
    end_padding: u32,
}
element!(Motion { linear, angular });

/// As in `load.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Load {
    inertia: [Vec4; 9],
    is_swept: u32,
    welded: f32,
    is_reversed: u32,
    padding: u32,
}
element!(Load { inertia, is_swept, welded, is_reversed });

/// As in `manifold.glsl`, where each of the `points` is two of these vectors.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Manifold {
    pub normal: Vec3,
    friction: f32,
    pub body: u32,
    pub other: u32,
    key: u32,
    pub count: u32,
    colour: u32,
    upper: u32,
    slop: f32,
    thickness: f32,
    rebounds: Vec4,
    pub points: [Vec4; 8],
    torque: Vec3,
    rolling: f32,
    parts: u32,
    pub preload: f32,
    least_impact: f32,
    hidden: u32,
}
element!(Manifold {
    normal,
    friction,
    body,
    other,
    key,
    count,
    colour,
    upper,
    slop,
    thickness,
    rebounds,
    points,
    torque,
    rolling,
    parts,
    preload,
    least_impact,
    hidden
});

/// As in `manifold.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    partner: u32,
    pub manifold: u32,
}
element!(Entry { partner, manifold });

/// As in `island.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Account {
    largest: u32,
    work: i32,
    size: i32,
}
element!(Account { largest, work, size });

/// As in `time_rest.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rest {
    linear: Vec3,
    inverse_mass: f32,
    angular: Vec3,
    manifolds: u32,
    gaps: f32,
    frictions: f32,
    time: f32,
    padding: u32,
}
element!(Rest { linear, inverse_mass, angular, manifolds, gaps, frictions, time });

/// As in `structure.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Structure {
    bodies: u32,
    wedges: u32,
    depth: u32,
    spanning: u32,
    has_braces: u32,
    has_cycles: u32,
    is_moving: u32,
    unfelt: i32,
}
element!(Structure { bodies, wedges, depth, spanning, has_braces, has_cycles, is_moving, unfelt });
