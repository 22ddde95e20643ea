//! What a world was made from.

use std::collections::BTreeMap;

use glam::Vec3;
use passflow_core::{Error, Result};
use passflow_graph::CompileOptions;
use passflow_vk::Gpu;
use serde_json::{Value, json};
use toml::Table;

use super::World;
use crate::formats::digests::Digests;

/// Every key of a scene's text with some overrides, but `frames`, with the defaults filled in.
type Resolve = dyn Fn(&str, &[String]) -> Result<Table> + Send;

/// Makes the world again, with these spacings for its liquids.
type Remake = dyn Fn(&mut Gpu, CompileOptions, &BTreeMap<String, f32>) -> Result<World> + Send;

pub(crate) struct Origin {
    pub text: String,
    pub overrides: Vec<String>,
    pub files: Digests,
    /// As `run.json` has them.
    pub keys: Value,
    pub resolve: Box<Resolve>,
    pub remake: Option<Box<Remake>>,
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
            remake: None,
        }
    }
}
