//! The top of a scene file, and the keys that several kinds of object share.

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use passflow_core::mesh::Shape;
use passflow_core::{Error, Result, require, require_finite, suggest};
use passflow_solvers::Environment;
use serde::{Deserialize, Serialize};

use super::names;
use super::source::Source;
use crate::contact::ContactKeys;
use crate::objects::{
    AttachKeys, ClothKeys, ColliderKeys, LiquidKeys, RigidKeys, ShellBodyKeys, SoftBodyKeys,
    SurfaceObject,
};
use crate::picture::keys::CameraKeys;

const VERSION: i64 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SceneKeys {
    pub version: i64,
    pub fps: f64,
    pub frames: usize,
    pub gravity: Vec3,
    pub camera: CameraKeys,
    pub contact: ContactKeys,
    pub collider: IndexMap<String, ColliderKeys>,
    pub soft_body: IndexMap<String, SoftBodyKeys>,
    pub shell_body: IndexMap<String, ShellBodyKeys>,
    pub cloth: IndexMap<String, ClothKeys>,
    pub liquid: IndexMap<String, LiquidKeys>,
    pub rigid: IndexMap<String, RigidKeys>,
}

impl Default for SceneKeys {
    fn default() -> Self {
        Self {
            version: VERSION,
            fps: 60.0,
            frames: 120,
            gravity: Environment::EARTH_GRAVITY,
            camera: CameraKeys::default(),
            contact: ContactKeys::default(),
            collider: IndexMap::new(),
            soft_body: IndexMap::new(),
            shell_body: IndexMap::new(),
            cloth: IndexMap::new(),
            liquid: IndexMap::new(),
            rigid: IndexMap::new(),
        }
    }
}

impl SceneKeys {
    /// Whether any body can meet another, or itself. A lone solid seldom does, so it must ask to.
    pub fn has_collisions(&self) -> bool {
        let meet_themselves: Vec<_> =
            (self.soft_body.values().map(|it| it.self_collision == Some(true)))
                .chain(self.shell_body.values().map(|it| it.self_collision == Some(true)))
                .chain(self.cloth.values().map(|it| it.self_collision))
                .collect();
        !matches!(meet_themselves[..], [] | [false])
    }

    /// Whether it has objects of several kinds, or ties.
    pub fn is_coupled(&self) -> bool {
        let deformable = self.soft_body.len() + self.shell_body.len() + self.cloth.len();
        let kinds =
            [deformable, self.liquid.len(), self.rigid.len()].into_iter().filter(|&it| it > 0);
        kinds.count() > 1 || self.attachments().any(|(_, all)| !all.is_empty())
    }

    /// The table of each deformable object, and its `attach`.
    fn attachments(&self) -> impl Iterator<Item = ([&str; 2], &[AttachKeys])> {
        (self.soft_body.iter().map(|(name, it)| (["soft_body", name], &it.attach[..])))
            .chain(self.shell_body.iter().map(|(name, it)| (["shell_body", name], &it.attach[..])))
            .chain(self.cloth.iter().map(|(name, it)| (["cloth", name], &it.attach[..])))
    }

    fn check_holder(&self, held: &str, holder: &str) -> Result<()> {
        let deformable = self.attachments().map(|([_, name], _)| name);
        let others =
            deformable.chain(self.rigid.keys().map(String::as_str)).filter(|&it| it != held);
        let others: Vec<_> = others.collect();
        let (reason, help) = if others.contains(&holder) {
            return Ok(());
        } else if self.collider.contains_key(holder) {
            ("is a collider", "use `pins`, with the same keyframes".into())
        } else if self.liquid.contains_key(holder) {
            ("is a liquid", "attach it to a rigid body, a soft body or a cloth".into())
        } else if holder == held {
            ("is the object itself", "name another".into())
        } else {
            ("is not in the scene", suggest(holder, others))
        };
        let message = format!("`{held}` cannot be attached to `{holder}`, which {reason}");
        Err(Error::input(message).help(help).about("attach"))
    }

    /// Checks all that can be checked without reading a mesh.
    pub fn check(&self, source: &Source) -> Result<()> {
        require((1e-3..=1e7).contains(&self.fps), "fps", "from 0.001 to 1e7", self.fps)
            .and(require_finite("gravity", self.gravity))
            .map_err(|error| source.blame(&[], error))?;
        self.camera.check().map_err(|error| source.blame(&["camera"], error))?;
        self.contact.settings().check().map_err(|error| source.blame(&["contact"], error))?;
        let colliders = self.collider.iter().map(|(name, keys)| ("collider", name, keys.check()));
        let bodies = self.soft_body.iter().map(|(name, keys)| ("soft_body", name, keys.check()));
        let shells = self.shell_body.iter().map(|(name, keys)| ("shell_body", name, keys.check()));
        let cloths = self.cloth.iter().map(|(name, keys)| {
            ("cloth", name, keys.check(&|key, file| source.resolve(&["cloth", name, key], file)))
        });
        let liquids = self.liquid.iter().map(|(name, keys)| ("liquid", name, keys.check()));
        let rigids = self.rigid.iter().map(|(name, keys)| ("rigid", name, keys.check()));
        let mut earlier = Vec::new();
        for (kind, name, checked) in
            colliders.chain(bodies).chain(shells).chain(cloths).chain(liquids).chain(rigids)
        {
            names::check(name, &earlier)
                .and(checked)
                .map_err(|e| source.blame(&[kind, name], e))?;
            earlier.push(name.as_str());
        }
        for (name, _) in self.liquid.iter().filter(|(_, keys)| keys.surface) {
            names::check(&SurfaceObject::name_for(name), &earlier)
                .map_err(|error| source.blame(&["liquid", name, "surface"], error))?;
        }
        for (table @ [_, name], all) in self.attachments() {
            (all.iter().try_for_each(|it| self.check_holder(name, &it.to)))
                .map_err(|error| source.blame(&table, error))?;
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
pub(super) fn check_version(table: &toml::Table) -> Result<()> {
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(version) if version > VERSION => {
            let message =
                format!("the scene is of version {version}, and this passflow reads {VERSION}");
            Err(Error::input(message).help("use a newer passflow").about("version"))
        }
        Some(version) => require(version == VERSION, "version", "1", version),
        None => Ok(()),
    }
}

/// Defines an enum for a key whose value is one of some words, in any letter case, and which
/// stands for an enum of the solvers.
macro_rules! choice {
    ($name:ident for $target:ident { $($word:literal => $variant:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(pub $target);

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let words = [$(($word, $target::$variant)),*];
                words.iter().find(|(_, it)| *it == self.0).map(|(word, _)| word).serialize(to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let word = String::deserialize(from)?;
                match word.trim().to_lowercase().replace(['-', ' '], "_").as_str() {
                    $($word => Ok(Self($target::$variant)),)*
                    _ => Err(serde::de::Error::unknown_variant(&word, &[$($word),*])),
                }
            }
        }
    };
}
pub(crate) use choice;

/// `{ box = [x, y, z] }` and the like.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a shape, such as { box = [1, 1, 1] }")]
pub(crate) struct ShapeKeys {
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub cuboid: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capsule: Option<CapsuleKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plane: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<Vec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub torus: Option<TorusKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cup: Option<CupKeys>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, length = L }")]
pub(crate) struct CapsuleKeys {
    radius: f32,
    length: f32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, tube = T }")]
pub(crate) struct TorusKeys {
    radius: f32,
    tube: f32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, height = H, wall = W }")]
pub(crate) struct CupKeys {
    radius: f32,
    height: f32,
    wall: f32,
}

impl ShapeKeys {
    pub fn shape(&self) -> Result<Shape> {
        let capsule =
            self.capsule.map(|CapsuleKeys { radius, length }| Shape::Capsule { radius, length });
        let given = [
            self.cuboid.map(Shape::Box),
            self.sphere.map(Shape::Sphere),
            capsule,
            self.plane.map(Shape::Plane),
            self.sheet.map(Shape::Sheet),
            self.torus.map(|TorusKeys { radius, tube }| Shape::Torus { radius, tube }),
            self.cup.map(|CupKeys { radius, height, wall }| Shape::Cup { radius, height, wall }),
        ];
        match given.into_iter().flatten().collect::<Vec<_>>()[..] {
            [shape] => shape.check(),
            _ => Err(Error::input(
                "give one of `box`, `sphere`, `capsule`, `torus`, `cup`, `sheet` and `plane`",
            )),
        }
        .map_err(|error| error.about("shape"))
    }
}
