//! Pictures of a world.

use glam::{Vec3, Vec4};
use passflow_core::mesh::bounds;
use passflow_core::{Pose, Result};
use passflow_vk::Gpu;

use super::Camera;
use super::drawing::{Drawing, Part};
use super::keys::CameraKeys;
use crate::World;
use crate::world::{Appearance, Object, STACK_HEIGHT};

/// The camera lets this share of the rigid bodies go on each side, since a few that roll away would shrink the rest.
const STRAYS: f32 = 0.05;

/// Draws a [`World`].
pub struct Portrait {
    keys: CameraKeys,
    drawing: Drawing,
    /// The box that the camera frames. It grows to keep the bodies in view.
    framed: (Vec3, Vec3),
    /// The greatest stack height so far.
    tallest: f32,
}

impl Portrait {
    /// Prepares to draw `world` from a camera that keeps it in view.
    ///
    /// # Errors
    /// If the device has no room for the picture.
    pub fn of(gpu: &mut Gpu, world: &World) -> Result<Self> {
        Self::with_keys(gpu, CameraKeys::default(), world, true)
    }

    /// The picture's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.keys.size
    }

    /// Draws the world as it is now. Returns red, green, blue and alpha bytes, by rows from the top.
    ///
    /// # Errors
    /// If the device was lost.
    pub fn draw(&mut self, gpu: &mut Gpu, world: &World) -> Result<Vec<u8>> {
        self.draw_from(gpu, world, None)
    }

    pub(crate) fn with_keys(
        gpu: &mut Gpu,
        keys: CameraKeys,
        world: &World,
        is_smooth: bool,
    ) -> Result<Self> {
        world.refresh(gpu)?;
        let looks: Vec<_> = world.objects().map(|object| object.appearance()).collect();
        Ok(Self {
            drawing: Drawing::new(gpu, &keys, world, is_smooth)?,
            keys,
            framed: opening_frame(world, &looks),
            tallest: 1.0,
        })
    }

    pub(crate) fn resize(&mut self, gpu: &mut Gpu, world: &World, size: [u32; 2]) -> Result<()> {
        let before = std::mem::replace(&mut self.keys.size, size);
        self.drawing.renew(gpu, &self.keys, world).inspect_err(|_| self.keys.size = before)
    }

    /// The scene's own, as it stands now.
    pub(crate) fn camera(&self) -> Camera {
        self.keys.camera(self.framed.0, self.framed.1)
    }

    /// As [`draw`](Self::draw), but from `camera` if there is one.
    pub(crate) fn draw_from(
        &mut self,
        gpu: &mut Gpu,
        world: &World,
        camera: Option<Camera>,
    ) -> Result<Vec<u8>> {
        world.refresh(gpu)?;
        if self.drawing.is_outgrown(world) {
            self.drawing.renew(gpu, &self.keys, world)?;
        }
        let heights =
            world.metrics().filter(|(name, _)| name.rsplit('.').next() == Some(STACK_HEIGHT));
        self.tallest = heights.fold(self.tallest, |most, (_, height)| most.max(height as f32));
        let Drawing { painter, parts, .. } = &self.drawing;
        let (mut followed, mut bodies) = (Vec::new(), Vec::new());
        for (part, object) in parts.iter().zip(world.objects()) {
            let pose = object.pose(world.time() as f32);
            match *part {
                Part::Rigid(index) => {
                    painter.set_pose(gpu, index, pose)?;
                    followed.extend(moved_corners(object, pose, self.framed));
                }
                Part::Plane(index, normal) => {
                    painter.set_plane(gpu, index, pose.position, pose.rotation * normal)
                }
                Part::Body(positions) if camera.is_none() => {
                    followed.extend(gpu.read(positions)?.into_iter().map(Vec4::truncate));
                }
                Part::Bodies(ref posed) => {
                    bodies.extend(posed.update(gpu, &self.keys, object, self.tallest)?)
                }
                Part::Body(_) | Part::Surface(_) | Part::Settled => {}
            }
        }
        if camera.is_none() {
            followed.extend(around_most(&bodies).into_iter().flatten());
            followed.extend([self.framed.0, self.framed.1]);
            self.framed = bounds(&followed);
        }
        painter.set_camera(gpu, camera.unwrap_or(self.camera()))?;
        let Drawing { program, pixels, .. } = &mut self.drawing;
        Ok(gpu.run(program)?.get(*pixels)?.iter().flat_map(|pixel| pixel.to_le_bytes()).collect())
    }
}

/// The corners of the box around all but the strays among some `boxes`.
fn around_most(boxes: &[(Vec3, Vec3)]) -> Option<[Vec3; 2]> {
    let strays = (STRAYS * boxes.len() as f32) as usize;
    let lowest = |corner: fn(&(Vec3, Vec3)) -> Vec3| {
        Vec3::from([0, 1, 2].map(|axis| {
            *Vec::from_iter(boxes.iter().map(|it| corner(it)[axis]))
                .select_nth_unstable_by(strays, f32::total_cmp)
                .1
        }))
    };
    (!boxes.is_empty()).then(|| [lowest(|it| it.0), -lowest(|it| -it.1)])
}

/// Those of a collider that started within the `framed` box, and has moved to this `pose`.
fn moved_corners(object: &dyn Object, pose: Pose, framed: (Vec3, Vec3)) -> Vec<Vec3> {
    let Some(collider) = object.as_collider().filter(|it| it.start != pose) else {
        return Vec::new();
    };
    let placed = |pose: Pose| {
        bounds(&Vec::from_iter(collider.shown.vertices().iter().map(|&it| pose.apply(it))))
    };
    let (low, high) = placed(collider.start);
    if low.cmpge(framed.0).all() && high.cmple(framed.1).all() {
        <[Vec3; 2]>::from(placed(pose)).into()
    } else {
        Vec::new()
    }
}

/// The bodies, with the colliders that are near them and not much larger, and the ground below.
fn opening_frame(world: &World, looks: &[Appearance]) -> (Vec3, Vec3) {
    let mut corners: Vec<Vec3> =
        looks.iter().filter_map(Appearance::body_corners).flatten().collect();
    let (min, max) = bounds(&corners);
    let (centre, reach) = (min.midpoint(max), 3.0 * min.distance(max));
    for (look, object) in looks.iter().zip(world.objects()) {
        let pose = object.pose(0.0);
        let points = match look {
            Appearance::Rigid { points, .. } => {
                points.iter().map(|&point| pose.apply(point)).collect()
            }
            Appearance::Plane(normal) => {
                vec![centre - (centre - pose.position).project_onto(pose.rotation * *normal)]
            }
            _ => Vec::new(),
        };
        if points.iter().all(|point| point.distance(centre) < reach) {
            corners.extend(points);
        }
    }
    bounds(&corners)
}

/// What a checkpoint needs: all that a picture takes from those before it.
impl Portrait {
    pub(crate) fn history(&self) -> ((Vec3, Vec3), f32) {
        (self.framed, self.tallest)
    }

    pub(crate) fn set_history(&mut self, history: ((Vec3, Vec3), f32)) {
        (self.framed, self.tallest) = history;
    }
}
