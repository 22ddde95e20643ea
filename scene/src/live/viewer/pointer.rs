//! What a pointer does between a press and a release.

use glam::{Vec2, Vec3};
use passflow_core::Result;
use passflow_vk::Gpu;

use crate::World;
use crate::picture::Camera;

/// What a press asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Drag what is under the pointer, or orbit if nothing is.
    Hand,
    /// Turn the camera about its target.
    Orbit,
    /// Slide the camera sideways.
    Pan,
}

#[derive(Default)]
pub(super) struct Pointer {
    /// In pixels of the picture.
    at: Vec2,
    stroke: Option<Stroke>,
}

enum Stroke {
    /// The object's name, and where it was grabbed.
    Drag(String, Vec3),
    Orbit,
    Pan,
}

impl Pointer {
    /// The name of the object that it holds.
    pub fn held(&self) -> Option<&str> {
        if let Some(Stroke::Drag(name, _)) = &self.stroke { Some(name) } else { None }
    }

    pub fn press(
        &mut self,
        gpu: &mut Gpu,
        world: &mut World,
        tool: Tool,
        (camera, size): (Camera, [u32; 2]),
    ) -> Result<()> {
        self.release(world);
        self.stroke = Some(match tool {
            Tool::Hand => (world.grab(gpu, camera.position(), camera.ray(self.at, size))?)
                .map_or(Stroke::Orbit, |it| Stroke::Drag(it.object, it.point)),
            Tool::Orbit => Stroke::Orbit,
            Tool::Pan => Stroke::Pan,
        });
        Ok(())
    }

    /// Returns the camera that the move leaves.
    pub fn move_to(
        &mut self,
        world: &mut World,
        at: Vec2,
        (camera, size): (Camera, [u32; 2]),
    ) -> Result<Camera> {
        let moved = at - std::mem::replace(&mut self.at, at);
        Ok(match self.stroke {
            Some(Stroke::Drag(_, grabbed)) => {
                world.drag_to(camera.point_beside(grabbed, at, size))?;
                camera
            }
            Some(Stroke::Orbit) => camera.orbited(moved, size),
            Some(Stroke::Pan) => camera.panned(moved, size),
            None => camera,
        })
    }

    pub fn release(&mut self, world: &mut World) {
        self.stroke = None;
        world.release();
    }
}
