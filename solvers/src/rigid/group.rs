//! Bodies of one shape and one material.

use glam::Vec3;
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::schema::Settings;
use passflow_core::{Error, Pose, Result, keys, require, require_finite, require_pose};

use super::Inertial;
use super::compound::Compound;
use super::outline::{Matter, Outline};
use crate::{Collider, Form};

/// Beyond these masses in kg, products of inertias leave the range of 32-bit numbers.
const MASSES: std::ops::RangeInclusive<f32> = 1e-12..=1e12;

/// Any number of rigid bodies of one shape and one material.
#[derive(Clone, Debug)]
#[must_use]
pub struct RigidGroup {
    pub(super) outline: Outline,
    pub(super) poses: Vec<Pose>,
    pub(super) settings: GroupSettings,
    pub(super) spin: Vec3,
    pub(super) layer: u32,
    /// As in `filter.glsl`.
    pub(super) family: u32,
    /// The copy that it is in, and the earlier group that it is a copy of.
    pub(super) copy: usize,
    pub(super) original: Option<usize>,
}

/// A group has no default, since it needs a shape. So it holds its settings, and has their setters.
macro_rules! group_settings {
    ($($(#[doc = $doc:expr])* $field:ident: $type:ty = $default:expr => $rule:expr,)*) => {
        keys! {
            /// What a scene file sets in a [`RigidGroup`].
            #[doc(hidden)]
            pub struct GroupSettings {
                $($(#[doc = $doc])* pub $field: $type = $default => $rule,)*
            }
        }

        impl RigidGroup {$(
            $(#[doc = $doc])*
            #[doc = concat!(" Default: `", stringify!($default), "`.")]
            pub fn $field(mut self, $field: $type) -> Self {
                self.settings.$field = $field;
                self
            }
        )*}
    };
}

group_settings! {
    /// In kg/m³.
    density: f32 = RigidGroup::DEFAULT_DENSITY => Positive,
    /// The Coulomb coefficient. A pair uses the geometric mean.
    friction: f32 = Collider::DEFAULT_FRICTION => NonNegative,
    /// The share of an impact's speed that a bounce gives back. A pair uses the greater.
    restitution: f32 = 0.0 => 0.0..=1.0,
    /// A contact resists turning with up to this many times its force and the body's radius. A pair uses the greater.
    rolling_friction: f32 = 0.0 => NonNegative,
    /// Drag on velocity and spin, in 1/s.
    damping: f32 = 0.0 => NonNegative,
    /// Of each body at the start, in m/s.
    velocity: Vec3 = Vec3::ZERO => Finite,
}

impl RigidGroup {
    /// The density of a group that is not given one, in kg/m³.
    pub const DEFAULT_DENSITY: f32 = 1000.0;

    /// One body at the origin. A torus and a cup collide as rings of 24 parts, and other shapes exactly.
    ///
    /// # Errors
    /// If the shape has no size, or is a plane or a sheet.
    pub fn new(shape: Shape) -> Result<Self> {
        Outline::of_shape(shape).map(Self::of).map_err(|error| error.about("shape"))
    }

    /// One body at the origin: the solid within `mesh`, which is cut into convex parts if it is concave. One
    /// that is too open to have an inside is its solid convex hull.
    ///
    /// # Errors
    /// If the hull is flat.
    pub fn from_mesh(mesh: &TriangleMesh) -> Result<Self> {
        Outline::of_mesh(mesh).map(Self::of)
    }

    /// One body at the origin, made of shapes at these poses. Where they overlap, their mass counts twice.
    ///
    /// # Errors
    /// If there are none, a pose is not valid, or as for [`new`](Self::new).
    pub fn compound(parts: &[(Shape, Pose)]) -> Result<Self> {
        let compound = parts
            .iter()
            .try_for_each(|it| require_pose("position", it.1))
            .and_then(|()| Compound::of_shapes(parts));
        compound
            .map(|it| Self::of(Outline::Compound(it.into())))
            .map_err(|error| error.about("parts"))
    }

    /// A robot's link at the origin, which collides as convex `pieces`, if it has any. Its density is 1 and its mass that of its `inertial`.
    #[doc(hidden)]
    pub fn link(pieces: &[(Form, Pose)], inertial: Option<Inertial>) -> Result<Self> {
        Ok(Self::of(Outline::Compound(Compound::of_link(pieces, inertial)?.into())).density(1.0))
    }

    /// Where the bodies start: one at each pose.
    pub fn poses(self, poses: impl IntoIterator<Item = Pose>) -> Self {
        Self { poses: poses.into_iter().collect(), ..self }
    }

    /// Those poses.
    #[doc(hidden)]
    pub fn starting_poses(&self) -> &[Pose] {
        &self.poses
    }

    /// Its layer in the environment's filter.
    #[doc(hidden)]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Makes its jointed bodies pass through those of any group with the same `family`, unless that is 0.
    #[doc(hidden)]
    pub fn family(self, family: u32) -> Self {
        Self { family, ..self }
    }

    /// The group at the index `original` again, for a `copy` after the first. Bodies meet only those of their own copy.
    #[doc(hidden)]
    pub fn copied(&self, original: usize, copy: usize) -> Self {
        Self { copy, original: Some(original), ..self.clone() }
    }

    /// Sets all that a scene file gives.
    #[doc(hidden)]
    pub fn settings(self, settings: GroupSettings) -> Self {
        Self { settings, ..self }
    }

    /// The starting spin of each body about its centre of mass, in rad/s.
    pub fn angular_velocity(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// What other solvers meet, if it is a compound or a link.
    #[doc(hidden)]
    pub fn surface(&self) -> Option<&TriangleMesh> {
        if let Outline::Compound(it) = &self.outline { Some(&it.surface) } else { None }
    }

    /// The volume of one body, in m³.
    pub fn volume(&self) -> f32 {
        Matter::of(&self.outline, 1.0).mass
    }

    /// How far inside the true hull the one that collides may lie, in m. That has at most 128
    /// vertices. It is 0 for a shape that is exact.
    pub fn hull_error(&self) -> f32 {
        if let Outline::Hull(hull) = &self.outline { hull.error } else { 0.0 }
    }

    /// From the centre of its convex hull to its centre of mass, in its own frame.
    #[doc(hidden)]
    pub fn eccentricity(&self) -> Vec3 {
        if let Outline::Compound(it) = &self.outline {
            it.matter.centre - it.hull_centre
        } else {
            Vec3::ZERO
        }
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn check(&self) -> Result<()> {
        self.settings.check()?;
        require_finite("angular_velocity", self.spin)?;
        require(!self.poses.is_empty(), "positions", "a list of one or more", [(); 0])?;
        self.poses.iter().try_for_each(|&it| require_pose("positions", it))?;
        let mass = Matter::of(&self.outline, self.settings.density).mass;
        if !MASSES.contains(&mass) {
            let message = format!("a body's mass must be from 1e-12 to 1e12 kg, not {mass:e}");
            return Err(Error::input(message)
                .help("check its size and its `density`")
                .about("density"));
        }
        Ok(())
    }

    fn of(outline: Outline) -> Self {
        Self {
            outline,
            poses: vec![Pose::IDENTITY],
            settings: Default::default(),
            spin: Vec3::ZERO,
            layer: 0,
            family: 0,
            copy: 0,
            original: None,
        }
    }
}
