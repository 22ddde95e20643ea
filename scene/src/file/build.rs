//! From a scene to its world, its pictures and its files.

use std::collections::BTreeMap;

use glam::Vec3;
use indexmap::IndexMap;
use passflow_core::{Error, Footprint, Result, Store};
use passflow_graph::CompileOptions;
use passflow_vk::Gpu;
use toml::{Table, Value};

use super::kinds::LiquidKeys;
use super::kinds::{RigidKeys, RobotKeys, SolidKind};
use super::registry::Keys;
use super::source::Source;
use super::values::{to_json, to_table};
use super::{Kind, Scene};
use crate::Loaded;
use crate::formats::digests::{Digests, Reading};
use crate::output::Request;
use crate::picture::Portrait;
use crate::world::tank;
use crate::world::{NamedCollider, Origin, World, WorldBuilder};

impl World {
    /// Loads the scene's meshes, builds its solvers and compiles its frame.
    ///
    /// # Errors
    /// If a mesh cannot be read, a setting does not suit its mesh, or the scene is too large for
    /// the device.
    pub fn new(gpu: &mut Gpu, scene: &Scene) -> Result<Self> {
        Self::with_options(gpu, scene, CompileOptions::default())
    }

    /// As [`new`](Self::new), for a world that is profiled or checked.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_options(gpu: &mut Gpu, scene: &Scene, options: CompileOptions) -> Result<Self> {
        let make = |gpu: &mut Gpu| Self::with_spacings(gpu, scene, options, &BTreeMap::new());
        let Some(count) = scene.keys.copies.filter(|_| !scene.is_rigid()) else { return make(gpu) };
        let blame = |error: Error| {
            if error.setting() == Some("copies") { scene.source.blame(&[], error) } else { error }
        };
        Self::copies_of(gpu, count, make).map_err(blame)
    }

    /// The same, with these `spacings` for its liquids.
    fn with_spacings(
        gpu: &mut Gpu,
        scene: &Scene,
        options: CompileOptions,
        spacings: &BTreeMap<String, f32>,
    ) -> Result<Self> {
        let (Scene { keys, source, others, .. }, reading) = (scene, Reading::start());
        let mut of_rigid = RigidKeys::shared_settings(keys.rigid.values());
        (of_rigid.memory_limit, of_rigid.capacity) =
            (keys.contact.memory_limit, keys.contact.capacity);
        of_rigid.substeps =
            keys.robot.values().filter_map(|it| it.substeps).fold(of_rigid.substeps, usize::max);
        let mut builder = (Self::builder(gpu).fps(keys.fps).gravity(keys.gravity).options(options))
            .contact(keys.contact.clone())
            .rigid_settings(of_rigid);
        builder = keys
            .copies
            .into_iter()
            .filter(|_| scene.is_rigid())
            .fold(builder, WorldBuilder::copies);
        builder.is_one_of_many = keys.copies.is_some() && !scene.is_rigid();
        for ([_, name], filter) in keys.filters(others) {
            builder =
                filter.ignore.iter().fold(builder, |builder, other| builder.ignore(name, other));
        }
        scene.add_all(&keys.collider, &mut builder)?;
        NamedCollider::inherit(&mut builder.colliders);

        let mut taken = Footprint::default();
        let soft_bodies = Solids::load(source, &keys.soft_body, builder.gpu, &mut taken)?;
        let shells = Solids::load(source, &keys.shell_body, builder.gpu, &mut taken)?;
        let cloths = Solids::load(source, &keys.cloth, builder.gpu, &mut taken)?;
        let rigid = Solids::load(source, &keys.rigid, builder.gpu, &mut taken)?;
        let solids = soft_bodies.bounds().chain(shells.bounds()).chain(cloths.bounds());
        let mut corners = Vec::from_iter(solids.chain(rigid.bounds()).flat_map(<[Vec3; 2]>::from));
        corners.extend(keys.robot.values().map(RobotKeys::position));
        if !corners.is_empty() {
            let of_liquids = keys.liquid.values().map(|it| (it.domain(), it.holds_solids));
            let domains =
                of_liquids.chain(keys.mpm.values().map(|it| (it.domain(), it.holds_solids)));
            corners.extend(domains.clone().flat_map(|(it, _)| [it.min, it.max]));
            builder.walls =
                tank::walls(&Vec::from_iter(domains.filter(|it| it.1).map(|it| it.0)), &corners);
        }
        builder.environment().map_err(|error| source.blame(&[], error))?;

        soft_bodies.add_to(source, &mut builder)?;
        shells.add_to(source, &mut builder)?;
        cloths.add_to(source, &mut builder)?;
        rigid.add_to(source, &mut builder)?;
        scene.add_all(&keys.robot, &mut builder)?;
        others.iter().try_for_each(|it| it.keys.add_to(source, &it.name, &mut builder))?;
        scene.add_all(&keys.joint, &mut builder)?;
        builder.make_rigid().map_err(|error| source.blame(&[], error))?;
        scene.add_all(&keys.mpm, &mut builder)?;
        scene.add_liquids(&mut builder, spacings)?;

        let mut world = builder.build_blaming(|error| source.blame(&["contact"], error))?;
        world.origin = scene.origin(reading.finish());
        Ok(world)
    }
}

/// The objects of one kind, with their names and their geometry.
struct Solids<'a, K: SolidKind>(Vec<(&'a String, &'a K, Loaded<K::Geometry>)>);

impl<'a, K: SolidKind> Solids<'a, K> {
    /// Adds what they will take to what is `taken`, and refuses any that there is no room for before making its mesh.
    fn load(
        source: &Source,
        tables: &'a IndexMap<String, K>,
        store: &Store,
        taken: &mut Footprint,
    ) -> Result<Self> {
        let load = |(name, keys): (&'a String, &'a K)| {
            source.within(K::NAME, name, |entry| {
                let with_own = |geometry| {
                    let (cells, count, own) = keys.footprint(geometry);
                    let others = if taken.host > own.host / 100.0 {
                        ", with the objects before,"
                    } else {
                        ""
                    };
                    let (key, help) = match entry.gives("resolution") || !entry.gives("mesh") {
                        true => ("resolution", "lower `resolution`"),
                        false => ("mesh", "use a coarser mesh"),
                    };
                    let checked = store
                        .require_footprint(&format!("{count:.0} {cells}{others}"), taken.and(own));
                    checked.map(|()| taken.and(own)).map_err(|error| error.help(help).about(key))
                };
                let loaded = with_own(None).and_then(|_| keys.load(entry))?;
                *taken = with_own(Some(&loaded.mesh))?;
                Ok((name, keys, loaded))
            })
        };
        tables.iter().map(load).collect::<Result<_>>().map(Self)
    }

    fn bounds(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.0.iter().flat_map(|(.., loaded)| K::bounds(&loaded.mesh))
    }

    fn add_to(self, source: &Source, world: &mut WorldBuilder) -> Result<()> {
        self.0.into_iter().try_for_each(|(name, keys, Loaded { mesh, repairs })| {
            repairs.iter().for_each(|it| world.note(name, it));
            let boxes = K::bounds(&mesh);
            source.within(K::NAME, name, |entry| {
                keys.add(mesh, entry, world)?;
                keys.solid().add_probes(name, &boxes, world)
            })
        })
    }
}

impl Portrait {
    /// Prepares to draw `world`, which was made from `scene`, as its `[camera]` says.
    ///
    /// # Errors
    /// If the device has no room for the picture.
    pub fn new(gpu: &mut Gpu, scene: &Scene, world: &World) -> Result<Self> {
        Self::with_keys(gpu, scene.keys.camera.clone(), world, true)
    }
}

impl Scene {
    /// A run of all its frames, with its camera.
    #[doc(hidden)]
    pub fn request(&self) -> Request {
        Request { camera: self.keys.camera.clone(), frames: self.keys.frames, ..Request::default() }
    }

    /// Its keys, with the defaults filled in.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        let mut keys = to_json(&self.keys);
        for it in &self.others {
            keys[it.kind][&it.name] = it.keys.to_json();
            keys[it.kind][&it.name]["ignore"] = it.filter.ignore.clone().into();
        }
        keys
    }

    fn is_rigid(&self) -> bool {
        self.keys.is_rigid() && self.others.is_empty()
    }

    fn add_liquids(
        &self,
        world: &mut WorldBuilder,
        spacings: &BTreeMap<String, f32>,
    ) -> Result<()> {
        let (tables, mut all) = (&self.keys.liquid, Vec::new());
        for (name, keys) in tables {
            let mut settings =
                self.source.within(LiquidKeys::NAME, name, |it| keys.load(it, world))?;
            settings.particle_spacing = spacings.get(name).copied().or(settings.particle_spacing);
            all.push(settings);
        }
        for ((name, keys), own) in tables.iter().zip(&all) {
            let is_met = |(other, it): &(&String, &LiquidKeys)| {
                *other != name
                    && !keys.filter.ignore.contains(other)
                    && !it.filter.ignore.contains(name)
            };
            let others = tables.iter().zip(&all).filter(|it| is_met(&it.0)).map(|it| it.1);
            let settings = own.clone().among(others);
            self.source.within(LiquidKeys::NAME, name, |it| keys.add_with(&settings, it, world))?;
        }
        Ok(())
    }

    fn add_all<K: Kind>(
        &self,
        tables: &IndexMap<String, K>,
        world: &mut WorldBuilder,
    ) -> Result<()> {
        tables.iter().try_for_each(|(name, keys)| keys.add_to(&self.source, name, world))
    }

    fn origin(&self, files: Digests) -> Origin {
        let kinds = self.kinds.clone();
        let resolve = move |text: &str, overrides: &[String]| {
            let name = "the saved scene".into();
            let mut scene =
                Self::unchecked(&kinds, name, Default::default(), text, overrides.into())?;
            scene.keys.frames = 0;
            let mut table = to_table(&scene.keys)?;
            for it in scene.others {
                if let Value::Table(of_kind) = table.entry(it.kind).or_insert(Table::new().into()) {
                    let own = it.keys.to_table()?.into_iter().chain(to_table(&it.filter)?);
                    of_kind.insert(it.name, Table::from_iter(own).into());
                }
            }
            Ok(table)
        };
        let (text, overrides, scene) =
            (self.source.text.clone(), self.source.overrides.clone(), self.clone());
        Origin {
            text,
            overrides,
            files,
            keys: self.to_json(),
            resolve: Box::new(resolve),
            remake: Some(Box::new(move |gpu, options, spacings| {
                World::with_spacings(gpu, &scene, options, spacings)
            })),
        }
    }
}
