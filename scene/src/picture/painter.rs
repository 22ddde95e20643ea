//! What a picture shows, and the passes that draw it.

use glam::{Mat4, Vec3, Vec4};
use passflow_core::mesh::Sides;
use passflow_core::{Buffer, Error, Lists, Param, Pose, Result, Store, require, require_positive};
use passflow_graph::Graph;
use passflow_shaders::kernel;
use passflow_solvers::liquid::SurfaceMesh;

use super::camera::{Camera, View};
use super::raster::{Primitive, Raster};
use super::size::check_size;

/// Along each side of a pixel, for anti-aliasing.
const SAMPLES: u32 = 2;
const SHADOW_SIDE: u32 = 1024;
/// The cosines at which triangles meet in a crease. An open surface has tight folds that are smooth.
const SOLID_CREASE: f32 = 0.72;
const CLOTH_CREASE: f32 = 0.1;

/// How an object is coloured.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Paint {
    /// In one sRGB colour.
    Solid([u8; 3]),
    /// The same, but mostly clear.
    Glass([u8; 3]),
    /// By the length of a vector (`xyz`) for each point: dark blue at zero, and yellow at the number.
    Magnitude(Buffer<Vec4>, f32),
}

enum Form {
    Mesh { corners: Buffer<u32>, starts: Buffer<u32>, around: Buffer<u32>, crease_cosine: f32 },
    Spheres(f32),
    Smooth { corners: Buffer<u32>, normals: Buffer<Vec4> },
}

struct Item {
    positions: Buffer<Vec4>,
    placement: Param<Mat4>,
    form: Form,
    paint: Paint,
    primitives: usize,
    /// How many of those there are, if the device decides.
    count: Option<Buffer<u32>>,
}

/// Draws meshes, particles and ground planes from buffers on the device, with a sun and its
/// shadows.
pub struct Painter {
    width: u32,
    height: u32,
    /// At most `SAMPLES`. Set the camera after changing it.
    pub(super) samples: u32,
    view: Param<View>,
    sun: Param<View>,
    planes: Param<Vec4>,
    items: Vec<Item>,
}

impl Painter {
    /// A painter of pictures of this size in pixels, with room for `planes` planes.
    ///
    /// # Errors
    /// If a side is zero or over 4096, or there are more pixels than in 3840 × 2160.
    pub fn new(store: &mut Store, [width, height]: [u32; 2], planes: usize) -> Result<Self> {
        check_size([width, height])?;
        let (view, sun) =
            (store.param("view", View::default()), store.param("sun", View::default()));
        let planes = store.param_array("planes", &vec![Vec4::ZERO; planes]);
        let painter =
            Self { width, height, samples: SAMPLES, view, sun, planes, items: Vec::new() };
        painter.set_camera(store, Camera::framing(Vec3::NEG_ONE, Vec3::ONE))?;
        Ok(painter)
    }

    /// Adds a surface through the `xyz` of `positions`. Returns its number.
    ///
    /// # Errors
    /// If a triangle names a point that is not there, or the paint does not fit the points.
    pub fn add_mesh(
        &mut self,
        store: &mut Store,
        positions: Buffer<Vec4>,
        triangles: &[[u32; 3]],
        paint: Paint,
    ) -> Result<usize> {
        let corners = triangles.as_flattened();
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= positions.len()) {
            return Err(Error::input(format!(
                "a triangle has point {corner}, of {}",
                positions.len()
            )));
        }
        let uses = corners.iter().zip(0_u32..).map(|(&point, corner)| (point, corner / 3));
        let around = Lists::group(positions.len(), uses);
        let is_solid = Sides::new(positions.len(), triangles).are_closed();
        let form = Form::Mesh {
            corners: store.upload("triangles", corners),
            starts: store.upload("triangle starts", &around.starts),
            around: store.upload("triangles around", &around.items),
            crease_cosine: if is_solid { SOLID_CREASE } else { CLOTH_CREASE },
        };
        self.add(store, positions, form, paint, triangles.len())
    }

    /// Adds a sphere of `radius` at the `xyz` of each of `positions`. Returns their number as an object.
    ///
    /// # Errors
    /// If the radius is not positive, or the paint does not fit the points.
    pub fn add_particles(
        &mut self,
        store: &mut Store,
        positions: Buffer<Vec4>,
        radius: f32,
        paint: Paint,
    ) -> Result<usize> {
        require_positive("radius", radius)?;
        self.add(store, positions, Form::Spheres(radius), paint, positions.len())
    }

    /// Adds the mesh that a [`Surfacer`](passflow_solvers::liquid::Surfacer) writes. Returns its number.
    ///
    /// # Errors
    /// If the paint does not fit its points.
    pub fn add_surface(
        &mut self,
        store: &mut Store,
        surface: SurfaceMesh,
        paint: Paint,
    ) -> Result<usize> {
        let form = Form::Smooth { corners: surface.triangles.cast(), normals: surface.normals };
        let object = self.add(store, surface.positions, form, paint, surface.triangles.len())?;
        self.set_count(object, surface.triangle_count).map(|()| object)
    }

    /// Draws only as many of an object's particles or triangles as the first element of `count`
    /// says, in the graphs built from now on.
    ///
    /// # Errors
    /// If there is no object with that number.
    pub fn set_count(&mut self, object: usize, count: Buffer<u32>) -> Result<()> {
        self.items.get_mut(object).ok_or_else(|| no_object(object))?.count = Some(count);
        Ok(())
    }

    /// Moves an object rigidly, in the runs that follow.
    ///
    /// # Errors
    /// If there is no object with that number.
    pub fn set_pose(&self, store: &mut Store, object: usize, pose: Pose) -> Result<()> {
        let item = self.items.get(object).ok_or_else(|| no_object(object))?;
        store.set(item.placement, Mat4::from_rotation_translation(pose.rotation, pose.position));
        Ok(())
    }

    /// Puts one of the planes through `point`, in the runs that follow. It shows only from the
    /// side of its `normal`. An index past the last plane fails the next run.
    pub fn set_plane(&self, store: &mut Store, index: usize, point: Vec3, normal: Vec3) {
        let normal = normal.normalize_or_zero();
        store.set_at(self.planes, index, normal.extend(normal.dot(point)));
    }

    /// Sets the camera for the runs that follow.
    ///
    /// # Errors
    /// If it is not finite, is at its own target, or has a field of view out of range.
    pub fn set_camera(&self, store: &mut Store, camera: Camera) -> Result<()> {
        camera.check()?;
        store.set(self.view, camera.view(self.samples * self.width, self.samples * self.height));
        store.set(self.sun, camera.sun(SHADOW_SIDE));
        Ok(())
    }

    /// Appends the passes that draw the picture. Returns its pixels, by rows from the top, in a
    /// transient. A pixel's bytes, from the lowest, are red, green, blue and alpha.
    pub fn draw(&self, g: &mut Graph) -> Buffer<u32> {
        g.scope("picture", |g| {
            let primitives = self.primitives(g);
            let pixels = g.transient("pixels", (self.width * self.height) as usize);
            let from_sun = Raster { view: self.sun, rays: SHADOW_SIDE.pow(2) as usize, primitives };
            let from_camera = Raster {
                view: self.view,
                rays: pixels.len() * self.samples.pow(2) as usize,
                primitives,
            };
            let light_depths = g.scope("shadows", |g| from_sun.depths(g));
            let nearest = g.scope("visibility", |g| from_camera.nearest(g));
            g.pass(&kernel("picture/shade"))
                .param("view", self.view)
                .param("light", self.sun)
                .param("planes", self.planes)
                .read("primitives", primitives)
                .read("nearest", nearest)
                .read("light_depths", light_depths)
                .write("pixels", pixels)
                .constant("samples", self.samples)
                .over(pixels.len());
            pixels
        })
    }

    fn add(
        &mut self,
        store: &mut Store,
        positions: Buffer<Vec4>,
        form: Form,
        paint: Paint,
        primitives: usize,
    ) -> Result<usize> {
        if let Paint::Magnitude(field, most) = paint {
            require(
                field.len() == positions.len(),
                "field",
                "as long as the positions",
                field.len(),
            )?;
            require_positive("range", most)?;
        }
        let placement = store.param("placement", Mat4::IDENTITY);
        self.items.push(Item { positions, placement, form, paint, primitives, count: None });
        Ok(self.items.len() - 1)
    }

    fn primitives(&self, g: &mut Graph) -> Buffer<Primitive> {
        let primitives =
            g.transient("primitives", self.items.iter().map(|item| item.primitives).sum());
        if self.items.is_empty() || self.items.iter().any(|item| item.count.is_some()) {
            passflow_solvers::ops::zero(g, primitives);
        }
        let mut first = 0;
        for item in &self.items {
            let ([red, green, blue], field, per_unit) = match item.paint {
                Paint::Solid(colour) | Paint::Glass(colour) => (colour, item.positions, 0.0),
                Paint::Magnitude(field, most) => ([0; 3], field, 1.0 / most),
            };
            let pass = match item.form {
                Form::Spheres(radius) => {
                    g.pass(&kernel("picture/spheres")).constant("radius", radius)
                }
                Form::Smooth { corners, normals } => (g.pass(&kernel("picture/smooth_triangles")))
                    .read("corners", corners)
                    .read("normals", normals)
                    .constant("radius", 0.0),
                Form::Mesh { corners, starts, around, crease_cosine } => (g
                    .pass(&kernel("picture/triangles").specialize("CREASE_COSINE", crease_cosine)))
                .read("corners", corners)
                .read("starts", starts)
                .read("around", around)
                .constant("radius", 0.0),
            };
            let is_glass = u8::from(matches!(item.paint, Paint::Glass(_)));
            let pass = pass
                .param("placement", item.placement)
                .read("positions", item.positions)
                .read("field", field)
                .write("primitives", primitives)
                .constant("first", first as u32)
                .constant("colour", u32::from_le_bytes([red, green, blue, is_glass]))
                .constant("per_unit", per_unit);
            match item.count {
                Some(count) => pass.over_count(count, item.primitives),
                None => pass.over(item.primitives),
            }
            first += item.primitives;
        }
        primitives
    }
}

fn no_object(object: usize) -> Error {
    Error::input(format!("there is no object {object}"))
}
