//! Changes to a running world's objects and its gravity.

use glam::{Vec3, Vec4};
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Error, Result, Store};
use passflow_solvers::Environment;
use passflow_solvers::rigid::{JointState, RigidBodies, RigidGroup};
use passflow_vk::Gpu;

use super::builder::solver_named;
use super::parties::solvers;
use super::rigid::{Blueprint, RigidObject};
use super::rigid_solver::Makings;
use super::simulated::{SolverObject, require_new};
use super::{Assembly, Handle, Island, SharedBodies, Solver, SurfaceObject, World};

impl World {
    /// Adds the solver that `make` gives, lets go of anything held, and compiles its island.
    ///
    /// # Errors
    /// As for [`WorldBuilder::add`](super::WorldBuilder::add), or if it cannot be coupled to the
    /// others. The world then goes on without it.
    pub fn add<S: Solver>(
        &mut self,
        gpu: &mut Gpu,
        name: &str,
        make: impl FnOnce(&mut Store, &Environment) -> Result<S>,
    ) -> Result<Handle<S>> {
        self.require_no_copies()?;
        require_new(name, self.assembly.objects.iter().map(|it| &it.0))?;
        let layer = self.assembly.layers.of(name);
        let make = |store: &mut Store| make(store, &self.assembly.environment.in_layer(layer));
        let (object, handle) = SolverObject::new(gpu, &self.lease, (name, layer), make)?;
        let had_several = self.assembly.has_several_parties();
        self.assembly.objects.push((name.into(), Box::new(object)));
        match self.assembly.check().and_then(|()| self.follow_party(gpu, had_several, "")) {
            Ok(()) => Ok(handle),
            Err(error) => self.take_out(gpu, name).and(Err(error)),
        }
    }

    /// Adds a `group` of rigid bodies, as [`WorldBuilder::add_rigid`](super::WorldBuilder::add_rigid)
    /// does, and compiles the rigid bodies' island again.
    ///
    /// # Errors
    /// If the name is taken, the group fails its check, or it cannot be coupled to the others. The world
    /// then goes on without it.
    pub fn add_rigid(
        &mut self,
        gpu: &mut Gpu,
        name: &str,
        group: RigidGroup,
        mesh: TriangleMesh,
    ) -> Result<()> {
        self.require_no_copies()?;
        require_new(name, self.assembly.objects.iter().map(|it| &it.0)).and(group.check())?;
        let had_several = self.assembly.has_several_parties();
        let blueprint = Blueprint::of_group(group, mesh).in_layer(self.assembly.layers.of(name));
        let left = self.remake_rigid(gpu, Some((name, &blueprint)))?;
        let object = self.assembly.rigid.clone().map(|bodies| {
            let count = bodies.get().group_count();
            RigidObject::new(bodies, count - 1..count, blueprint)
        });
        self.assembly.objects.extend(object.map(|it| (name.into(), Box::new(it) as _)));
        let added = self.assembly.check().and_then(|()| self.follow_party(gpu, had_several, &left));
        added.or_else(|error| self.take_out(gpu, name).and(Err(error)))
    }

    /// Removes an object and frees its buffers, lets go of anything held, and compiles its island again, or
    /// all islands for a collider. A liquid takes its surface with it, and a body its joints.
    ///
    /// # Errors
    /// If there is no such object, another is attached to it, or as for
    /// [`add_collider`](Self::add_collider).
    pub fn remove(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        self.require_no_copies()?;
        let is_held = |it: &SolverObject| it.script.ties.iter().any(|(holder, _)| holder == name);
        if let Some((held, _)) = solvers(&self.assembly.objects).find(|(_, it)| is_held(it)) {
            let error = Error::input(format!("`{held}` is attached to `{name}`"));
            return Err(error.help(format!("remove `{held}` first")));
        }
        match self.object(name)?.as_collider().map(|it| it.index) {
            Some(index) => self.remove_collider(gpu, name, index),
            None => self.take_out(gpu, name),
        }
    }

    /// Changes gravity, in m/s², for the frames that follow. It compiles nothing.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn set_gravity(&mut self, store: &mut Store, gravity: Vec3) -> Result<()> {
        self.assembly.environment.set_timing(store, (1.0 / self.fps) as f32, gravity)?;
        self.gravity = gravity;
        self.copies.others.iter_mut().try_for_each(|it| it.set_gravity(store, gravity))
    }

    fn take_out(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let (is_rigid, mut surface) = (self.object(name)?.as_rigid().is_some(), None);
        if !is_rigid {
            let object = solver_named(&mut self.assembly.objects, name)?;
            surface = object.is_hidden.then(|| SurfaceObject::name_for(name));
            surface.iter().chain([&object.scope]).for_each(|it| gpu.free_scope(&self.lease, it));
        }
        let had_several = self.assembly.has_several_parties();
        let left = self.forget(name);
        surface.iter().for_each(|it| drop(self.forget(it)));
        if is_rigid {
            self.remake_rigid(gpu, None)?;
        }
        self.follow_party(gpu, had_several, &left)
    }

    /// Takes the object `name` off every list. Returns the name of the island that it was in, if any.
    pub(super) fn forget(&mut self, name: &str) -> String {
        self.values.remove(name);
        self.release();
        self.cuts.forget(name);
        self.assembly.needing_contact.remove(name);
        let Some(index) = self.assembly.index_of(name) else { return String::new() };
        let left = self.island_of(index).map(|it| self.islands[it].name.clone());
        self.assembly.objects.remove(index);
        for Island { members, .. } in &mut self.islands {
            members.retain(|&it| it != index);
            members.iter_mut().filter(|it| **it > index).for_each(|it| *it -= 1);
        }
        left.unwrap_or_default()
    }

    /// Makes the solver of the rigid objects again, with one `added`. The others keep their state.
    /// Returns the name of their island.
    pub(super) fn remake_rigid(
        &mut self,
        gpu: &mut Gpu,
        added: Option<(&str, &Blueprint)>,
    ) -> Result<String> {
        let state_of = |it: &RigidBodies| {
            [it.positions(), it.rotations().cast(), it.velocities(), it.angular_velocities()]
        };
        let (mut states, mut island) = (<[Vec<Vec4>; 4]>::default(), None);
        self.release();
        self.steering.forget_rigid();
        for (index, (_, object)) in self.assembly.objects.iter().enumerate() {
            let Some((object, buffers)) =
                object.as_rigid().zip(self.rigid_bodies().map(|it| state_of(&it)))
            else {
                continue;
            };
            for (state, buffer) in states.iter_mut().zip(buffers) {
                state.extend(gpu.read_range(buffer, object.bodies())?);
            }
            island = self.island_of(index).map(|it| self.islands[it].name.clone());
        }
        let joint_states = self.drop_orphaned_joints(gpu)?;
        let (_loan, Assembly { objects, rigid, joints, rigid_settings, environment, .. }) =
            (gpu.lend(&self.lease), &mut self.assembly);
        self.is_torn = true;
        gpu.free_scope(&self.lease, "rigid");
        let mut first = 0;
        for object in objects.iter_mut().filter_map(|it| it.1.as_rigid_mut()) {
            object.groups = first..first + object.groups.len();
            first = object.groups.end;
        }
        let mut makings = Makings::of(objects, joints);
        makings.objects.extend(added);
        if makings.objects.is_empty() {
            *rigid = None;
            return Ok(String::new());
        }
        let new = makings.make(gpu, rigid_settings, environment)?;
        states
            .iter()
            .zip(state_of(&new))
            .try_for_each(|(state, to)| gpu.write_range(to, 0, state))?;
        if let Some((buffer, slots)) = new.joint_states() {
            let mut all = gpu.read(buffer)?;
            slots.into_iter().zip(joint_states).for_each(|(slot, it)| all[slot] = it);
            gpu.write(buffer, &all)?;
        }
        match rigid {
            Some(shared) => *shared.get_mut() = new,
            None => *rigid = Some(SharedBodies::new(new)),
        }
        self.repeat_commands(gpu)?;
        for name in Vec::from_iter(self.rigid_names().map(String::from)) {
            self.values
                .remove(&name)
                .map_or(Ok(()), |values| self.apply_values(gpu, &name, values))?;
        }
        Ok(island.unwrap_or_default())
    }

    /// Forgets the joints of what has been removed, and returns the states of the others.
    fn drop_orphaned_joints(&mut self, gpu: &mut Gpu) -> Result<Vec<JointState>> {
        let Some((buffer, slots)) = self.rigid_bodies().and_then(|it| it.joint_states()) else {
            return Ok(Vec::new());
        };
        let (states, joints, mut kept) =
            (gpu.read(buffer)?, std::mem::take(&mut self.assembly.joints), Vec::new());
        let commands =
            std::mem::take(&mut self.commands).into_iter().chain(std::iter::repeat(None));
        let left = Makings::of(&self.assembly.objects, &[]);
        for ((joint, slot), command) in joints.into_iter().zip(slots).zip(commands) {
            if left.sides(&joint.bodies).is_ok() {
                self.assembly.joints.push(joint);
                self.commands.push(command);
                kept.push(states[slot]);
            }
        }
        Ok(kept)
    }

    /// The island that an object has `left` is made again. So are all, if they now report other metrics.
    fn follow_party(&mut self, gpu: &mut Gpu, had_several: bool, left: &str) -> Result<()> {
        let has_several = self.assembly.has_several_parties();
        self.follow_objects(gpu, |island| has_several == had_several && island.name != left)
    }

    /// Forms islands of the objects that it now has. Those that are not `kept` are made again.
    pub(super) fn follow_objects(
        &mut self,
        gpu: &mut Gpu,
        is_kept: impl Fn(&Island) -> bool,
    ) -> Result<()> {
        let _loan = gpu.lend(&self.lease);
        self.release();
        (self.revision, self.is_torn) = (self.revision + 1, true);
        self.form_islands(gpu, is_kept)?;
        self.is_torn = false;
        Ok(())
    }
}
