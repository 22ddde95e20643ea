//! What a world was made from.

use glam::Vec3;
use passflow_core::{Error, Result};
use serde_json::{Value, json};
use toml::Table;

use crate::Scene;
use crate::formats::digests::Digests;

/// Every key of a scene's text with some overrides, but `frames`, with the defaults filled in.
type Resolve = dyn Fn(&str, &[String]) -> Result<Table> + Send;

pub(crate) struct Origin {
    pub text: String,
    pub overrides: Vec<String>,
    pub files: Digests,
    /// As `run.json` has them.
    pub keys: Value,
    pub resolve: Box<Resolve>,
    pub scene: Option<Box<Scene>>,
}

impl Origin {
    /// For a world that was built in Rust, of whose solvers only the buffers are known.
    pub fn of_builder(fps: f64, gravity: Vec3) -> Self {
        let text = format!("fps = {fps:?}\ngravity = {:?}", gravity.to_array());
        let parse = |text: &str, _: &[String]| {
            text.parse().map_err(|cause: toml::de::Error| Error::input(cause.message()))
        };
        Self {
            text,
            overrides: Vec::new(),
            files: Digests::default(),
            keys: json!({ "fps": fps, "gravity": gravity }),
            resolve: Box::new(parse),
            scene: None,
        }
    }
}
