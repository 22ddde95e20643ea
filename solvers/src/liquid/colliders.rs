//! The colliders as a liquid meets them, and which side of a thin solid each particle is on.

use glam::Vec4;
use passflow_core::{Buffer, Kernel, Result};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Liquid, Region};
use crate::coupling::Surface;
use crate::coupling::thickness::{THIN, classify};
use crate::environment::{Collider, Environment, Obstacle};
use crate::ops::zeros;

/// Each collider, and its thickness as in `thickness.glsl`. Only one of the `least` is thick.
pub(super) fn obstacles(
    environment: &Environment,
    domain: Region,
    least: f32,
) -> Result<(Vec<Obstacle>, Vec<u32>)> {
    let of_collider = |collider: &Collider| {
        let obstacle = Obstacle::new(collider)?;
        let is_passed = environment.ignores(environment.layer, collider.layer)
            || collider.is_still && obstacle.is_behind(domain.corners().into_iter());
        let thickness = if is_passed { 0 } else { classify(obstacle.thickness, least) };
        Ok((obstacle, thickness))
    };
    environment.colliders.placed.iter().map(of_collider).collect()
}

impl Liquid {
    pub(super) fn meets_colliders(&self) -> bool {
        self.thicknesses.iter().any(|&it| it != 0)
    }

    pub(super) fn has_thin_colliders(&self) -> bool {
        self.thicknesses.contains(&THIN)
    }

    /// A pass of a `kernel` that includes `solids.glsl`.
    pub(super) fn pass_by_solids<'g>(&self, g: &'g mut Graph, kernel: Kernel) -> PassBuilder<'g> {
        let Environment { colliders, timing, .. } = &self.environment;
        (colliders.bind(g.pass(&colliders.fit(kernel))))
            .param("travels", colliders.travels.param)
            .param("timing", *timing)
            .read("clock", self.clock.state)
            .read("thicknesses", self.thicknesses_on_device)
    }

    /// Each particle's side of a thin collider within `reach`, as in `sides.glsl`, in a transient that is
    /// `len` long. It is empty if there are none. The substep `is_ahead` if it has not started.
    pub(super) fn sides(
        &self,
        g: &mut Graph,
        len: usize,
        reach: f32,
        is_ahead: bool,
    ) -> Buffer<Vec4> {
        let sides = zeros(g, "sides", if self.has_thin_colliders() { len } else { 0 });
        if !sides.is_empty() {
            self.over_particles(
                (self.pass_by_solids(g, kernel("liquid/collider_sides")))
                    .read("positions", self.positions)
                    .update("sides", sides)
                    .constant("reach", reach)
                    .constant("is_ahead", u32::from(is_ahead)),
            );
        }
        sides
    }

    /// Those `sides`, or that of a thin solid of the `surface` where that is nearer.
    pub(super) fn sides_among(
        &self,
        g: &mut Graph,
        surface: &Surface,
        (sides, len): (Buffer<Vec4>, usize),
        reach: f32,
    ) -> Buffer<Vec4> {
        if !surface.has_thin_solids() {
            return sides;
        }
        let sides = if sides.is_empty() { zeros(g, "sides", len) } else { sides };
        self.over_particles(
            (surface.bind(g.pass(&kernel("liquid/mover_sides"))))
                .read("positions", self.positions)
                .update("sides", sides)
                .constant("reach", reach),
        );
        sides
    }
}
