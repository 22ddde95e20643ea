//! Puts a world together.

use std::ops::Index;

use glam::Vec3;
use passflow_core::{Error, ErrorKind, Lease, Result, Store, require, require_finite, suggest};
use passflow_graph::CompileOptions;
use passflow_solvers::collision::CollisionSettings;
use passflow_solvers::coupling::Outlines;
use passflow_solvers::rigid::RigidSettings;
use passflow_solvers::{Collider, Environment};
use passflow_vk::Gpu;

use super::collider::ColliderObject;
use super::collider_editing::collider_scope;
use super::filter::Layers;
use super::joints::NamedJoint;
use super::parties::parties;
use super::rigid::{Blueprint, RigidObject};
use super::simulated::{SolverObject, require_new};
use super::{Assembly, CutKeys, Handle, Named, NamedCollider, SharedBodies, Solver};
use super::{Control, Script};
use super::{SurfaceObject, World, tank};
use passflow_solvers::liquid::Region;

/// Makes a [`World`]. Its frame rate, gravity and colliders come first, since each solver is made for
/// those. Then come the solids, and then any liquids, whose fills leave the solids out.
#[must_use]
pub struct WorldBuilder<'g> {
    pub(crate) gpu: &'g mut Gpu,
    pub(super) lease: Lease,
    fps: f64,
    pub(super) gravity: Vec3,
    pub(crate) colliders: Vec<NamedCollider>,
    /// Colliders that are not objects.
    pub(crate) walls: Vec<Collider>,
    /// Made for the first solver.
    environment: Option<Environment>,
    /// Whether something was set that the environment has missed.
    pub(super) is_out_of_order: bool,
    objects: Vec<Named>,
    /// The rigid objects, which become one solver with their joints and copies.
    pub(crate) blueprints: Vec<(String, Blueprint)>,
    pub(super) joints: Vec<NamedJoint>,
    pub(super) copies: Option<usize>,
    pub(super) rigid: Option<SharedBodies>,
    pub(super) rigid_settings: RigidSettings,
    contact: CollisionSettings,
    options: CompileOptions,
    pub(crate) meets_itself: bool,
    is_one_island: bool,
    pub(crate) is_one_of_many: bool,
    pub(super) layers: Layers,
    /// Each with the names of its object and of itself.
    rigid_probes: Vec<(String, String, Vec3)>,
    pub(crate) cuts: Vec<(String, CutKeys)>,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl World {
    /// Starts a world of 60 frames a second, with Earth's gravity and no floor.
    pub fn builder(gpu: &mut Gpu) -> WorldBuilder<'_> {
        WorldBuilder {
            gpu,
            lease: Lease::default(),
            fps: 60.0,
            gravity: Environment::EARTH_GRAVITY,
            colliders: Vec::new(),
            walls: Vec::new(),
            environment: None,
            is_out_of_order: false,
            objects: Vec::new(),
            blueprints: Vec::new(),
            joints: Vec::new(),
            copies: None,
            is_one_of_many: false,
            rigid: None,
            rigid_settings: RigidSettings::default(),
            contact: CollisionSettings::default(),
            options: CompileOptions::default(),
            meets_itself: false,
            is_one_island: false,
            layers: Layers::default(),
            cuts: Vec::new(),
            rigid_probes: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl WorldBuilder<'_> {
    /// Sets the frames in a second.
    pub fn fps(self, fps: impl Into<f64>) -> Self {
        Self { fps: fps.into(), ..self.before_solvers() }
    }

    /// Sets gravity, in m/s².
    pub fn gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self.before_solvers() }
    }

    /// Adds a collider.
    pub fn collider(mut self, name: &str, collider: Collider) -> Self {
        self.colliders.push(NamedCollider::new(name, collider));
        self.before_solvers()
    }

    /// Keeps all solids within the floor and the four sides of a liquid's `domain`, as a scene file does.
    pub fn tank(mut self, domain: Region) -> Self {
        self.walls.extend(tank::walls(&[domain], &[]));
        self.before_solvers()
    }

    /// Makes two objects of any kinds pass through each other. It comes before the solvers. An object
    /// that is named twice passes through itself.
    pub fn ignore(mut self, name: &str, other: &str) -> Self {
        self.layers.ignore([name, other]);
        self.before_solvers()
    }

    /// Sets the room for contacts between objects, and their steps in a frame.
    pub fn contact(self, contact: CollisionSettings) -> Self {
        Self { contact, ..self }
    }

    /// Sets how the rigid bodies are solved. It comes before [`solids`](Self::solids).
    pub fn rigid_settings(mut self, rigid_settings: RigidSettings) -> Self {
        self.is_out_of_order |= self.rigid.is_some();
        Self { rigid_settings, ..self }
    }

    /// Makes all objects step together, however far apart they are. That costs more, but nothing is
    /// compiled when two first meet.
    pub fn one_island(self) -> Self {
        Self { is_one_island: true, ..self }
    }

    /// Gives a soft body or a shell body that is alone in its island the passes of contact from the start, and
    /// not only once it meets itself.
    pub fn self_collision(self) -> Self {
        Self { meets_itself: true, ..self }
    }

    /// Makes the world a profiled or a checked one.
    pub fn options(self, options: CompileOptions) -> Self {
        Self { options, ..self }
    }

    /// Adds the solver that `make` gives. Its buffers belong to the world.
    ///
    /// # Errors
    /// That of `make`, or if the name is taken, the frame rate, gravity or a collider is out of range,
    /// or its particles could meet another solver's.
    pub fn add<S: Solver>(
        &mut self,
        name: &str,
        make: impl FnOnce(&mut Store, &Environment) -> Result<S>,
    ) -> Result<Handle<S>> {
        require_new(name, self.names())?;
        let (environment, layer) = (self.environment()?, self.layers.of(name));
        let make = |store: &mut Store| make(store, &environment.in_layer(layer));
        let (object, handle) = SolverObject::new(self.gpu, &self.lease, (name, layer), make)?;
        if object.joins_as_particles() {
            let all = object.join(name, parties(&Vec::from_iter(&self.objects), None));
            let checked = all.check_apart(|a, b| environment.ignores(a, b));
            checked.inspect_err(|_| self.gpu.free_scope(&self.lease, &object.scope))?;
        }
        self.objects.push((name.into(), Box::new(object)));
        Ok(handle)
    }

    /// Where the solids start that have been added so far. Give that to a liquid's settings.
    ///
    /// # Errors
    /// If the device has no room for the rigid bodies.
    pub fn solids(&mut self) -> Result<Outlines> {
        self.make_rigid()?;
        let rigid = self.rigid.as_ref().map(SharedBodies::get);
        parties(&Vec::from_iter(&self.objects), rigid.as_deref()).outlines(self.gpu)
    }

    /// Adds the object `NAME_surface`: a mesh around the `liquid`, which pictures show in its place.
    ///
    /// # Errors
    /// If there is no such liquid, or the mesh would be too large for the device.
    pub fn add_surface(&mut self, liquid: &str) -> Result<()> {
        let name = SurfaceObject::name_for(liquid);
        require_new(&name, self.names())?;
        let (object, _loan) =
            (solver_named(&mut self.objects, liquid)?, self.gpu.lend(&self.lease));
        let particles =
            object.liquid().ok_or_else(|| Error::input(format!("`{liquid}` is not a liquid")))?;
        let surface = self.gpu.within(&name, |store| SurfaceObject::new(store, particles))?;
        object.is_hidden = true;
        self.objects.push((name, Box::new(surface)));
        Ok(())
    }

    /// Ties some `vertices` of the deformable body `held`, numbered as for its pins, to the nearest part
    /// of the deformable or rigid object `holder`.
    ///
    /// # Errors
    /// If there is no solver named `held`. The rest is checked by [`build`](Self::build).
    pub fn attach(&mut self, held: &str, vertices: &[u32], holder: &str) -> Result<()> {
        self.solver_named(held)?.script.ties.push((holder.into(), vertices.into()));
        Ok(())
    }

    /// Follows the point of a solid `object` that starts at `point`, as the metrics `OBJECT.probe_NAME_x`, `_y` and `_z`.
    ///
    /// # Errors
    /// If there is no such object, the `name` is empty or has a dot, or the point is not finite.
    pub fn probe(&mut self, object: &str, name: &str, point: Vec3) -> Result<()> {
        require(
            !name.is_empty() && !name.contains('.'),
            "probes",
            "named, and without a dot",
            name,
        )?;
        require_finite("probes", point)?;
        match self.blueprints.iter().any(|it| it.0 == object) {
            true => self.rigid_probes.push((object.into(), name.into(), point)),
            false => self.solver_named(object)?.script.probes.push((name.into(), point)),
        }
        Ok(())
    }

    /// Adds to the world's [`notes`](World::notes) about the object `name`.
    pub fn note(&mut self, name: &str, note: &str) {
        self.notes.push(format!("{name}: {note}"));
    }

    /// Joins the objects, and compiles their frame.
    ///
    /// # Errors
    /// If something was set after the solvers that depend on it, two objects cannot be coupled, or the
    /// world is too large for the device.
    pub fn build(self) -> Result<World> {
        self.build_blaming(|error| error)
    }

    /// `blame` is given an error in joining the objects.
    pub(crate) fn build_blaming(mut self, blame: impl FnOnce(Error) -> Error) -> Result<World> {
        if self.is_out_of_order {
            let error =
                Error::input("a setting or a collider has come after a solver that depends on it");
            return Err(error.help(
                "give the frame rate, gravity, colliders, `ignore` and `rigid_settings` first",
            ));
        }
        self.layers.check(&Vec::from_iter(self.names().map(String::as_str)))?;
        let environment = self.environment()?;
        self.make_rigid()?;
        let Self { gpu, lease, fps, gravity, mut objects, rigid, .. } = self;
        let _loan = gpu.lend(&lease);
        if self.copies.is_some() && !objects.is_empty() {
            return Err(Error::input("the builder copies only rigid objects")
                .help("use `World::copies_of` for a world with other solvers"));
        }
        let (copies, mut groups) = (self.copies.unwrap_or(1), 0..0);
        for ((name, blueprint), bodies) in self.blueprints.into_iter().zip(rigid.iter().cycle()) {
            groups = groups.end..groups.end + copies * blueprint.groups.len();
            let mut object = RigidObject::new(bodies.clone(), groups.clone(), blueprint);
            for (_, probe, point) in self.rigid_probes.iter().filter(|it| it.0 == name) {
                object.add_probe(probe, *point);
            }
            objects.push((name, Box::new(object)));
        }
        if objects.is_empty() {
            return Err(Error::input("the world has nothing to simulate"));
        }
        for (index, collider) in self.colliders.into_iter().enumerate() {
            require_new(&collider.name, objects.iter().map(|it| &it.0))?;
            let name = collider.name.clone();
            let object = ColliderObject::new(collider, &environment, index, &objects)?;
            objects.push((name, Box::new(object)));
        }
        let Self { options, contact, meets_itself, layers, rigid_settings, .. } = self;
        let assembly = Assembly {
            objects,
            rigid,
            joints: self.joints,
            copies,
            finds_failures: self.copies.is_some(),
            rigid_settings,
            options,
            contact,
            meets_itself,
            needing_contact: Default::default(),
            environment,
            collider_changes: 0,
            layers,
        };
        let mut world = World::of(gpu, assembly, lease, fps, gravity);
        (world.is_one_island, world.is_one_of_many) = (self.is_one_island, self.is_one_of_many);
        world.copies.failures = vec![false; self.copies.unwrap_or(0)];
        let formed = world.assembly.check().and_then(|()| world.form_islands(gpu, |_| true));
        formed
            .map_err(|error| if error.kind() == ErrorKind::Input { blame(error) } else { error })?;
        world.cuts.schedule(self.cuts, fps);
        world.prepare_timed_cuts(gpu)?;
        (world.notes, world.warnings) = (self.notes, self.warnings);
        Ok(world)
    }

    pub(crate) fn environment(&mut self) -> Result<Environment> {
        if let Some(environment) = &self.environment {
            return Ok(environment.clone());
        }
        require((1e-3..=1e7).contains(&self.fps), "fps", "from 0.001 to 1e7", self.fps)?;
        let named =
            self.colliders.iter().map(|it| it.collider.clone().layer(self.layers.of(&it.name)));
        let (colliders, frame_time) =
            (Vec::from_iter(named.chain(self.walls.clone())), 1.0 / self.fps);
        let make = |store: &mut Store| {
            let empty = Environment::new(store, frame_time as f32, self.gravity, &[])?;
            let empty = empty.of_world(store, &self.layers.ignored);
            store.within(&collider_scope(0), |store| empty.with_colliders(store, None, &colliders))
        };
        Ok(self.environment.insert(self.gpu.under(&self.lease, make)?).clone())
    }

    /// Makes a `parameter` of the solver `name` follow a `control`, all of whose values it must take.
    pub(crate) fn add_control(
        &mut self,
        name: &str,
        parameter: &str,
        control: &Control,
    ) -> Result<()> {
        let solver = solver_named(&mut self.objects, name)?;
        let mut set = |values: &[f32]| solver.set_parameter(self.gpu, parameter, values);
        control.values().try_for_each(&mut set).and_then(|()| control.apply(0.0, set))?;
        solver.controls.insert(parameter.into(), control.clone());
        Ok(())
    }

    /// Lets `make` add buffers and parameters to those of the solver `name`, and gives it the script that that returns.
    pub(crate) fn set_script(
        &mut self,
        name: &str,
        make: impl FnOnce(&mut Store) -> Result<Script>,
    ) -> Result<()> {
        let (solver, _loan) = (solver_named(&mut self.objects, name)?, self.gpu.lend(&self.lease));
        solver.script = self.gpu.within(&solver.scope, make)?;
        Ok(())
    }

    pub(crate) fn solver_named(&mut self, name: &str) -> Result<&mut SolverObject> {
        solver_named(&mut self.objects, name)
    }

    fn before_solvers(mut self) -> Self {
        self.is_out_of_order |= self.environment.is_some();
        self
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        let others =
            self.blueprints.iter().map(|it| &it.0).chain(self.colliders.iter().map(|it| &it.name));
        self.objects.iter().map(|it| &it.0).chain(others)
    }
}

/// # Panics
/// If the handle is another world's.
impl<S: Solver> Index<Handle<S>> for WorldBuilder<'_> {
    type Output = S;

    fn index(&self, handle: Handle<S>) -> &S {
        handle.find(&self.objects).expect("the handle is another world's")
    }
}

pub(super) fn solver_named<'a>(
    objects: &'a mut [Named],
    name: &str,
) -> Result<&'a mut SolverObject> {
    let help =
        suggest(name, objects.iter().filter(|it| it.1.as_solver().is_some()).map(|it| &it.0[..]));
    let found = objects.iter_mut().find(|it| it.0 == name).and_then(|it| it.1.as_solver_mut());
    found.ok_or_else(|| Error::input(format!("there is no solver named `{name}`")).help(help))
}
