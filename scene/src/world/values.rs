//! The values that a host sets in a running world, and that last: materials, parameters, forces and pins.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use passflow_core::{
    Error, Pose, Result, Store, require, require_finite, require_non_negative, require_pose,
};
use passflow_solvers::{ContactMaterial, MaterialScale};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::builder::solver_named;
use super::motion::Target;
use super::{Control, World};

/// What a host has set in one object, as a checkpoint holds it.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Values {
    friction: Option<f32>,
    restitution: Option<f32>,
    stiffness: Option<f32>,
    density: Option<f32>,
    #[serde(default)]
    parameters: BTreeMap<String, Vec<f32>>,
    /// The force and the torque on each body.
    loads: BTreeMap<usize, [Vec3; 2]>,
    /// Where each pin is, and where the next frame takes it.
    pins: BTreeMap<usize, [(Vec3, Quat); 2]>,
}

impl World {
    /// Sets the Coulomb coefficient of a collider, a rigid object or a deformable one.
    ///
    /// # Errors
    /// If there is no such object, or `friction` is negative.
    pub fn set_friction(&mut self, store: &mut Store, name: &str, friction: f32) -> Result<()> {
        require_non_negative("friction", friction)?;
        self.change_copies(name, |world, name, copy| {
            let values = world
                .change_material(store, (name, copy), |it| ContactMaterial { friction, ..it })?;
            values.friction = Some(friction);
            Ok(())
        })
    }

    /// Sets the share of an impact's speed that a rigid object or a collider gives back to rigid bodies.
    ///
    /// # Errors
    /// If there is no such object, or `restitution` is not from 0 to 1.
    pub fn set_restitution(
        &mut self,
        store: &mut Store,
        name: &str,
        restitution: f32,
    ) -> Result<()> {
        require((0.0..=1.0).contains(&restitution), "restitution", "from 0 to 1", restitution)?;
        self.change_copies(name, |world, name, copy| {
            if world.object(name)?.as_solver().is_some() {
                return Err(Error::input(format!(
                    "`{name}` is not rigid, so it has no restitution"
                )));
            }
            let values = world
                .change_material(store, (name, copy), |it| ContactMaterial { restitution, ..it })?;
            values.restitution = Some(restitution);
            Ok(())
        })
    }

    /// Makes a deformable body `factor` times as stiff as it was made. It takes more steps if it then needs them.
    ///
    /// # Errors
    /// If there is no such object, `factor` is not from 1e-6 to 1e6, or its solver refuses in
    /// [`rescale`](super::Solver::rescale).
    pub fn set_stiffness(&mut self, gpu: &mut Gpu, name: &str, factor: f32) -> Result<()> {
        self.change_copies(name, |world, name, copy| {
            solver_named(&mut world.assembly.objects, name)?;
            world.set_scale(gpu, (name, copy), factor, |it| &mut it.stiffness)
        })
    }

    /// The same for the density of a deformable body or a rigid object, which keeps its velocity.
    ///
    /// # Errors
    /// As for [`set_stiffness`](Self::set_stiffness).
    pub fn set_density(&mut self, gpu: &mut Gpu, name: &str, factor: f32) -> Result<()> {
        self.change_copies(name, |world, name, copy| {
            world.set_scale(gpu, (name, copy), factor, |it| &mut it.density)
        })
    }

    /// Changes a `parameter` of the solver `name`, with no compiling: a muscle's contraction, a pressure, a rest
    /// shape, or one of a material model's. It then no longer follows a scene's keyframes.
    ///
    /// # Errors
    /// If there is no such solver, it has no such parameter, or the `values` do not suit that.
    pub fn set_parameter(
        &mut self,
        store: &mut Store,
        name: &str,
        parameter: &str,
        values: &[f32],
    ) -> Result<()> {
        self.change_copies(name, |world, name, _| {
            let solver = solver_named(&mut world.assembly.objects, name)?;
            solver.set_parameter(store, parameter, values).map_err(|it| it.at(name))?;
            solver.controls.insert(parameter.into(), Control::default());
            world.values_of_copy(name, 0).parameters.insert(parameter.into(), values.into());
            Ok(())
        })
    }

    /// Applies a `force`, in N, at the centre of mass of a rigid or deformable `target`, and a `torque`,
    /// in N·m, to a rigid one. They last until they are set again. Targets are named as for
    /// [`set_pose`](Self::set_pose).
    ///
    /// # Errors
    /// If there is no such target, it cannot take them, or they are not finite.
    pub fn set_force(
        &mut self,
        gpu: &mut Gpu,
        target: &str,
        force: Vec3,
        torque: Vec3,
    ) -> Result<()> {
        require_finite("force", force).and(require_finite("torque", torque))?;
        self.change_copies(target, |world, target, copy| {
            world.load(gpu, (target, copy), [force, torque])
        })
    }

    fn load(
        &mut self,
        gpu: &mut Gpu,
        (target, copy): (&str, usize),
        [force, torque]: [Vec3; 2],
    ) -> Result<()> {
        let Target { object, body } = self.target(target, copy)?;
        let (name, object) = &self.assembly.objects[object];
        match (body.zip(self.rigid_bodies()), object.as_solver().and_then(|it| it.deformable())) {
            (Some(([_, at], bodies)), _) => {
                gpu.write_range(
                    bodies.applied_loads(),
                    at,
                    &[[force, torque].map(|it| it.extend(0.0))],
                )?;
            }
            (_, Some(body)) if torque == Vec3::ZERO => body.set_force(gpu, force),
            _ => {
                let rule =
                    "only a rigid body takes a torque, and only it or a deformable one a force";
                return Err(Error::input(rule).at(target));
            }
        }
        let loads = &mut self.values_of_copy(&name.clone(), copy).loads;
        loads.insert(body.map_or(0, |it| it[0]), [force, torque]);
        Ok(())
    }

    /// Moves a `pin` of the deformable body `name` steadily to `pose` during the next frame. It stays
    /// there, and no longer follows its keyframes. A pose turns the pin about its centre, and then shifts
    /// it from where it started.
    ///
    /// # Errors
    /// If there is no such pin, or the pose is not valid.
    pub fn move_pin(&mut self, name: &str, pin: usize, pose: Pose) -> Result<()> {
        require_pose("position", pose)?;
        self.change_copies(name, |world, name, _| world.steer_pin(name, pin, pose))
    }

    fn steer_pin(&mut self, name: &str, pin: usize, pose: Pose) -> Result<()> {
        let now = self.time() as f32;
        let solver = solver_named(&mut self.assembly.objects, name)?;
        let count = solver.pins.as_ref().map_or(0, |it| it.count());
        if pin >= count {
            return Err(Error::input(format!("`{name}` has no pin {pin}; it has {count}")));
        }
        let at = solver.script.pin_motions.get(pin).map_or(Pose::IDENTITY, |it| it.pose(now));
        let pins = &mut self.values.entry(name.into()).or_default().pins;
        pins.entry(pin).or_insert([(at.position, at.rotation); 2])[1] =
            (pose.position, pose.rotation);
        Ok(())
    }

    /// Sets the travels of those pins for a frame.
    pub(super) fn steer_pins(&mut self, store: &mut Store) -> Result<()> {
        for (name, values) in self.values.iter_mut().filter(|(_, it)| !it.pins.is_empty()) {
            let object = self.assembly.index_of(name).map(|it| &self.assembly.objects[it].1);
            let Some(travels) = object.and_then(|it| it.as_solver()?.pins.as_ref()) else {
                continue;
            };
            for (&pin, ends) in &mut values.pins {
                let [from, to] = ends.map(|(position, rotation)| Pose { position, rotation });
                travels.set(store, pin, from, to)?;
                ends[0] = ends[1];
            }
        }
        Ok(())
    }

    /// Sets `values` in an object whose buffers are new. Their `key` says which, and which of its own copies.
    pub(crate) fn apply_values(&mut self, gpu: &mut Gpu, key: &str, values: Values) -> Result<()> {
        let (name, copies) = self.copies_named(key, self.assembly.index_of(key).is_some())?;
        self.alone(|world| world.apply_to_copy(gpu, (name, copies.start), values))
    }

    fn apply_to_copy(
        &mut self,
        gpu: &mut Gpu,
        at @ (name, copy): (&str, usize),
        values: Values,
    ) -> Result<()> {
        self.rescale(gpu, at, &values)?;
        if values.friction.or(values.restitution).is_some() {
            let Values { friction, restitution, .. } = values;
            self.change_material(gpu, at, |it| ContactMaterial {
                friction: friction.unwrap_or(it.friction),
                restitution: restitution.unwrap_or(it.restitution),
                ..it
            })?;
        }
        values
            .parameters
            .iter()
            .try_for_each(|(key, it)| self.set_parameter(gpu, name, key, it))?;
        for (body, &load) in &values.loads {
            self.load(gpu, (&format!("{name}[{body}]"), copy), load)?;
        }
        *self.values_of_copy(name, copy) = values;
        Ok(())
    }

    fn values_of_copy(&mut self, name: &str, copy: usize) -> &mut Values {
        self.values.entry(key_of(name, copy)).or_default()
    }

    fn set_scale(
        &mut self,
        gpu: &mut Gpu,
        at @ (name, copy): (&str, usize),
        factor: f32,
        place: impl FnOnce(&mut Values) -> &mut Option<f32>,
    ) -> Result<()> {
        require((1e-6..=1e6).contains(&factor), "factor", "from 1e-6 to 1e6", factor)?;
        self.require_whole()?;
        let mut values = self.values.get(&key_of(name, copy)).cloned().unwrap_or_default();
        *place(&mut values) = Some(factor);
        self.apply_to_copy(gpu, at, values)?;
        let island = self.assembly.index_of(name).and_then(|it| self.island_of(it));
        island.map_or(Ok(()), |it| self.islands[it].rescale(gpu, &self.assembly))
    }

    fn rescale(
        &mut self,
        gpu: &mut Gpu,
        (name, copy): (&str, usize),
        values: &Values,
    ) -> Result<()> {
        if values.stiffness.or(values.density).is_none() {
            return Ok(());
        }
        let mut scale = MaterialScale::default();
        [scale.stiffness, scale.density] =
            [values.stiffness, values.density].map(|it| it.unwrap_or(1.0));
        if let Some((object, rigid)) =
            self.object(name)?.as_rigid().zip(self.assembly.rigid.as_ref())
        {
            return rigid.get_mut().scale_density(gpu, object.groups_of(copy), scale.density);
        }
        solver_named(&mut self.assembly.objects, name)?
            .rescale(gpu, scale)
            .map_err(|it| it.at(name))
    }

    fn change_material(
        &mut self,
        store: &mut Store,
        (name, copy): (&str, usize),
        change: impl Fn(ContactMaterial) -> ContactMaterial,
    ) -> Result<&mut Values> {
        let object = self.object(name)?;
        let mut materials = Vec::from_iter(object.material());
        for (object, bodies) in object.as_rigid().iter().zip(self.rigid_bodies()) {
            materials.extend(object.groups_of(copy).map(|it| bodies.material(it).clone()));
        }
        if materials.is_empty() {
            return Err(Error::input(format!(
                "`{name}` has no contact material that the world knows of"
            )));
        }
        materials.iter().for_each(|it| it.set(store, change(it.get())));
        Ok(self.values_of_copy(name, copy))
    }
}

/// Under which a world keeps the values of one of its own copies of an object.
fn key_of(name: &str, copy: usize) -> String {
    if copy == 0 { name.into() } else { format!("{name}@{copy}") }
}
