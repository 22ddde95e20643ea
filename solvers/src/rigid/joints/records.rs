//! The host's view of the joints' structs, each of which is described in its GLSL file.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Quat, UVec2, UVec4, Vec2, Vec3, Vec4};
use passflow_core::{Element, Layout, element};

use super::Command;

pub(super) const NONE: u32 = u32::MAX;
/// The two kinds that follow the public ones.
pub(super) const FLOATING: u32 = 5;
pub(super) const MIMIC: u32 = 6;
/// As in `body.glsl`.
pub(super) const LONE: u32 = 1 << 31;

/// The `Joint` of `joint.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub rotations: [Quat; 2],
    pub anchors: [Vec4; 2],
    pub sides: UVec2,
    pub kind: u32,
    pub free_rows: u32,
    pub body: u32,
    pub parent: u32,
    pub after: u32,
    pub articulation: u32,
    pub limits: Vec2,
    pub twist_limits: Vec2,
    pub start: f32,
    pub friction: f32,
    pub damping: f32,
    pub stiffness: f32,
    pub rest: f32,
    pub max_speed: f32,
    pub gains: Vec2,
    pub strengths: Vec2,
    pub multiplier: f32,
    pub collides: u32,
}
element!(Record {
    rotations,
    anchors,
    sides,
    kind,
    free_rows,
    body,
    parent,
    after,
    articulation,
    limits,
    twist_limits,
    start,
    friction,
    damping,
    stiffness,
    rest,
    max_speed,
    gains,
    strengths,
    multiplier,
    collides
});

/// As in `joint.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Articulation {
    pub links: UVec2,
    pub closures: UVec2,
    pub least_mobility: Vec2,
    pub mass: f32,
    pub padding: u32,
}
element!(Articulation { links, closures, least_mobility, mass });

/// As in `joint.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[doc(hidden)]
pub struct JointState {
    pub(super) force: Vec3,
    pub(super) position: f32,
    pub(super) torque: Vec3,
    pub(super) velocity: f32,
    spin_change: Vec3,
    pub(super) effort: f32,
    regimes: IVec2,
    last_step: f32,
    pub(super) is_broken: u32,
    impedances: [Vec4; 2],
    multipliers: [Vec4; 2],
    drive: UVec4,
    pub(super) energy: f32,
    added: f32,
    padding: [u32; 2],
}
element!(JointState {
    force,
    position,
    torque,
    velocity,
    spin_change,
    effort,
    regimes,
    last_step,
    is_broken,
    impedances,
    multipliers,
    drive,
    energy,
    added
});

impl JointState {
    pub(super) fn starting(record: &Record) -> Self {
        let energy = record.stiffness * (record.start - record.rest).powi(2) / 2.0;
        Self { position: record.start, energy, ..Self::zeroed() }
    }
}

/// As in `drive.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Drive {
    from: f32,
    to: f32,
    max_force: f32,
    pub mode: u32,
}
element!(Drive { from, to, max_force, mode });

impl Drive {
    pub fn new(from: f32, to: Command, max_force: f32) -> Self {
        let mode = match to {
            Command::Off => 0,
            Command::Target(_) => 1,
            Command::Velocity(_) => 2,
            Command::Force(_) => 3,
        };
        Self { from, to: to.value(), max_force, mode }
    }
}

/// Only kernels look into these: the structs of `frame.glsl`, `closures.glsl` and `progress.glsl`.
pub(super) type Frame = [Vec4; 23];
pub(super) type Closure = [Vec4; 11];
pub(super) type Progress = [u32; 4];

/// As in `node.glsl`, of whose floats only kernels know.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    floats: [Vec4; 45],
    shift: Vec3,
    count: u32,
    freedoms: [Vec4; 30],
}

impl Element for Node {
    fn layout() -> Layout {
        let mut layout = <[Vec4; 76]>::layout();
        layout.scalars[offset_of!(Self, count) / 4].kind = u32::layout().scalars[0].kind;
        layout
    }
}
