//! Rigid bodies in a picture. The solver keeps only their poses, so their points come from snapshots.

use glam::{Vec3, Vec4};
use passflow_core::mesh::bounds;
use passflow_core::{Buffer, Result};
use passflow_vk::Gpu;

use super::keys::{CameraKeys, Colouring};
use super::{Paint, Painter};
use crate::world::{Object, STACK_HEIGHT, Snapshot};

pub(super) struct Posed {
    points: Buffer<Vec4>,
    /// What each point is coloured by, as a share of the range.
    shades: Buffer<Vec4>,
    pub start: Vec<Vec3>,
    /// Of the box around them at the start.
    size: f32,
}

impl Posed {
    pub fn new(
        gpu: &mut Gpu,
        painter: &mut Painter,
        keys: &CameraKeys,
        (colour, size): ([u8; 3], f32),
        snapshot: Snapshot,
    ) -> Result<Self> {
        let is_plain = keys.colouring() == Colouring::Object;
        let points = gpu.zeroed("shown points", snapshot.points.len());
        let shades = gpu.zeroed("shades", if is_plain { 0 } else { points.len() });
        let paint = if is_plain { Paint::Solid(colour) } else { Paint::Magnitude(shades, 1.0) };
        painter.add_mesh(gpu, points, snapshot.triangles(), paint)?;
        Ok(Self { points, shades, start: snapshot.points, size })
    }

    /// `tallest` is the greatest stack height that the world has had. Returns the box around each body.
    pub fn update(
        &self,
        gpu: &mut Gpu,
        keys: &CameraKeys,
        object: &dyn Object,
        tallest: f32,
    ) -> Result<Vec<(Vec3, Vec3)>> {
        let now = object.snapshot(gpu, 0.0, 0.0)?;
        gpu.write(self.points, &now.points.iter().map(|it| it.extend(0.0)).collect::<Vec<_>>())?;
        let boxes =
            now.points.chunks(now.points.len() / now.poses.len().max(1)).map(bounds).collect();
        let values: Vec<f32> = match keys.colouring() {
            Colouring::Object => return Ok(boxes),
            Colouring::Speed => now.velocities.iter().map(|it| it.length()).collect(),
            Colouring::Displacement => {
                now.points.iter().zip(&self.start).map(|(now, then)| now.distance(*then)).collect()
            }
            Colouring::StackHeight => object
                .fields(gpu)?
                .into_iter()
                .filter(|it| it.name == STACK_HEIGHT)
                .flat_map(|it| it.values)
                .collect(),
        };
        let range = if keys.colouring() == Colouring::StackHeight {
            keys.range.unwrap_or(tallest)
        } else {
            keys.range_for(self.size)
        };
        gpu.write(
            self.shades,
            &values.iter().map(|value| Vec4::X * value / range).collect::<Vec<_>>(),
        )?;
        Ok(boxes)
    }
}
