//! What the rest of a world sees of its solvers, rigid bodies, colliders and liquids' surfaces.

use glam::{Vec3, Vec4};
use passflow_core::mesh::{TriangleMesh, bounds};
use passflow_core::{Buffer, Pose, Result, Store};
use passflow_graph::Graph;
use passflow_solvers::SharedMaterial;
use passflow_solvers::coupling::ExtentReadback;
use passflow_solvers::liquid::{Region, SurfaceMesh};
use passflow_vk::Gpu;

use super::collider::ColliderObject;
use super::rigid::RigidObject;
use super::simulated::SolverObject;
use super::{Field, PointCloud, Probe, Snapshot};

pub(crate) type Named = (String, Box<dyn Object>);

pub(crate) trait Object: Send {
    /// Sets the parameters for a frame that runs between two times, in s.
    fn prepare(&self, _store: &mut Store, _from: f32, _to: f32) -> Result<()> {
        Ok(())
    }

    fn as_solver(&self) -> Option<&SolverObject> {
        None
    }

    fn as_solver_mut(&mut self) -> Option<&mut SolverObject> {
        None
    }

    fn as_rigid(&self) -> Option<&RigidObject> {
        None
    }

    fn as_rigid_mut(&mut self) -> Option<&mut RigidObject> {
        None
    }

    fn is_liquid(&self) -> bool {
        self.as_solver().is_some_and(|it| it.liquid().is_some())
    }

    fn as_collider(&self) -> Option<&ColliderObject> {
        None
    }

    fn as_collider_mut(&mut self) -> Option<&mut ColliderObject> {
        None
    }

    /// That of a deformable body or a collider.
    fn material(&self) -> Option<SharedMaterial> {
        None
    }

    /// Appends passes that measure the state, and returns what reads them.
    fn measure(&self, _g: &mut Graph) -> Probe {
        Probe::default()
    }

    /// The same for each of the points that it has been asked to follow.
    fn follow_points(&self, _g: &mut Graph) -> Vec<Probe> {
        Vec::new()
    }

    /// The same for its extent, if it can meet other objects.
    fn extent(&self, _g: &mut Graph) -> Option<ExtentReadback> {
        None
    }

    /// Makes what only pictures and files need, as of `frame`, unless that has been done.
    /// Its `name` is the scope of any buffers that this takes.
    fn refresh(&self, _gpu: &mut Gpu, _name: &str, _frame: usize) -> Result<()> {
        Ok(())
    }

    /// What pictures show of it.
    fn appearance(&self) -> Appearance<'_>;

    /// Where a rigid appearance is at `time`, in s.
    fn pose(&self, _time: f32) -> Pose {
        Pose::IDENTITY
    }

    /// Where each of its bodies is, if it appears as bodies.
    fn poses(&self, _gpu: &mut Gpu) -> Result<Vec<Pose>> {
        Ok(Vec::new())
    }

    /// The diameter of each, in m, if it is made of particles.
    fn particle_width(&self) -> Option<f32> {
        None
    }

    /// What a VTU file has beside the points and the cells of its snapshot.
    fn fields(&self, _gpu: &mut Gpu) -> Result<Vec<Field>> {
        Ok(Vec::new())
    }

    /// Its geometry, after a frame that ran between two times.
    fn snapshot(&self, gpu: &mut Gpu, from: f32, to: f32) -> Result<Snapshot<'_>>;
}

pub(crate) enum Appearance<'a> {
    Body {
        positions: Buffer<Vec4>,
        velocities: Buffer<Vec4>,
        rest: &'a [Vec3],
        triangles: Vec<[u32; 3]>,
    },
    Rigid {
        points: &'a [Vec3],
        triangles: &'a [[u32; 3]],
        is_clear: bool,
    },
    /// Rigid bodies that start between these corners, and the meshes that they take in turn, each in its own frame.
    Bodies([Vec3; 2], &'a [TriangleMesh]),
    Particles(PointCloud),
    /// A liquid's mesh, and its domain.
    Surface(SurfaceMesh, Region),
    Hidden,
    /// With this normal, through the origin.
    Plane(Vec3),
}

impl Appearance<'_> {
    /// The lowest and highest corners of the box around a body at rest, or of a liquid's domain.
    pub fn body_corners(&self) -> Option<[Vec3; 2]> {
        match self {
            Self::Body { rest, .. } => Some(bounds(rest).into()),
            Self::Bodies(corners, _) => Some(*corners),
            Self::Particles(cloud) => Some([cloud.extent.min, cloud.extent.max]),
            Self::Surface(_, domain) => Some([domain.min, domain.max]),
            Self::Rigid { .. } | Self::Hidden | Self::Plane(_) => None,
        }
    }
}
