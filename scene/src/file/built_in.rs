//! The scenes that come with the program.

use std::path::Path;

use passflow_core::Result;
use passflow_core::mesh::{Solid, bounds};

use crate::{Mesh, load_mesh};

macro_rules! scenes {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*] };
}

/// The name and text of each built-in scene, the default one first. A text's first line is a
/// comment that describes it.
pub const BUILT_IN_SCENES: &[(&str, &str)] = scenes!(
    "jelly",
    "cantilever",
    "twist",
    "crush",
    "slice",
    "worm",
    "flag",
    "drape",
    "rings",
    "dam_break",
    "pour",
    "sand_castle",
    "snowball",
    "tower",
    "see_saw",
    "silo",
    "pick_and_place",
    "showcase"
);

/// A scene that drops the mesh at `path`, 1 m long, from a little above a floor. A surface with no
/// inside is cloth.
pub(super) fn around_mesh(path: &Path) -> Result<String> {
    let mesh = load_mesh(path)?.mesh;
    let is_open = matches!(&mesh, Mesh::Surface(surface) if Solid::new(surface).is_err());
    let (kind, (min, max)) = (if is_open { "cloth" } else { "soft_body" }, bounds(mesh.vertices()));
    let underside = min.midpoint(max).with_y(min.y) / (max - min).max_element();
    let position = (glam::Vec3::Y * 0.25 - underside).to_array();
    let mesh = toml::Value::from(path.to_string_lossy().into_owned());
    Ok(format!(
        "frames = 60\n\n[collider.floor]\nshape = {{ plane = [0, 1, 0] }}\n\n\
         [{kind}.body]\nmesh = {mesh}\nfit = 1\nposition = {position:?}\n"
    ))
}
