//! The settings that several solvers share.

use passflow_core::{Result, require};

pub(crate) const MAX_SUBSTEPS: usize = 100_000;
/// A position-based step records all its iterations.
pub(crate) const MAX_PROJECTIONS: usize = 10_000;

/// Checks the `iterations` of a body that could also have stepped implicitly.
pub(crate) fn check_projections(iterations: Option<usize>) -> Result<()> {
    let iterations = iterations.unwrap_or(1);
    require(iterations <= MAX_PROJECTIONS, "iterations", "at most 10,000", iterations)
}

/// As [`settings`](passflow_core::settings), for a deformable body. It adds those that every such
/// body has, and each group that is named after `with`.
macro_rules! body_settings {
    ($(#[$meta:meta])* pub struct $name:ident with implicit $($more:ident)* { $($own:tt)* } $($rest:tt)*) => {
        body_settings! { $(#[$meta])* pub struct $name with $($more)* {
            $($own)*
            /// How a method that is not position-based takes a step. `implicit` is of second order.
            /// `euler` is of first order, and damps motion. `explicit` is only for cloth.
            integrator: Integrator = Integrator::Implicit => AnyVariant,
            /// The most iterations in an implicit step: by default 40. A position-based method
            /// always takes this many: by default 1, or 4 with Jacobi projection.
            iterations: usize => 1..,
            /// The error that an implicit step may leave, relative to its displacement. Errors near
            /// the rounding of the positions count as none. Cloth's displacement counts as at least
            /// 0.5% of its size.
            tolerance: f32 = 0.005 => 1e-12..1.0,
            /// How an implicit step's linear systems are solved. All but the default are there to
            /// compare with.
            linear_method as "solver": LinearMethod = LinearMethod::MultigridCg => AnyVariant,
            /// The hierarchy, for the multigrid methods.
            multigrid: MultigridSettings = MultigridSettings::default() => Nested,
            /// How a position-based method orders its constraints.
            projection: Projection = Projection::Coloured => AnyVariant,
        } $($rest)* }
    };
    ($(#[$meta:meta])* pub struct $name:ident with solid $($more:ident)* { $($own:tt)* } $($rest:tt)*) => {
        body_settings! { $(#[$meta])* pub struct $name with $($more)* {
            $($own)*
            /// In kg/m³.
            density: f32 = 1000.0 => Positive,
            /// Drag on all but the rigid motion of each piece of a position-based body, in 1/s.
            internal_damping: f32 = 0.0 => NonNegative,
            /// The torque against a position-based body's rolling on a collider, over its weight and
            /// radius.
            rolling_friction: f32 = 0.0 => NonNegative,
        } $($rest)* }
    };
    ($(#[$meta:meta])* pub struct $name:ident with { $($own:tt)* } $($rest:tt)*) => {
        passflow_core::settings! { $(#[$meta])* pub struct $name {
            $($own)*
            /// At the start, in m/s.
            velocity: glam::Vec3 = glam::Vec3::ZERO => Finite,
            /// Drag on velocity, in 1/s.
            damping: f32 = 0.0 => NonNegative,
            /// The Coulomb coefficient. A pair uses the geometric mean.
            friction: f32 = Collider::DEFAULT_FRICTION => NonNegative,
            /// In m. A body keeps half of it from other bodies, and cloth from colliders too. By
            /// default it is a fifth of the surface's mean edge, up to 0.5% of the body's size.
            thickness: f32 => NonNegative,
            /// The steps in a frame. By default an implicit frame is one step, and a position-based
            /// one takes more for a stiffer or finer body. An explicit frame never has fewer than
            /// stability needs.
            substeps: usize => 1..=MAX_SUBSTEPS,
            /// Whether it meets itself, when [`Collisions`](crate::collision::Collisions) steps it.
            self_collision as (): bool = true,
            /// The vertices of each pin. A vertex that is in several follows the first.
            pins as (): Vec<Vec<u32>> = Vec::new(),
        } $($rest)* }

        impl $name {
            pub(super) fn exterior(&self) -> Exterior {
                let Self { thickness, self_collision: meets_itself, .. } = *self;
                Exterior { thickness, meets_itself }
            }
        }
    };
}
pub(crate) use body_settings;
