//! Pictures of a world.

use glam::{Vec3, Vec4};
use passflow_core::mesh::bounds;
use passflow_core::{Buffer, Result};
use passflow_graph::{Graph, Readback};
use passflow_solvers::liquid::Surface;
use passflow_solvers::ops;
use passflow_vk::{Gpu, Program};

use super::keys::{CameraKeys, Colouring};
use super::posed::Posed;
use super::{Paint, Painter};
use crate::objects::{Appearance, STACK_HEIGHT};
use crate::{Scene, World};

const BODY_COLOURS: [[u8; 3]; 5] =
    [[240, 130, 60], [70, 150, 220], [110, 190, 100], [220, 90, 130], [235, 200, 70]];
const LIQUID_COLOUR: [u8; 3] = [60, 140, 215];
const COLLIDER_COLOUR: [u8; 3] = [150, 160, 175];

/// The camera backs off by this share of the gap in each picture, so that it moves smoothly.
const EASING: f32 = 0.35;

/// Draws a [`World`] as its scene's `[camera]` says.
pub struct Portrait {
    keys: CameraKeys,
    drawing: Drawing,
    /// The box that the camera frames. It grows to keep the bodies in view.
    framed: (Vec3, Vec3),
    /// The greatest stack height so far.
    tallest: f32,
}

struct Drawing {
    painter: Painter,
    program: Program,
    pixels: Readback<u32>,
    /// What the painter calls each of the world's objects.
    parts: Vec<Part>,
}

enum Part {
    Body(Buffer<Vec4>),
    Bodies(Posed),
    Rigid(usize),
    Plane(usize, Vec3),
    Surface(Surface),
    /// Nothing about it changes on the host.
    Settled,
}

impl Portrait {
    /// Prepares to draw `world`, which was made from `scene`.
    ///
    /// # Errors
    /// If the device has no room for the picture.
    pub fn new(gpu: &mut Gpu, scene: &Scene, world: &World) -> Result<Self> {
        world.refresh(gpu)?;
        let keys = scene.keys.camera.clone();
        let looks: Vec<_> = world.objects().map(|object| object.appearance()).collect();
        Ok(Self {
            drawing: Drawing::new(gpu, &keys, world)?,
            keys,
            framed: opening_frame(world, &looks),
            tallest: 1.0,
        })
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
        world.refresh(gpu)?;
        if self.drawing.is_outgrown(world) {
            self.drawing = Drawing::new(gpu, &self.keys, world)?;
        }
        let heights =
            world.metrics().filter(|(name, _)| name.rsplit('.').next() == Some(STACK_HEIGHT));
        self.tallest = heights.fold(self.tallest, |most, (_, height)| most.max(height as f32));
        let Drawing { painter, program, pixels, parts } = &mut self.drawing;
        for (part, object) in parts.iter().zip(world.objects()) {
            let pose = object.pose(world.time() as f32);
            match *part {
                Part::Rigid(index) => painter.set_pose(gpu, index, pose)?,
                Part::Plane(index, normal) => {
                    painter.set_plane(gpu, index, pose.position, pose.rotation * normal)
                }
                Part::Body(positions) => {
                    let points: Vec<_> =
                        gpu.read(positions)?.into_iter().map(Vec4::truncate).collect();
                    let ((low, high), (min, max)) = (bounds(&points), self.framed);
                    self.framed = (min.lerp(min.min(low), EASING), max.lerp(max.max(high), EASING));
                }
                // The camera does not follow these, since a few that roll away would shrink the rest.
                Part::Bodies(ref posed) => {
                    posed.update(gpu, &self.keys, object, self.tallest)?;
                }
                Part::Surface(_) | Part::Settled => {}
            }
        }
        painter.set_camera(gpu, self.keys.camera(self.framed.0, self.framed.1))?;
        Ok(gpu.run(program)?.get(*pixels)?.iter().flat_map(|pixel| pixel.to_le_bytes()).collect())
    }
}

impl Drawing {
    fn new(gpu: &mut Gpu, keys: &CameraKeys, world: &World) -> Result<Self> {
        let looks: Vec<_> = world.objects().map(|object| object.appearance()).collect();
        let plane_count = looks.iter().filter(|look| matches!(look, Appearance::Plane(_))).count();
        let mut painter = Painter::new(gpu, keys.size, plane_count)?;
        let (mut graph, mut parts, mut planes) = (Graph::new(), Vec::new(), 0);
        for ((look, object), &colour) in
            looks.iter().zip(world.objects()).zip(BODY_COLOURS.iter().cycle())
        {
            let size = look.body_corners().map_or(0.0, |[min, max]| min.distance(max));
            let usual_paint = |colour, velocities| match keys.colouring() {
                Colouring::Speed => Paint::Magnitude(velocities, keys.range_for(size)),
                _ => Paint::Solid(colour),
            };
            parts.push(match *look {
                Appearance::Body { positions, velocities, rest, ref triangles } => {
                    let mut paint = usual_paint(colour, velocities);
                    if keys.colouring() == Colouring::Displacement {
                        let (start, moved) =
                            (upload(gpu, rest), graph.transient("moved", rest.len()));
                        ops::copy(&mut graph, positions, moved);
                        ops::axpy(&mut graph, -1.0, start, moved);
                        paint = Paint::Magnitude(moved, keys.range_for(size));
                    }
                    painter.add_mesh(gpu, positions, triangles, paint)?;
                    Part::Body(positions)
                }
                Appearance::Bodies(..) => {
                    let snapshot = object.snapshot(gpu, 0.0, 0.0)?;
                    Part::Bodies(Posed::new(gpu, &mut painter, keys, (colour, size), snapshot)?)
                }
                Appearance::Particles(liquid) => {
                    let (radius, paint) =
                        (liquid.spacing() / 2.0, usual_paint(LIQUID_COLOUR, liquid.velocities()));
                    let object = painter.add_particles(gpu, liquid.positions(), radius, paint)?;
                    painter.set_count(object, liquid.count())?;
                    Part::Settled
                }
                Appearance::Surface(surface, _) => {
                    painter.add_surface(
                        gpu,
                        surface,
                        usual_paint(LIQUID_COLOUR, surface.velocities),
                    )?;
                    Part::Surface(surface)
                }
                Appearance::Rigid { points, triangles, is_clear } => {
                    let paint = if is_clear { Paint::Glass } else { Paint::Solid };
                    let points = upload(gpu, points);
                    Part::Rigid(painter.add_mesh(gpu, points, triangles, paint(COLLIDER_COLOUR))?)
                }
                Appearance::Plane(normal) => {
                    planes += 1;
                    Part::Plane(planes - 1, normal)
                }
                Appearance::Hidden => Part::Settled,
            });
        }
        let pixels = painter.draw(&mut graph);
        let pixels = graph.readback(pixels);
        Ok(Self { painter, program: gpu.compile(&graph)?, pixels, parts })
    }

    /// Whether a liquid's mesh has moved to larger buffers.
    fn is_outgrown(&self, world: &World) -> bool {
        self.parts.iter().zip(world.objects()).any(|(part, object)| {
            matches!(part, Part::Surface(drawn) if !matches!(object.appearance(), Appearance::Surface(now, _) if now == *drawn))
        })
    }
}

fn upload(gpu: &mut Gpu, points: &[Vec3]) -> Buffer<Vec4> {
    gpu.upload("shown points", &points.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>())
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
