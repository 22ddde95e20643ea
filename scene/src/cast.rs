//! All of a scene's objects, built from its keys.

use std::path::Path;

use glam::Vec3;
use passflow_core::mesh::bounds;
use passflow_core::{Result, Store};
use passflow_solvers::Environment;
use passflow_solvers::rigid::RigidBodies;

use crate::coupled::parties;
use crate::file::source::Source;
use crate::objects::{
    ClothObject, ColliderObject, LiquidObject, Named, Object, Resolve, RigidKeys, RigidObject,
    SharedBodies, ShellBodyObject, SoftBodyObject, SurfaceObject,
};
use crate::{Scene, tank};

#[derive(Default)]
pub(crate) struct Cast {
    /// With their names. Colliders come last.
    pub objects: Vec<Named>,
    pub rigid: Option<SharedBodies>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Cast {
    /// The objects, and the environment that they share.
    pub fn new(store: &mut Store, scene: &Scene) -> Result<(Self, Environment)> {
        let Scene { keys, source } = scene;
        let (mut cast, mut colliders, mut forms) = (Self::default(), Vec::new(), Vec::new());
        for (name, keys) in &keys.collider {
            forms.push(cast.build(source, ["collider", name], |resolve| {
                let loaded = keys.load(resolve)?;
                colliders.push(keys.collider(&loaded.mesh)?);
                Ok((loaded.mesh, loaded.repairs))
            })?);
        }
        colliders.extend(tank::walls(scene));
        let environment =
            Environment::new(store, (1.0 / keys.fps) as f32, keys.gravity, &colliders)
                .map_err(|error| source.blame(&[], error))?;
        let has_collisions = keys.has_collisions() || keys.is_coupled();
        for (name, keys) in &keys.soft_body {
            let changed = keys.fit_to_collide().filter(|_| has_collisions);
            if changed.is_some() {
                cast.notes.push(format!(
                    "{name}: it steps by `newton`, since `projective` meets only colliders"
                ));
            }
            let keys = changed.as_ref().unwrap_or(keys);
            cast.add(source, ["soft_body", name], |resolve| {
                store.within(&format!("soft_body.{name}"), |store| {
                    SoftBodyObject::new(store, keys, &environment, resolve)
                })
            })?;
        }
        for (name, keys) in &keys.shell_body {
            cast.add(source, ["shell_body", name], |resolve| {
                store.within(&format!("shell_body.{name}"), |store| {
                    ShellBodyObject::new(store, keys, &environment, resolve)
                })
            })?;
        }
        for (name, keys) in &keys.cloth {
            cast.add(source, ["cloth", name], |resolve| {
                store.within(&format!("cloth.{name}"), |store| {
                    ClothObject::new(store, keys, &environment, resolve)
                })
            })?;
        }
        let rigid_objects = cast.build_rigid(store, scene, &environment)?;
        cast.add_liquids(store, scene, &environment)?;
        cast.objects.extend(rigid_objects);
        let around = cast.bounds();
        for (index, ((name, keys), form)) in keys.collider.iter().zip(forms).enumerate() {
            cast.add(source, ["collider", name], |_| {
                Ok((ColliderObject::new(keys, form, &environment, index, around)?, Vec::new()))
            })?;
        }
        Ok((cast, environment))
    }

    fn add_liquids(
        &mut self,
        store: &mut Store,
        Scene { keys, source }: &Scene,
        environment: &Environment,
    ) -> Result<()> {
        if keys.liquid.is_empty() {
            return Ok(());
        }
        let rigid = self.rigid.clone();
        let rigid = rigid.as_ref().map(SharedBodies::get);
        let solids = parties(&self.objects, rigid.as_deref()).outlines(store)?;
        for (name, liquid) in &keys.liquid {
            let (object, surface) = self.build(source, ["liquid", name], |resolve| {
                let (object, notes) = store.within(&format!("liquid.{name}"), |store| {
                    LiquidObject::new(store, liquid, solids.clone(), environment, resolve)
                })?;
                let surface = liquid.surface.then(|| SurfaceObject::new(store, object.liquid()));
                Ok(((object, surface.transpose()?), notes))
            })?;
            let thin = object.thin_colliders(keys.collider.keys());
            self.warnings.extend(thin.map(|warning| format!("{name}: {warning}")));
            self.objects.push((name.clone(), Box::new(object)));
            parties(&self.objects, None)
                .check()
                .map_err(|error| source.blame(&["liquid", name], error))?;
            if let Some(surface) = surface {
                self.objects.push((SurfaceObject::name_for(name), Box::new(surface)));
            }
        }
        Ok(())
    }

    /// Makes the solver, and returns its groups. The liquids need it, and their objects come first.
    fn build_rigid(
        &mut self,
        store: &mut Store,
        Scene { keys, source }: &Scene,
        environment: &Environment,
    ) -> Result<Vec<Named>> {
        if keys.rigid.is_empty() {
            return Ok(Vec::new());
        }
        let (mut groups, mut meshes) = (Vec::new(), Vec::new());
        for (name, keys) in &keys.rigid {
            let load = |resolve: Resolve| keys.load(resolve).map(|it| (it.mesh, it.repairs));
            let (group, mesh) = self.build(source, ["rigid", name], load)?;
            groups.push(group);
            meshes.push(mesh);
        }
        let settings = keys.contact.limit(RigidKeys::shared_settings(keys.rigid.values()));
        let bodies =
            store.within("rigid", |store| RigidBodies::new(store, &groups, &settings, environment));
        let bodies = SharedBodies::new(bodies.map_err(|error| source.blame(&[], error))?);
        let object = |(index, (name, mesh)): (usize, (&String, _))| -> Named {
            let poses = groups[index].starting_poses();
            (name.clone(), Box::new(RigidObject::new(bodies.clone(), index, mesh, poses)))
        };
        let objects = keys.rigid.keys().zip(meshes).enumerate().map(object).collect();
        self.rigid = Some(bodies);
        Ok(objects)
    }

    /// What `make` gives for the table `[kind.name]`, which its files, errors and notes belong to.
    fn build<T>(
        &mut self,
        source: &Source,
        [kind, name]: [&str; 2],
        make: impl FnOnce(Resolve) -> Result<(T, Vec<String>)>,
    ) -> Result<T> {
        let resolve = |key: &str, file: &Path| source.resolve(&[kind, name, key], file);
        let (made, notes) = make(&resolve).map_err(|error| source.blame(&[kind, name], error))?;
        self.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
        Ok(made)
    }

    fn add<T: Object + 'static>(
        &mut self,
        source: &Source,
        table: [&str; 2],
        make: impl FnOnce(Resolve) -> Result<(T, Vec<String>)>,
    ) -> Result<()> {
        let object = self.build(source, table, make)?;
        self.objects.push((table[1].to_owned(), Box::new(object)));
        Ok(())
    }

    /// The box around the simulated objects at the start.
    fn bounds(&self) -> (Vec3, Vec3) {
        let looks = self.objects.iter().map(|(_, object)| object.appearance());
        bounds(&looks.filter_map(|look| look.body_corners()).flatten().collect::<Vec<_>>())
    }
}
