//! Forces and constraints that a scene supplies as GLSL.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Error, Kernel, KernelSource, Param, Result, Store};
use passflow_graph::Graph;

use crate::environment::Clock;
use crate::material::{glsl_type, vector_of};

/// A solver's particles, as a force or constraint sees them.
#[derive(Clone, Copy, Debug)]
pub struct Vertices {
    pub(crate) clock: Clock,
    pub(crate) positions: Buffer<Vec4>,
    pub(crate) velocities: Buffer<Vec4>,
    /// Zero for pinned ones.
    pub(crate) masses: Buffer<f32>,
}

/// A user's file, and its parameters.
#[derive(Clone, Debug)]
pub struct CustomCode {
    path: PathBuf,
    declarations: String,
    /// Those that may change, with the number of their components.
    live: Vec<(String, usize, Vec4)>,
}

impl CustomCode {
    /// With no parameters yet.
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), declarations: String::new(), live: Vec::new() }
    }

    /// Adds a parameter, which is a constant unless it `is_live`.
    ///
    /// # Errors
    /// If GLSL does not allow the name, or there are not 1 to 4 finite numbers.
    pub fn declare(&mut self, name: &str, numbers: &[f32], is_live: bool) -> Result<()> {
        let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_identifier {
            return Err(Error::input(format!(
                "the parameter {name:?} is not a name that GLSL allows"
            )));
        }
        let (value, kind) = (vector_of(name, numbers, 1..=4)?, glsl_type(numbers.len()));
        self.declarations += &match is_live {
            true => format!("{kind} {name} = {kind}(passflow_live[{}]);\n", self.live.len()),
            false => format!(
                "const {kind} {name} = {kind}(vec4({:e}, {:e}, {:e}, {:e}));\n",
                value.x, value.y, value.z, value.w
            ),
        };
        self.live.extend(is_live.then(|| (name.into(), numbers.len(), value)));
        Ok(())
    }
}

/// A pass made from a user's `vec3 force(Particle)` or `vec3 constrain(Particle)`.
#[derive(Clone, Debug)]
pub struct CustomPass {
    kernel: Kernel,
    live: Vec<(String, usize, Vec4)>,
    values: Param<Vec4>,
}

impl CustomPass {
    /// From GLSL that defines `force`.
    pub fn force(store: &mut Store, CustomCode { path, declarations, live }: CustomCode) -> Self {
        let frame = passflow_shaders::file("stepping/custom.comp").unwrap_or_default();
        let file = format!("{}stepping/custom.comp", passflow_shaders::PREFIX).into();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let whole = std::path::absolute(&path).unwrap_or(path);
        // Included, not pasted, so that its errors have its own lines and a change reloads it.
        let text = format!("{frame}\n{declarations}#include \"{}\"\n", whole.display()).into();
        // A parameter cannot be empty.
        let values = Vec::from_iter(live.iter().map(|it| it.2).chain([Vec4::ZERO]));
        let kernel = Kernel::new(name.into(), KernelSource::Glsl { file, text });
        Self { kernel, live, values: store.param_array("parameters", &values) }
    }

    /// From GLSL that defines `constrain`.
    pub fn constraint(store: &mut Store, code: CustomCode) -> Self {
        let force = Self::force(store, code);
        Self { kernel: force.kernel.define("CONSTRAINT", "1"), ..force }
    }

    /// Changes a live parameter for the runs that follow. Returns whether it has one of that name.
    ///
    /// # Errors
    /// If the `numbers` are not finite, or not as many as it has.
    pub fn set(&self, store: &mut Store, name: &str, numbers: &[f32]) -> Result<bool> {
        let Some(index) = self.live.iter().position(|it| it.0 == name) else { return Ok(false) };
        let width = self.live[index].1;
        store.set_at(self.values, index, vector_of(name, numbers, width..=width)?);
        Ok(true)
    }

    /// Applies it to `target`, the forces or the displacements, in a frame between two `times`.
    pub fn apply(
        &self,
        g: &mut Graph,
        particles: Vertices,
        times: Param<Vec2>,
        target: Buffer<Vec4>,
    ) {
        g.pass(&self.kernel)
            .param("passflow_live", self.values)
            .read("passflow_clock", particles.clock.state)
            .param("passflow_times", times)
            .read("passflow_positions", particles.positions)
            .read("passflow_velocities", particles.velocities)
            .read("passflow_masses", particles.masses)
            .update("passflow_target", target)
            .over(target.len());
    }
}
