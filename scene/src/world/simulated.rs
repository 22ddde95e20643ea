//! A [`Solver`] as one of a world's objects.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec2;
use passflow_core::{Buffer, Error, Lease, Param, Result, Store};
use passflow_graph::Graph;
use passflow_solvers::collision::{Deformable, Phase};
use passflow_solvers::coupling::{ExtentReadback, Parties};
use passflow_solvers::liquid::{Flip, Liquid, Sph, Window};
use passflow_solvers::soft_body::SoftBody;
use passflow_solvers::{Environment, Grip, MaterialScale, Moduli, SharedMaterial, Travels};
use passflow_vk::{Gpu, Program};

use super::{Appearance, Cells, Field, FieldReader, Geometry, Named, Object, Probe, Script};
use super::{Control, Snapshot, Solver, points};

/// A solver of the type `S` in a world. `world[handle]` is that solver.
pub struct Handle<S>(u64, PhantomData<fn() -> S>);

impl<S> Clone for Handle<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Handle<S> {}

impl<S> fmt::Debug for Handle<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({})", self.0)
    }
}

impl<S: Solver> Handle<S> {
    pub(super) fn find(self, objects: &[Named]) -> Option<&S> {
        objects.iter().filter_map(|(_, it)| it.as_solver()).find(|it| it.id == self.0)?.downcast()
    }
}

pub(crate) struct SolverObject {
    /// No other in the process has it, so a handle fits only its own world.
    id: u64,
    /// Of its buffers.
    pub scope: String,
    solver: Box<dyn Solver>,
    layer: u32,
    pub script: Script,
    /// The course of each parameter that a scene or a host changes. A host's has no keyframes.
    pub controls: BTreeMap<String, Control>,
    /// Kept here, since finding them takes an allocation and a steady frame makes none.
    pub pins: Option<Travels>,
    /// None until a host sets it, and then its moduli with the values that they were made with.
    scale: Option<MaterialScale>,
    moduli: Vec<(Buffer<f32>, Vec<f32>)>,
    /// When the frame starts and ends, for the script's passes.
    times: Param<Vec2>,
    /// None until a host first grabs it, so that other worlds have no pass for it.
    pub grip: RefCell<Option<Grip>>,
    /// A scene's own names for some of its quantities.
    pub aliases: HashMap<String, String>,
    /// Whether another object shows it.
    pub is_hidden: bool,
    /// Compiled when a frame is first written.
    fields: RefCell<Option<(Program, FieldReader)>>,
}

/// Refuses a name that one of the `taken` ones has.
pub(super) fn require_new<'a>(
    name: &str,
    mut taken: impl Iterator<Item = &'a String>,
) -> Result<()> {
    match taken.any(|it| it == name) {
        true => Err(Error::input(format!("two objects are named `{name}`"))),
        false => Ok(()),
    }
}

impl SolverObject {
    /// Makes its buffers under `lease`. If that fails, none is left.
    pub fn new<S: Solver>(
        store: &mut Store,
        lease: &Lease,
        (name, layer): (&str, u32),
        make: impl FnOnce(&mut Store) -> Result<S>,
    ) -> Result<(Self, Handle<S>)> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (scope, _loan) = (format!("{}.{name}", S::kind()), store.lend(lease));
        let made = store.within(&scope, make).and_then(|solver| {
            let parties = solver.join(name, Parties::new());
            let count = parties.deformables().len() + parties.particle_solvers();
            drop(parties);
            if count > 1 {
                return Err(Error::input(format!(
                    "`{name}` joins as {count} parties, and may be one at most"
                )));
            }
            Ok(solver)
        });
        let solver = Box::new(made.inspect_err(|_| store.free_scope(lease, &scope))?);
        let pins = solver.join(name, Parties::new()).deformables().pop().map(Deformable::pins);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let object = Self {
            id,
            layer,
            pins,
            scale: None,
            moduli: Vec::new(),
            times: store.within(&scope, |store| store.param("times", Vec2::ZERO)),
            scope,
            solver,
            script: Script::default(),
            controls: BTreeMap::new(),
            grip: RefCell::new(None),
            aliases: HashMap::new(),
            is_hidden: false,
            fields: RefCell::new(None),
        };
        Ok((object, Handle(id, PhantomData)))
    }

    pub fn downcast<S: Solver>(&self) -> Option<&S> {
        (&*self.solver as &dyn Any).downcast_ref()
    }

    /// As [`SoftBody::split`], if it is one. Returns whether anything parted.
    pub fn split(&mut self, gpu: &mut Gpu, leaves: &[bool]) -> Result<bool> {
        let twins = self.unscaled(gpu, |store, solver| {
            let body = (solver as &mut dyn Any).downcast_mut::<SoftBody>();
            body.map_or(Ok(0), |it| it.split(store, leaves))
        })?;
        if twins > 0 {
            (*self.fields.get_mut(), *self.grip.get_mut()) = (None, None);
            self.pins = self.deformable().map(Deformable::pins);
        }
        Ok(twins > 0)
    }

    pub fn geometry(&self) -> Geometry<'_> {
        self.solver.geometry()
    }

    /// As [`Solver::rescale`].
    pub fn rescale(&mut self, gpu: &mut Gpu, scale: MaterialScale) -> Result<()> {
        self.solver.rescale(gpu, scale)?;
        let moduli = self.deformable().map(Deformable::moduli).unwrap_or_default();
        if self.moduli.is_empty() {
            let read = |it: &Moduli| Ok((it.floats, gpu.read(it.floats)?));
            self.moduli = moduli.iter().map(read).collect::<Result<_>>()?;
        }
        for (it, (floats, made)) in moduli.iter().zip(&self.moduli) {
            gpu.write(*floats, &it.scaled(made))?;
        }
        self.scale = Some(scale);
        Ok(())
    }

    /// Lets `change` see the moduli that it was made with, and then scales those that it leaves.
    fn unscaled<R>(
        &mut self,
        gpu: &mut Gpu,
        change: impl FnOnce(&mut Store, &mut dyn Solver) -> Result<R>,
    ) -> Result<R> {
        self.moduli.drain(..).try_for_each(|(floats, made)| gpu.write(floats, &made))?;
        let result = gpu.within(&self.scope, |store| change(store, &mut *self.solver));
        self.scale.map(|it| self.rescale(gpu, it)).transpose().and(result)
    }

    pub fn set_colliders(&mut self, gpu: &mut Gpu, environment: &Environment) -> Result<()> {
        *self.fields.get_mut() = None;
        let environment = environment.in_layer(self.layer);
        self.unscaled(gpu, |store, solver| solver.set_colliders(store, &environment))
    }

    /// As [`Flip::set_window`], if it is one.
    pub fn set_window(&mut self, store: &mut Store, window: Option<Window>) -> Result<()> {
        *self.fields.get_mut() = None;
        let flip = (&mut *self.solver as &mut dyn Any).downcast_mut::<Flip>();
        flip.map_or(Ok(()), |it| store.within(&self.scope, |store| it.set_window(store, window)))
    }

    /// Whether anything whose energy is not measured may work on it in this frame.
    pub fn is_driven(&self, store: &Store) -> bool {
        let is_scripted = !self.script.forces.is_empty() || !self.script.constraints.is_empty();
        is_scripted || !self.controls.is_empty() || self.solver.is_driven(store)
    }

    /// Sets one of its script's parameters, or else one of its solver's.
    pub fn set_parameter(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        let mut is_scripts = false;
        for pass in self.script.forces.iter().chain(&self.script.constraints) {
            is_scripts |= pass.set(store, name, values)?;
        }
        if is_scripts { Ok(()) } else { self.solver.set_parameter(store, name, values) }
    }

    pub fn liquid(&self) -> Option<&Liquid> {
        self.downcast().map(Flip::liquid).or(self.downcast().map(Sph::liquid))
    }

    pub fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        self.solver.join(name, parties).in_layer(name, self.layer)
    }

    pub fn deformable(&self) -> Option<Deformable<'_>> {
        self.join("", Parties::new()).deformables().pop()
    }

    pub fn joins_as_particles(&self) -> bool {
        self.join("", Parties::new()).particle_solvers() > 0
    }

    /// Appends the passes of the grip and the script, for a phase of a deformable body's substep.
    pub fn extend(&self, g: &mut Graph, phase: Phase) {
        if let (Phase::Forces(forces), Some(grip)) = (phase, &*self.grip.borrow()) {
            grip.pull(g, forces);
        }
        let (passes, buffer) = match phase {
            Phase::Forces(forces) => (&self.script.forces, forces),
            Phase::Displacement(displacement) => (&self.script.constraints, displacement),
            _ => return,
        };
        if let Some(body) = self.deformable() {
            passes.iter().for_each(|pass| pass.apply(g, body.vertices(), self.times, buffer));
        }
    }

    pub fn is_party(&self) -> bool {
        self.pins.is_some() || self.joins_as_particles()
    }

    /// Appends a frame in which it meets only colliders.
    pub fn step(&self, g: &mut Graph) -> Probe {
        self.solver.step(g)
    }
}

impl Object for SolverObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        store.set(self.times, Vec2::new(from, to));
        self.grip.borrow().iter().for_each(|grip| grip.prepare(store));
        for (name, control) in &self.controls {
            control.apply(to, |values| self.set_parameter(store, name, values))?;
        }
        let Some(pins) = &self.pins else { return Ok(()) };
        let mut motions = self.script.pin_motions.iter().enumerate();
        motions.try_for_each(|(pin, it)| pins.set(store, pin, it.pose(from), it.pose(to)))
    }

    fn as_solver(&self) -> Option<&SolverObject> {
        Some(self)
    }

    fn as_solver_mut(&mut self) -> Option<&mut SolverObject> {
        Some(self)
    }

    fn material(&self) -> Option<SharedMaterial> {
        self.deformable().map(Deformable::material)
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let mut probe = self.solver.measure(g);
        for quantity in &mut probe.quantities {
            *quantity = self.aliases.get(quantity).unwrap_or(quantity).clone();
        }
        probe
    }

    fn follow_points(&self, g: &mut Graph) -> Vec<Probe> {
        self.script
            .probes
            .iter()
            .filter_map(|(name, point)| points::of_deformable(g, name, self, *point))
            .collect()
    }

    fn extent(&self, g: &mut Graph) -> Option<ExtentReadback> {
        ExtentReadback::of_party(g, &self.join("", Parties::new()))
    }

    fn appearance(&self) -> Appearance<'_> {
        match self.solver.geometry() {
            _ if self.is_hidden => Appearance::Hidden,
            Geometry::Surface { positions, velocities, mesh } => {
                let (rest, triangles) = (mesh.vertices(), mesh.triangles().to_vec());
                Appearance::Body { positions, velocities, rest, triangles }
            }
            Geometry::Tets { positions, velocities, mesh } => {
                let (rest, triangles) = (mesh.vertices(), mesh.boundary());
                Appearance::Body { positions, velocities, rest, triangles }
            }
            Geometry::Points(cloud) => Appearance::Particles(cloud),
        }
    }

    fn particle_width(&self) -> Option<f32> {
        let Geometry::Points(cloud) = self.solver.geometry() else { return None };
        Some(2.0 * cloud.radius)
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let (mut program, read) = self.fields.take().map(Ok).unwrap_or_else(|| {
            let mut graph = Graph::new();
            let read = self.solver.fields(&mut graph);
            gpu.compile(&graph).map(|program| (program, read))
        })?;
        let fields = read(&gpu.run(&mut program)?)?;
        self.fields.replace(Some((program, read)));
        Ok(fields)
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        match self.solver.geometry() {
            Geometry::Surface { positions, velocities, mesh } => {
                let (count, cells) =
                    (mesh.vertices().len(), Cells::Triangles(mesh.triangles().into()));
                let snapshot = Snapshot::read(gpu, positions, velocities, count, cells)?;
                Ok(Snapshot {
                    uvs: mesh.uvs().map(Into::into),
                    polygons: mesh.polygons(),
                    ..snapshot
                })
            }
            Geometry::Tets { positions, velocities, mesh } => {
                let (count, cells) = (mesh.vertices().len(), Cells::Tets(mesh.tets().into()));
                Snapshot::read(gpu, positions, velocities, count, cells)
            }
            Geometry::Points(cloud) => {
                let count = cloud.count.map(|it| gpu.read_range(it, 0..1)).transpose()?;
                let count = count.map_or(cloud.positions.len(), |it| it[0] as usize);
                let ids = cloud.ids.map(|ids| gpu.read_range(ids, 0..count)).transpose()?;
                let snapshot =
                    Snapshot::read(gpu, cloud.positions, cloud.velocities, count, Cells::Points)?;
                Ok(Snapshot { ids, ..snapshot })
            }
        }
    }
}
