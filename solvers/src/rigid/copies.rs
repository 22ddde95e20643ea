//! Independent copies of the same bodies: which have failed, and how some start again.

use glam::{Mat4, UVec2};
use passflow_core::{Buffer, Kernel, Param, Store};
use passflow_graph::{Graph, PassBuilder, Readback};
use passflow_shaders::kernel;

use super::members::Members;
use super::{MOST_FOR_ONE_GROUP, RigidBodies};
use crate::ops::zeros;

/// A partition of copies has at least so many bodies.
const LEAST_PARTITION: usize = 256;

/// How the bodies are shared among the workgroups of `one_group.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Partitions {
    pub count: usize,
    /// The most bodies in one.
    pub size: usize,
    /// As in `iterate.comp`, if there are several.
    pub bodies: Option<Buffer<u32>>,
}

impl Partitions {
    /// For so many `bodies`, which have these `originals` if they are copies.
    pub fn new(store: &mut Store, bodies: usize, originals: &[UVec2]) -> Self {
        let copies = originals.last().map_or(1, |it| it.y as usize + 1);
        let each = (bodies / copies).max(1);
        let count = copies.div_ceil(LEAST_PARTITION.div_ceil(each));
        if count == 1 || each > MOST_FOR_ONE_GROUP {
            return Self { count: 1, size: bodies, bodies: None };
        }
        let (size, mut lists) = (each * copies.div_ceil(count), vec![Vec::new(); count]);
        originals.iter().zip(0..).for_each(|(it, body)| lists[it.y as usize % count].push(body));
        lists.iter_mut().for_each(|it| it.resize(size, u32::MAX));
        Self { count, size, bodies: Some(store.upload("partitions", &lists.concat())) }
    }

    /// Whether one workgroup takes each.
    pub fn are_small(self) -> bool {
        self.size <= MOST_FOR_ONE_GROUP
    }
}

/// Starts a pass of a kernel that includes `copies.glsl`.
pub(super) fn pass_among<'g>(
    g: &'g mut Graph,
    kernel: Kernel,
    originals: Option<Buffer<UVec2>>,
) -> PassBuilder<'g> {
    match originals {
        Some(it) => g.pass(&kernel.define("COPIES", "1")).read("originals", it),
        None => g.pass(&kernel),
    }
}

#[doc(hidden)]
impl RigidBodies {
    pub fn copy_count(&self) -> usize {
        self.groups.last().map_or(0, |it| it.group.copy) + 1
    }

    /// Sends back for each copy whether any of its bodies' states is not finite.
    pub fn find_failures(&self, g: &mut Graph) -> Readback<u32> {
        let have_failed = zeros(g, "have failed", self.copy_count());
        pass_among(g, kernel("rigid/find_failures"), self.originals)
            .read("positions", self.positions)
            .read("rotations", self.rotations)
            .read("velocities", self.velocities)
            .read("spins", self.spins)
            .accumulate("have_failed", have_failed)
            .over(self.count());
        g.readback(have_failed)
    }
}

/// Puts copies back as they started.
#[doc(hidden)]
pub struct RigidReset {
    origins: Buffer<Mat4>,
    are_chosen: Param<u32>,
}

impl RigidReset {
    pub fn new(store: &mut Store, bodies: &RigidBodies) -> Self {
        let of_group = |it: &Members| {
            let (velocity, spin) =
                (it.group.settings.velocity.extend(0.0), it.group.spin.extend(0.0));
            Vec::from_iter(it.starts().map(|it| {
                Mat4::from_cols(
                    it.pose.position.extend(0.0),
                    it.pose.rotation.into(),
                    velocity,
                    spin,
                )
            }))
        };
        Self {
            origins: store
                .upload("origins", &Vec::from_iter(bodies.groups.iter().flat_map(of_group))),
            are_chosen: store.param_array("chosen copies", &vec![0; bodies.copy_count()]),
        }
    }

    /// Appends the passes that reset these `copies`.
    pub fn apply(&self, store: &mut Store, g: &mut Graph, bodies: &RigidBodies, copies: &[usize]) {
        (0..bodies.copy_count()).for_each(|it| store.set_at(self.are_chosen, it, 0));
        copies.iter().for_each(|&it| store.set_at(self.are_chosen, it, 1));
        bodies.move_in(g);
        (bodies.history.bind(pass_among(g, kernel("rigid/reset"), bodies.originals)))
            .param("are_chosen", self.are_chosen)
            .read("origins", self.origins)
            .update("positions", bodies.positions)
            .update("rotations", bodies.rotations)
            .update("velocities", bodies.velocities)
            .update("spins", bodies.spins)
            .update("heights", bodies.heights)
            .update("velocity_residuals", bodies.velocity_residuals)
            .update("losses", bodies.losses)
            .update("rests", bodies.rests.cast::<[glam::Vec4; 3]>())
            .update("manifolds", bodies.history.manifolds)
            .over(bodies.count());
        if let Some(joints) = &bodies.joints {
            joints.reset(
                pass_among(g, kernel("rigid/joints/reset"), bodies.originals)
                    .param("are_chosen", self.are_chosen),
            );
        }
    }
}
