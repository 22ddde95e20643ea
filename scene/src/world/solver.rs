//! What a solver gives a world. The built-in ones give it nothing more.

use std::any::Any;

use glam::Vec4;
use passflow_core::mesh::{TetMesh, TriangleMesh};
use passflow_core::{Buffer, Error, Result, Store};
use passflow_graph::{Frame, Graph};
use passflow_solvers::coupling::Parties;
use passflow_solvers::liquid::Region;
use passflow_solvers::{Environment, MaterialScale};

use super::{Field, Probe};

/// A simulated object that a [`World`](super::World) can step, measure, draw, write and save.
///
/// A checkpoint holds every buffer that its frames write, so it must keep no changing state on the
/// host. Those named `positions` and `velocities` must fit when one is resumed.
pub trait Solver: Any + Send {
    /// A word for this type, such as `cloth`. Checkpoints know an object as `KIND.NAME`.
    fn kind() -> &'static str
    where
        Self: Sized;

    /// What files and pictures show of it.
    fn geometry(&self) -> Geometry<'_>;

    /// Adds it to the `parties` that push each other, once, under its `name`. If it does not, it meets
    /// only the colliders.
    fn join<'a>(&'a self, _name: &str, parties: Parties<'a>) -> Parties<'a> {
        parties
    }

    /// Appends a frame in which it meets only the colliders, and returns what reads how that went.
    /// It is not called for particles that are among solids, nor for one that joins as a deformable
    /// body: the world steps those.
    fn step(&self, _g: &mut Graph) -> Probe {
        Probe::default()
    }

    /// Takes up another `environment`, once a collider has been added to its running world or removed.
    ///
    /// # Errors
    /// By default it refuses, and the world keeps the colliders that it has.
    fn set_colliders(&mut self, _store: &mut Store, _environment: &Environment) -> Result<()> {
        let error = Error::input("it cannot follow a change of colliders");
        Err(error.help("implement `Solver::set_colliders` for it"))
    }

    /// Takes up the `scale` that a host has set. It does so in its buffers and parameters: its passes stay as they are.
    ///
    /// # Errors
    /// By default it refuses.
    fn rescale(&mut self, _store: &mut Store, _scale: MaterialScale) -> Result<()> {
        Err(Error::input("it has no stiffness or density that can change as it runs"))
    }

    /// Changes one of its parameters, for a host or for a scene's `controls`. Its passes stay as they are.
    ///
    /// # Errors
    /// By default it has none.
    fn set_parameter(&self, _store: &mut Store, name: &str, _values: &[f32]) -> Result<()> {
        Err(Error::input(format!("it has no parameter `{name}`")))
    }

    /// Whether anything that its metric `energy` leaves out may work on it in this frame. If not, the world
    /// takes a gain of energy for a fault. By default something may.
    fn is_driven(&self, _store: &Store) -> bool {
        true
    }

    /// Appends passes that measure its state, and returns what reads its metrics from them.
    fn measure(&self, _g: &mut Graph) -> Probe {
        Probe::default()
    }

    /// The same for the fields of its VTU files. These passes run only for frames that are written.
    fn fields(&self, _g: &mut Graph) -> FieldReader {
        Box::new(|_| Ok(Vec::new()))
    }
}

/// Takes a solver's fields from a run of the passes that [`Solver::fields`] has appended.
pub type FieldReader = Box<dyn Fn(&Frame) -> Result<Vec<Field>> + Send>;

/// The shape of an object. Its buffers hold a vector for each point in `xyz`, in m and m/s.
#[derive(Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Geometry<'a> {
    /// The buffers start with the vertices of `mesh`, which is its shape at the start.
    Surface { positions: Buffer<Vec4>, velocities: Buffer<Vec4>, mesh: &'a TriangleMesh },
    /// The same for a solid.
    Tets { positions: Buffer<Vec4>, velocities: Buffer<Vec4>, mesh: &'a TetMesh },
    /// Equal balls.
    Points(PointCloud),
}

/// Equal balls, for [`Geometry::Points`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PointCloud {
    pub(crate) positions: Buffer<Vec4>,
    pub(crate) velocities: Buffer<Vec4>,
    pub(crate) radius: f32,
    pub(crate) extent: Region,
    pub(crate) count: Option<Buffer<u32>>,
    pub(crate) ids: Option<Buffer<u32>>,
}

impl PointCloud {
    /// Of this `radius`, in m. The default camera frames their `extent`.
    pub fn new(
        positions: Buffer<Vec4>,
        velocities: Buffer<Vec4>,
        radius: f32,
        extent: Region,
    ) -> Self {
        Self { positions, velocities, radius, extent, count: None, ids: None }
    }

    /// For points that come and go: `count` has one element, which says how many of the first are in
    /// use, and `ids` has a lasting number for each.
    pub fn counted(self, count: Buffer<u32>, ids: Buffer<u32>) -> Self {
        Self { count: Some(count), ids: Some(ids), ..self }
    }
}
