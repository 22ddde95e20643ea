//! The elements of a coupling's buffers, each as the GLSL struct of its name.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};
use passflow_core::element;

use crate::rigid::{Body, Motion};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Account {
    start: Motion,
    other: Motion,
    received: Motion,
    pub passed: Motion,
    merging: Vec3,
    added_mass: f32,
    is_pending: f32,
    pub duration: f32,
    padding: [u32; 2],
    load: Vec3,
    end_padding: u32,
}
element!(Account {
    start,
    other,
    received,
    passed,
    merging,
    added_mass,
    is_pending,
    duration,
    load
});

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Crowd {
    near: u32,
    touching: u32,
}
element!(Crowd { near, touching });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mover {
    pub body: Body,
    motion: Motion,
    mass: f32,
    crowd: f32,
    elapsed: f32,
    is_barrier: u32,
}
element!(Mover { body, motion, mass, crowd, elapsed, is_barrier });

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MoverVertex {
    pub arm: Vec3,
    pub mover: u32,
    pub stray: Vec3,
    pub padding: u32,
}
element!(MoverVertex { arm, mover, stray });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MoverSolid {
    pub thickness: u32,
    pub material: u32,
    pub is_closed: u32,
}
element!(MoverSolid { thickness, material, is_closed });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MoverTriangle {
    pub corners: UVec3,
    pub solid: u32,
}
element!(MoverTriangle { corners, solid });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SurfaceScale {
    pub low: Vec3,
    pub spacing: f32,
    pub high: Vec3,
    pub thicknesses: u32,
}
element!(SurfaceScale { low, spacing, high, thicknesses });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Site {
    pub triangle: u32,
    pub second: f32,
    pub third: f32,
}
element!(Site { triangle, second, third });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tag {
    site: Site,
    weight: f32,
}
element!(Tag { site, weight });

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SurfaceSample {
    pub site: Site,
    pub area: f32,
}
element!(SurfaceSample { site, area });
