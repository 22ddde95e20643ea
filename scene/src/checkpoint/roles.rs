//! What each buffer means to a checkpoint. These names are part of the format: a release that
//! renames one of these buffers, or changes its meaning, must convert it here.

/// The buffer that says how many of a liquid's places hold particles.
pub(super) const PARTICLE_COUNT: &str = "particle count";

/// The first release called the blocks entries, and kept them in another order.
const OF_LINEAR_SOLVERS: [&str; 9] = [
    "matrix blocks",
    "matrix entries",
    "matrix inertia",
    "matrix step",
    "inverse diagonal",
    "patch diagonals",
    "patch factors",
    "patch pivots",
    "top eigenvalue",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Physical state. A checkpoint does not open without it.
    Physical,
    /// What an object remembers of its past. Each is restored alone, if it still fits.
    Memory,
    /// Warm starts, caches and lists. They refer to each other, so those of a scope are restored
    /// all together or not at all.
    Working,
    /// What a solver derives from the rest, such as its matrices. Those of a scope are restored all
    /// together, or else are computed again, and nothing is lost.
    Derived,
}

pub(super) fn role(scope: &str, name: &str) -> Role {
    let namesake = name.split_once(" #").map_or(name, |(first, _)| first);
    let is_of_solver = scope[kind(scope).len()..].starts_with('.');
    match (kind(scope), name) {
        // Nothing creeps in cloth, so each substep starts these afresh.
        ("cloth", _) if namesake == "constraint multipliers" => Role::Derived,
        // They only start the next solve.
        ("soft_body", "contact reactions" | "contact springs") => Role::Derived,
        // They only bound a bounce in the next step.
        ("rigid", "losses") => Role::Derived,
        // The next frame counts them.
        ("contact", "self crossings") => Role::Derived,
        // Each exchange weighs them afresh.
        ("coupling", "contact nodes") => Role::Derived,
        // Without these, the next step is one of first order.
        ("soft_body" | "cloth", "order" | "roundings" | "lags" | "accelerations" | "impact") => {
            Role::Derived
        }
        _ if matches!(namesake, "corrector's slopes" | "last mean forces") => Role::Derived,
        _ if OF_LINEAR_SOLVERS.contains(&namesake) => Role::Derived,
        (_, "positions" | "velocities") if scope == "rigid" || is_of_solver => Role::Physical,
        ("rigid", "rotations" | "spins") | ("liquid", "ids" | PARTICLE_COUNT) => Role::Physical,
        (
            "soft_body" | "shell_body" | "cloth" | "liquid" | "rigid" | "contact" | "coupling",
            "clock",
        )
        | ("soft_body" | "shell_body" | "cloth", "residues" | "creep" | "constraint multipliers")
        | ("soft_body", "carried positions" | "carried velocities")
        | ("contact" | "coupling", "insets")
        | (
            "mpm",
            "clock" | "deformations" | "velocity gradients" | "subgrid velocities" | "residues"
            | "longest step",
        )
        | ("rigid", "stack heights" | "joint states")
        | ("liquid", "velocity gradients" | "emitters" | "tally" | "escaped" | "is fresh") => {
            Role::Memory
        }
        _ => Role::Working,
    }
}

/// Whether it only serves to run a frame again or to report on it, or the host sets it from the materials.
pub(super) fn is_scratch(name: &str) -> bool {
    matches!(
        name,
        "frame's start"
            | "collider contacts"
            | "collider loads"
            | "outgrown contacts"
            | "contacts are moving"
            | "substep division"
            | "least division"
            | "needs short steps"
            | "rotation stiffness"
            | "nested clock"
            | "nested steps left"
            | "corrector's shifts"
            | "corrector's gains"
            | "corrector's brevity"
            | "slowness"
            | "needs conjugate gradients"
    )
}

/// Whether it has an element for each place of a liquid, of which another release may make more or
/// fewer.
pub(super) fn is_per_particle(scope: &str, name: &str) -> bool {
    kind(scope) == "liquid"
        && matches!(name, "positions" | "velocities" | "ids" | "velocity gradients")
}

/// Whether it has an element for each node of contact. The first release had none for colliders, which
/// come last.
pub(super) fn is_per_node(name: &str) -> bool {
    matches!(name, "insets" | "firmness" | "known places" | "known paths")
}

/// A solver's scope is `KIND.NAME`, and an island's `KIND:NAME`.
fn kind(scope: &str) -> &str {
    scope.split_once(['.', ':']).map_or(scope, |(kind, _)| kind)
}
