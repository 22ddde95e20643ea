//! The kinds of object in a scene: each one's keys, and how it takes part in a world.

mod attach;
mod cloth;
mod collider;
mod custom;
mod keyframes;
mod liquid;
mod materials;
mod pins;
mod placement;
mod rigid;
mod script;
mod shell_body;
mod snapshot;
mod soft_body;
mod solver;

use std::path::{Path, PathBuf};

pub(crate) use attach::AttachKeys;
pub(crate) use cloth::{ClothKeys, ClothObject};
pub(crate) use collider::{ColliderKeys, ColliderObject, Course};
use glam::{Vec3, Vec4};
pub(crate) use liquid::{LiquidKeys, LiquidObject, SurfaceObject, of_solves};
use passflow_core::mesh::{TriangleMesh, bounds};
use passflow_core::{Buffer, Pose, Result, Store};
use passflow_graph::{Ending, Frame, Graph, Loop};
use passflow_solvers::collision::{Deformable, Phase};
use passflow_solvers::coupling::Parties;
use passflow_solvers::liquid::{Liquid, Region, SurfaceMesh};
use passflow_vk::Gpu;
pub(crate) use rigid::{RigidKeys, RigidObject, STACK_HEIGHT, SharedBodies};
pub(crate) use shell_body::{ShellBodyKeys, ShellBodyObject};
pub(crate) use snapshot::{Cells, Field, Snapshot};
use snapshot::{Query, read_vectors};
pub(crate) use soft_body::{SoftBodyKeys, SoftBodyObject};

/// Finds the file that one of an object's keys names.
pub(crate) type Resolve<'a> = &'a dyn Fn(&str, &Path) -> PathBuf;

pub(crate) type Named = (String, Box<dyn Object>);

pub(crate) trait Object: Send {
    /// Sets the parameters for a frame that runs between two times, in s.
    fn prepare(&self, _store: &mut Store, _from: f32, _to: f32) -> Result<()> {
        Ok(())
    }

    /// The body that it collides by, if it is one.
    fn deformable(&self) -> Option<Deformable<'_>> {
        None
    }

    /// What the scene and the host do to that body.
    fn script(&self) -> Option<&script::Script> {
        None
    }

    /// Adds it to the `parties`, if it is a liquid.
    fn pour_into<'a>(&'a self, _name: &str, parties: Parties<'a>) -> Parties<'a> {
        parties
    }

    /// Its number among the groups of rigid bodies, if it is one.
    fn group(&self) -> Option<usize> {
        None
    }

    fn as_collider(&self) -> Option<&ColliderObject> {
        None
    }

    fn as_soft_body(&mut self) -> Option<&mut SoftBodyObject> {
        None
    }

    /// Appends the scene's own passes for a phase of that body's substep.
    fn extend(&self, _g: &mut Graph, _phase: Phase) {}

    /// Appends a frame in which it meets only colliders, and returns what reads how it went.
    fn step(&self, _g: &mut Graph) -> Probe {
        Probe::none()
    }

    /// Appends passes that measure the state, and returns what reads them.
    fn measure(&self, _g: &mut Graph) -> Probe {
        Probe::none()
    }

    /// Makes what only pictures and files need, as of `frame`, unless that has been done.
    fn refresh(&self, _gpu: &mut Gpu, _frame: usize) -> Result<()> {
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

type ReadValues = dyn Fn(&Frame, &mut [f64]) -> Result<()> + Send;

/// Reads some named quantities from a frame.
pub(crate) struct Probe {
    pub quantities: Vec<String>,
    pub read: Box<ReadValues>,
}

impl Probe {
    pub fn new<const N: usize>(
        quantities: &'static [&'static str; N],
        read: impl Fn(&Frame) -> Result<[f32; N]> + Send + 'static,
    ) -> Self {
        Self::of_many(quantities.map(String::from).into(), move |frame, values| {
            values.copy_from_slice(&read(frame)?.map(f64::from));
            Ok(())
        })
    }

    /// `read` sets a value for each of the `quantities`.
    pub fn of_many(
        quantities: Vec<String>,
        read: impl Fn(&Frame, &mut [f64]) -> Result<()> + Send + 'static,
    ) -> Self {
        Self { quantities, read: Box::new(read) }
    }

    /// How the iterations of an implicit step went.
    pub fn of_loops(outer: Loop, linear: Loop) -> Self {
        Self::new(&["iterations", "linear_iterations", "residual", "capped_steps"], move |frame| {
            let (outcome, linear) = (frame.outcome(outer)?, frame.outcome(linear)?);
            let residual =
                if outcome.ending == Ending::NonFinite { f32::NAN } else { outcome.value };
            let [iterations, linear, capped] =
                [outcome.total_iterations, linear.total_iterations, outcome.capped_runs]
                    .map(|n| n as f32);
            Ok([iterations, linear, residual, capped])
        })
    }

    pub fn of_substeps(substeps: usize) -> Self {
        Self::new(&["substeps"], move |_| Ok([substeps as f32]))
    }

    fn none() -> Self {
        Self::new(&[], |_| Ok([]))
    }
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
    /// Rigid bodies that start between these corners, and one in its own frame.
    Bodies([Vec3; 2], &'a TriangleMesh),
    Particles(&'a Liquid),
    /// A liquid's mesh, and its domain.
    Surface(SurfaceMesh, Region),
    Hidden,
    /// With this normal, through the origin.
    Plane(Vec3),
}

impl<'a> Appearance<'a> {
    fn of_surface(
        positions: Buffer<Vec4>,
        velocities: Buffer<Vec4>,
        mesh: &'a TriangleMesh,
    ) -> Self {
        Self::Body {
            positions,
            velocities,
            rest: mesh.vertices(),
            triangles: mesh.triangles().to_vec(),
        }
    }

    /// The lowest and highest corners of the box around a body at rest, or of a liquid's domain.
    pub fn body_corners(&self) -> Option<[Vec3; 2]> {
        match self {
            Self::Body { rest, .. } => Some(bounds(rest).into()),
            Self::Bodies(corners, _) => Some(*corners),
            Self::Particles(liquid) => Some([liquid.domain().min, liquid.domain().max]),
            Self::Surface(_, domain) => Some([domain.min, domain.max]),
            _ => None,
        }
    }
}
