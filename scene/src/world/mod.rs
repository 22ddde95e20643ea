//! Solvers and colliders on the device, with one program for a frame of them all.

mod assembly;
mod broad_phase;
mod builder;
mod built_in;
mod collider;
mod collider_editing;
mod contacts;
mod control;
mod copies;
mod cuts;
mod editing;
mod energy;
mod filter;
mod frame;
mod island;
mod isosurface;
mod joints;
mod loads;
mod mechanisms;
mod metrics;
mod motion;
mod object;
mod origin;
mod parties;
mod points;
mod probe;
mod ray;
mod regrouping;
mod rigid;
mod rigid_solver;
mod robot;
mod script;
mod simulated;
mod snapshot;
mod solver;
mod steering;
pub(crate) mod tank;
mod values;
mod windows;

use std::collections::BTreeMap;
use std::ops::{Deref, Index};
use std::time::{Duration, Instant};

use glam::Vec3;
use passflow_core::{Error, Lease, Pose, Result, suggest};
use passflow_graph::Issued;
use passflow_solvers::rigid::{Command, RigidBodies};
use passflow_vk::{Gpu, Program};

use self::assembly::Assembly;
use self::broad_phase::Sweep;
pub use self::builder::WorldBuilder;
pub(crate) use self::collider::{Course, NamedCollider};
pub use self::contacts::Contact;
pub(crate) use self::control::Control;
use self::copies::Copies;
pub(crate) use self::copies::MOST_COPIES;
use self::cuts::Cuts;
pub(crate) use self::cuts::{CutKeys, MadeCut, require_cuttable};
pub(crate) use self::energy::Budget;
pub(crate) use self::island::{CONTACT, COUPLING, Island, of_island};
pub(crate) use self::isosurface::SurfaceObject;
pub(crate) use self::joints::MotorScript;
use self::metrics::Metrics;
pub(crate) use self::object::{Appearance, Named, Object};
pub(crate) use self::origin::Origin;
pub use self::probe::Probe;
pub use self::ray::RayHit;
pub(crate) use self::rigid::STACK_HEIGHT;
pub(crate) use self::rigid_solver::SharedBodies;
pub use self::robot::RobotSettings;
pub(crate) use self::script::Script;
pub use self::simulated::Handle;
pub use self::snapshot::Field;
pub(crate) use self::snapshot::{Cells, Snapshot};
pub use self::solver::{FieldReader, Geometry, PointCloud, Solver};
pub use self::steering::Grabbed;
use self::steering::Steering;
pub(crate) use self::values::Values;
pub use crate::formats::urdf::Robot;

/// Objects on the device, ready to step. It comes from a [`builder`](Self::builder) or from a
/// [`Scene`](crate::Scene). Dropping it frees its buffers.
pub struct World {
    pub(crate) assembly: Assembly,
    pub(crate) islands: Vec<Island>,
    /// With a part for each island.
    pub(crate) program: Program,
    /// For each object.
    sweeps: Vec<Sweep>,
    /// The objects in each set of liquids that meet. Any other is in a set of its own.
    mixtures: Vec<Vec<usize>>,
    /// Whether objects step together however far apart they are.
    is_one_island: bool,
    /// Whether it is one of several copies that are worlds of their own.
    is_one_of_many: bool,
    pub(crate) metrics: Metrics,
    notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) lease: Lease,
    pub(crate) origin: Origin,
    /// Whether a step has failed part of the way through its frame.
    pub(crate) is_torn: bool,
    pub(crate) fps: f64,
    pub(crate) gravity: Vec3,
    /// Counts the changes to its objects and their meshes.
    pub(crate) revision: usize,
    pub(crate) frame: usize,
    pub(crate) step_time: Duration,
    /// By the last step, in all its runs.
    issued: Issued,
    steering: Steering,
    /// By the objects' names.
    pub(crate) values: BTreeMap<String, Values>,
    pub(crate) cuts: Cuts,
    pub(crate) budget: Budget,
    /// For each joint of each of its own copies, what a host has asked of its motor.
    pub(crate) commands: Vec<Option<Command>>,
    pub(crate) copies: Copies,
}

impl World {
    /// It has no islands yet.
    fn of(gpu: &Gpu, assembly: Assembly, lease: Lease, fps: f64, gravity: Vec3) -> Self {
        Self {
            assembly,
            islands: Vec::new(),
            program: gpu.empty_program(),
            sweeps: Vec::new(),
            mixtures: Vec::new(),
            is_one_island: false,
            is_one_of_many: false,
            metrics: Metrics::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
            lease,
            origin: Origin::of_builder(fps, gravity),
            is_torn: false,
            fps,
            gravity,
            revision: 0,
            frame: 0,
            step_time: Duration::ZERO,
            issued: Issued::default(),
            steering: Steering::default(),
            values: BTreeMap::new(),
            cuts: Cuts::default(),
            budget: Budget::default(),
            commands: Vec::new(),
            copies: Copies::default(),
        }
    }

    /// Simulates one frame.
    ///
    /// # Errors
    /// With [`ErrorKind::Simulation`](passflow_core::ErrorKind::Simulation), naming the object and the frame, if its state is no longer
    /// finite or it keeps gaining energy from nowhere, and with [`ErrorKind::Limit`](passflow_core::ErrorKind::Limit) if contacts need more than their `memory_limit`.
    /// Otherwise as for [`Gpu::run`]. After any of these, the world takes no more steps. One that has copies goes on
    /// while any of them has not [failed](Self::failed_copies).
    pub fn step(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.require_whole()?;
        let (start, failures) = (Instant::now(), self.failure_count());
        let stepped = self.step_worlds(gpu).unwrap_or_else(|| self.step_alone(gpu));
        self.step_time = start.elapsed();
        stepped.and_then(|()| self.report_failures(failures))
    }

    /// Takes up any change to the scene's GLSL files, keeping the state. Returns whether there was one.
    ///
    /// # Errors
    /// As for [`Gpu::reload`]: the old code stays, and the world can go on.
    pub fn reload(&mut self, gpu: &mut Gpu) -> Result<bool> {
        let reload =
            |(index, it): (usize, &Island)| gpu.reload_part(&it.graph, &mut self.program, index);
        let mut all = Vec::from_iter(self.islands.iter().enumerate().map(reload));
        all.extend(self.copies.others.iter_mut().map(|it| it.reload(gpu)));
        all.into_iter().try_fold(false, |any, has_changed| Ok(any | has_changed?))
    }

    /// The number of frames simulated.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// The time simulated, in s.
    pub fn time(&self) -> f64 {
        self.time_of(self.frame)
    }

    /// The names of the objects in each island: a set that steps together, apart from the others.
    pub fn islands(&self) -> Vec<Vec<&str>> {
        let name = |&index: &usize| self.assembly.objects[index].0.as_str();
        self.islands.iter().map(|island| island.members.iter().map(name).collect()).collect()
    }

    /// The objects' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.assembly.objects.iter().map(|(name, _)| name.as_str())
    }

    /// Each `NAME.QUANTITY`, as in `metrics.csv`, with its value after the last frame.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, f64)> {
        self.metrics.names.iter().map(String::as_str).zip(self.metrics.values.iter().copied())
    }

    /// The position of each point of the object `name`, in m.
    ///
    /// # Errors
    /// If there is no such object, or the device was lost.
    pub fn positions(&self, gpu: &mut Gpu, name: &str) -> Result<Vec<Vec3>> {
        Ok(self.snapshot(gpu, name)?.points)
    }

    /// The pose of each body of the rigid object `name`. Other objects have none.
    ///
    /// # Errors
    /// If there is no such object, or the device was lost.
    pub fn poses(&self, gpu: &mut Gpu, name: &str) -> Result<Vec<Pose>> {
        let each = self.copies_with(name)?.map(|it| it.object(name)?.poses(gpu));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The velocity of the centre of mass of each of those bodies, in m/s, and its spin, in rad/s.
    ///
    /// # Errors
    /// As for [`poses`](Self::poses).
    pub fn body_velocities(&self, gpu: &mut Gpu, name: &str) -> Result<Vec<[Vec3; 2]>> {
        let mut all = Vec::new();
        for object in self.copies_with(name)?.filter_map(|it| it.object(name).ok()?.as_rigid()) {
            let (linear, angular) = (
                object.read(gpu, RigidBodies::velocities)?,
                object.read(gpu, RigidBodies::angular_velocities)?,
            );
            all.extend(
                linear.into_iter().zip(angular).map(|it| [it.0.truncate(), it.1.truncate()]),
            );
        }
        Ok(all)
    }

    /// The solver that `handle` stands for, unless it has been removed or is another world's.
    pub fn get<S: Solver>(&self, handle: Handle<S>) -> Option<&S> {
        handle.find(&self.assembly.objects)
    }

    /// The solver of the object `name`, if that is an `S`. This reaches the objects of a scene.
    pub fn find<S: Solver>(&self, name: &str) -> Option<&S> {
        self.object(name).ok()?.as_solver()?.downcast()
    }

    /// The solver of all its rigid objects, whose groups are in the order in which they were added.
    pub fn rigid_bodies(&self) -> Option<impl Deref<Target = RigidBodies>> {
        self.assembly.rigid.as_ref().map(SharedBodies::get)
    }

    /// What the scene's author should know, such as the repairs made to its meshes.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What will not be simulated as the scene has it, such as a wall too thin for a liquid.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the last frame sent to the device, for all its copies and attempts.
    pub fn issued(&self) -> Issued {
        self.issued
    }

    /// The program that [`step`](Self::step) runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn require_whole(&self) -> Result<()> {
        if !self.is_torn {
            return Ok(());
        }
        let message = format!("frame {} has failed, so the world cannot go on", self.frame + 1);
        Err(Error::input(message).help("make a new one, and resume it from a checkpoint"))
    }

    pub(crate) fn rigid_names(&self) -> impl Iterator<Item = &str> {
        self.names().zip(self.objects()).filter_map(|(name, it)| it.as_rigid().map(|_| name))
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &dyn Object> {
        self.assembly.objects.iter().map(|(_, object)| &**object)
    }

    /// Brings the objects' appearances up to the current frame.
    pub(crate) fn refresh(&self, gpu: &mut Gpu) -> Result<()> {
        let _loan = gpu.lend(&self.lease);
        let mut objects = self.assembly.objects.iter();
        objects.try_for_each(|(name, object)| object.refresh(gpu, name, self.frame))
    }

    /// Of all the copies of an object.
    pub(crate) fn snapshot(&self, gpu: &mut Gpu, name: &str) -> Result<Snapshot<'_>> {
        let mut whole: Option<Snapshot> = None;
        for world in self.copies_with(name)? {
            let (object, _loan) = (world.object(name)?, gpu.lend(&world.lease));
            object.refresh(gpu, name, self.frame)?;
            let own = object.snapshot(
                gpu,
                self.time_of(self.frame.saturating_sub(1)) as f32,
                self.time() as f32,
            )?;
            match &mut whole {
                Some(whole) => whole.append(own),
                None => whole = Some(own),
            }
        }
        Ok(whole.unwrap_or_default())
    }

    /// Those of its VTU files.
    pub(crate) fn fields(&self, gpu: &mut Gpu, name: &str) -> Result<Vec<Field>> {
        let (object, mut fields) = (self.object(name)?, self.object(name)?.fields(gpu)?);
        for (copy, world) in self.copies_with(name)?.enumerate().skip(1) {
            let first_body = object.as_rigid().map_or(0, |it| copy * it.bodies().len()) as f32;
            for (field, more) in fields.iter_mut().zip(world.object(name)?.fields(gpu)?) {
                let shift = if field.name == rigid::BODY { first_body } else { 0.0 };
                field.values.extend(more.values.into_iter().map(|it| it + shift));
            }
        }
        Ok(fields)
    }

    /// The worlds whose object `name` its output has. A collider is there once.
    fn copies_with(&self, name: &str) -> Result<impl Iterator<Item = &Self>> {
        Ok(self.worlds().take(if self.object(name)?.as_collider().is_some() {
            1
        } else {
            usize::MAX
        }))
    }

    pub(crate) fn object(&self, name: &str) -> Result<&dyn Object> {
        let found = self.assembly.objects.iter().find(|(known, _)| known == name);
        found.map(|(_, object)| &**object).ok_or_else(|| {
            Error::input(format!("the scene has no object `{name}`"))
                .help(suggest(name, self.names()))
        })
    }

    pub(crate) fn time_of(&self, frame: usize) -> f64 {
        frame as f64 / self.fps
    }
}

/// # Panics
/// If the solver has been removed or is another world's. [`World::get`] does not.
impl<S: Solver> Index<Handle<S>> for World {
    type Output = S;

    fn index(&self, handle: Handle<S>) -> &S {
        self.get(handle).expect("the solver has been removed, or is another world's")
    }
}
