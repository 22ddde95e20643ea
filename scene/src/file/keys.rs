//! The top of a scene file.

use glam::Vec3;
use indexmap::IndexMap;
use passflow_core::schema::Settings;
use passflow_core::{Error, Result, keys, require, suggest};
use passflow_solvers::Environment;
use passflow_solvers::collision::CollisionSettings;
use toml::{Table, Value};

use super::kinds::{
    BodyKeys, ClothKeys, ColliderKeys, FilterKeys, JointKeys, LiquidKeys, MpmKeys, RigidKeys,
    RobotKeys, ShellBodyKeys, SoftBodyKeys,
};
use super::registry::Registered;
use super::source::{Entry, Source};
use crate::output::names;
use crate::picture::keys::CameraKeys;
use crate::world::{MOST_COPIES, SurfaceObject};

const VERSION: i64 = 1;

keys! {
    pub(crate) struct SceneKeys as "a table" {
        /// The version of this format.
        version: i64 = VERSION,
        /// Frames a second.
        pub fps: f64 = 60.0 => 1e-3..=1e7,
        /// Frames to simulate.
        pub frames: usize = 120,
        /// In m/s².
        pub gravity: Vec3 = Environment::EARTH_GRAVITY => Finite,
        /// Runs so many independent [copies](robots.md#copies) of the scene.
        pub copies: usize => 1..=MOST_COPIES,
        /// [How pictures are taken](#camera).
        pub camera: CameraKeys = CameraKeys::default(),
        /// [What contact between objects may use](#contact).
        pub contact: CollisionSettings = CollisionSettings::default(),
        /// [Obstacles](#collidername), which stand still or follow keyframes.
        pub collider: IndexMap<String, ColliderKeys> = IndexMap::new(),
        /// [Elastic solids](#soft_bodyname) of tetrahedra.
        pub soft_body: IndexMap<String, SoftBodyKeys> = IndexMap::new(),
        /// [Elastic solids](#shell_bodyname) of nested surfaces.
        pub shell_body: IndexMap<String, ShellBodyKeys> = IndexMap::new(),
        /// [Sheets of fabric](#clothname).
        pub cloth: IndexMap<String, ClothKeys> = IndexMap::new(),
        /// [Liquids](#liquidname) of particles.
        pub liquid: IndexMap<String, LiquidKeys> = IndexMap::new(),
        /// [Sand, snow and paste](#mpmname), by the material point method.
        pub mpm: IndexMap<String, MpmKeys> = IndexMap::new(),
        /// [Rigid bodies](#rigidname), alone or in stacks.
        pub rigid: IndexMap<String, RigidKeys> = IndexMap::new(),
        /// [Robots](#robotname) from URDF files.
        pub robot: IndexMap<String, RobotKeys> = IndexMap::new(),
        /// [Joints](#jointname) between rigid bodies.
        pub joint: IndexMap<String, JointKeys> = IndexMap::new(),
    }
}

impl SceneKeys {
    pub(super) fn parse(source: &Source, mut table: Table) -> Result<Self> {
        let cloths = table.get_mut("cloth").and_then(Value::as_table_mut).into_iter().flatten();
        cloths.filter_map(|(_, it)| it.as_table_mut()).try_for_each(ClothKeys::fill_in)?;
        source.deserialize(table)
    }

    /// Gives all rigid objects the settings that they share. It comes after the checks, so that one is
    /// not blamed for another's value.
    pub(super) fn resolve(&mut self) {
        let shared = RigidKeys::shared_settings(self.rigid.values());
        self.rigid.values_mut().for_each(|it| it.adopt(&shared));
    }

    /// Whether it has only rigid bodies and colliders.
    pub(super) fn is_rigid(&self) -> bool {
        self.bodies().next().is_none() && self.liquid.is_empty() && self.mpm.is_empty()
    }

    /// The table of each deformable object, and the keys that all those have.
    fn bodies(&self) -> impl Iterator<Item = ([&str; 2], &BodyKeys)> {
        (self.soft_body.iter().map(|(name, it)| (["soft_body", name], &it.body)))
            .chain(self.shell_body.iter().map(|(name, it)| (["shell_body", name], &it.body)))
            .chain(self.cloth.iter().map(|(name, it)| (["cloth", name], &it.body)))
    }

    /// Each object's table, and the names that it ignores.
    pub(super) fn filters<'a>(
        &'a self,
        others: &'a [Registered],
    ) -> Vec<([&'a str; 2], &'a FilterKeys)> {
        (self.bodies().map(|(table, it)| (table, &it.filter)))
            .chain(self.collider.iter().map(|(name, it)| (["collider", name], &it.filter)))
            .chain(self.liquid.iter().map(|(name, it)| (["liquid", name], &it.filter)))
            .chain(self.mpm.iter().map(|(name, it)| (["mpm", name], &it.filter)))
            .chain(self.rigid.iter().map(|(name, it)| (["rigid", name], &it.filter)))
            .chain(self.robot.iter().map(|(name, it)| (["robot", name], &it.filter)))
            .chain(others.iter().map(|it| ([it.kind, &it.name], &it.filter)))
            .collect()
    }

    fn check_holder(&self, held: &str, holder: &str) -> Result<()> {
        let deformable = self.bodies().map(|([_, name], _)| name);
        let others = deformable
            .chain(self.rigid.keys().chain(self.robot.keys()).map(String::as_str))
            .filter(|&it| it != held);
        let others: Vec<_> = others.collect();
        let to_a_solid = "attach it to a rigid body, a soft body or a cloth";
        let (reason, help) = if others.contains(&holder) {
            return Ok(());
        } else if self.collider.contains_key(holder) {
            ("is a collider", "use `pins`, with the same keyframes".into())
        } else if self.liquid.contains_key(holder) {
            ("is a liquid", to_a_solid.into())
        } else if self.mpm.contains_key(holder) {
            ("is made of particles", to_a_solid.into())
        } else if holder == held {
            ("is the object itself", "name another".into())
        } else {
            ("is not in the scene", suggest(holder, others))
        };
        let message = format!("`{held}` cannot be attached to `{holder}`, which {reason}");
        Err(Error::input(message).help(help).about("attach"))
    }

    fn check_parent(&self, name: &str) -> Result<()> {
        let parent = |name: &&str| self.collider.get(*name)?.parent.as_deref();
        let mut ancestors = std::iter::successors(parent(&name), parent).take(self.collider.len());
        let error = match parent(&name).filter(|it| !self.collider.contains_key(*it)) {
            Some(it) => Error::input(format!("there is no collider `{it}`"))
                .help(suggest(it, self.collider.keys().map(String::as_str))),
            None if ancestors.any(|it| it == name) => {
                Error::input(format!("`{name}` would carry itself"))
            }
            None => return Ok(()),
        };
        Err(error.about("parent"))
    }

    /// Checks all that can be checked without reading a mesh.
    pub(super) fn check_all(&self, source: &Source, others: &[Registered]) -> Result<()> {
        self.check().map_err(|error| source.blame(&[], error))?;
        self.camera.check().map_err(|error| source.blame(&["camera"], error))?;
        self.contact.check().map_err(|error| source.blame(&["contact"], error))?;
        let mut earlier = Vec::new();
        let mut check = |kind, name, keys: &dyn Fn(&Entry) -> Result<()>| {
            source.within(kind, name, |entry| names::check(name, &earlier).and(keys(entry)))?;
            earlier.push(name);
            Ok(())
        };
        self.collider.iter().try_for_each(|(name, it)| {
            check("collider", name, &|_| it.check().and(self.check_parent(name)))
        })?;
        self.soft_body
            .iter()
            .try_for_each(|(name, it)| check("soft_body", name, &|_| it.check()))?;
        self.shell_body
            .iter()
            .try_for_each(|(name, it)| check("shell_body", name, &|_| it.check()))?;
        self.cloth.iter().try_for_each(|(name, it)| check("cloth", name, &|at| it.check_in(at)))?;
        self.liquid
            .iter()
            .try_for_each(|(name, it)| check("liquid", name, &|at| it.check_in(at)))?;
        self.mpm.iter().try_for_each(|(name, it)| check("mpm", name, &|at| it.check_in(at)))?;
        self.rigid.iter().try_for_each(|(name, it)| check("rigid", name, &|_| it.check()))?;
        self.robot.iter().try_for_each(|(name, it)| check("robot", name, &|_| it.check()))?;
        self.joint
            .iter()
            .try_for_each(|(name, it)| source.within("joint", name, |_| it.check()))?;
        others.iter().try_for_each(|it| check(it.kind, &it.name, &|_| Ok(())))?;
        for (name, _) in self.liquid.iter().filter(|(_, keys)| keys.surface) {
            names::check(&SurfaceObject::name_for(name), &earlier)
                .map_err(|error| source.blame(&["liquid", name, "surface"], error))?;
        }
        for (table @ [_, name], body) in self.bodies() {
            (body.holders().try_for_each(|holder| self.check_holder(name, holder)))
                .map_err(|error| source.blame(&table, error))?;
        }
        for (table, filter) in self.filters(others) {
            if let Some(name) = filter.ignore.iter().find(|it| !earlier.contains(&it.as_str())) {
                let error = Error::input(format!("there is no object `{name}` to ignore"));
                let help = suggest(name, earlier.iter().copied());
                return Err(source.blame(&table, error.help(help).about("ignore")));
            }
        }
        if earlier.len() == self.collider.len() {
            let error = Error::input("the scene has nothing to simulate");
            return Err(source.blame(
                &[],
                error.help("add a table such as [soft_body.NAME], [cloth.NAME], [liquid.NAME] or [rigid.NAME]"),
            ));
        }
        Ok(())
    }
}

/// Comes before anything else, since a later version's keys would look like mistakes.
pub(super) fn check_version(table: &Table) -> Result<()> {
    match table.get("version").and_then(Value::as_integer) {
        Some(version) if version > VERSION => {
            let message =
                format!("the scene is of version {version}, and this passflow reads {VERSION}");
            Err(Error::input(message).help("use a newer passflow").about("version"))
        }
        Some(version) => require(version == VERSION, "version", "1", version),
        None => Ok(()),
    }
}
