//! Material models in GLSL, for soft bodies, the material point method and your own kernels.

mod declarations;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use glam::Vec4;
use passflow_core::{Error, Kernel, Param, Result, Store, suggest};
use passflow_graph::PassBuilder;

use self::declarations::{Declarations, Parameter};

/// As in `material.glsl`.
const HEADER: &str = "passflow_material_model";

/// A constitutive law: one GLSL file that gives an energy density or a stress, with named parameters.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct MaterialModel {
    name: String,
    /// The GLSL that brings its own in.
    code: Arc<str>,
    declarations: Declarations,
}

impl MaterialModel {
    /// From a file, whose changes a reload takes up.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`glsl`](Self::glsl).
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let unread = |error| Error::input(format!("cannot be read: {error}")).at(&name);
        let (bytes, whole) =
            (std::fs::read(path).map_err(unread)?, std::path::absolute(path).map_err(unread)?);
        let code = format!("#include \"{}\"\n", whole.display()).into();
        Ok(Self { code, ..Self::glsl(&name, &String::from_utf8_lossy(&bytes))? })
    }

    /// From its `text`. Errors give it this `name`.
    ///
    /// # Errors
    /// If it defines neither `energy` nor `stress`, or a `#pragma` is malformed. Other mistakes show when a graph is compiled.
    pub fn glsl(name: &str, text: &str) -> Result<Self> {
        let declarations = Declarations::of(text).map_err(|error| error.at(name))?;
        Ok(Self {
            name: name.into(),
            code: format!("#line 1 {name:?}\n{text}\n").into(),
            declarations,
        })
    }

    /// Gives a parameter other `values` than its default: one for a `float`, and more for a vector.
    ///
    /// # Errors
    /// If it has no such parameter, or the values are not as many as that has, or not finite.
    pub fn parameter(mut self, name: &str, values: &[f32]) -> Result<Self> {
        let (index, value) = self.resolve(name, values)?;
        self.declarations.parameters[index].value = value;
        Ok(self)
    }

    /// Whether it declares such a parameter.
    pub fn has_parameter(&self, name: &str) -> bool {
        self.declarations.parameters.iter().any(|it| it.name == name)
    }

    /// What its `#pragma default` gives for a solver's `setting`, if it has one.
    pub fn default_of(&self, setting: &str) -> Option<f32> {
        self.declarations.defaults.iter().find(|it| it.name == setting).map(|it| it.value.x)
    }

    /// Whether it has a `return_map`.
    pub fn is_plastic(&self) -> bool {
        self.declarations.functions.contains(&"RETURN_MAP")
    }

    /// Puts its parameters on the device.
    pub fn upload(&self, store: &mut Store) -> DeviceMaterial {
        let values = Vec::from_iter(self.declarations.parameters.iter().map(|it| it.value));
        DeviceMaterial {
            header: self.header().into(),
            values: (!values.is_empty()).then(|| store.param_array("material parameters", &values)),
            model: self.clone(),
        }
    }

    /// Whether it gives its own `stiffness`, as an isotropic one can.
    pub(crate) fn has_stiffness(&self) -> bool {
        self.declarations.functions.contains(&"STIFFNESS")
    }

    fn resolve(&self, name: &str, values: &[f32]) -> Result<(usize, Vec4)> {
        let all = &self.declarations.parameters;
        let Some(index) = all.iter().position(|it| it.name == name) else {
            let error = Error::input(format!("{} has no parameter `{name}`", self.name));
            return Err(error
                .help(suggest(name, all.iter().map(|it| &it.name[..])))
                .about("parameters"));
        };
        let width = all[index].width;
        Ok((index, vector_of(name, values, width..=width).map_err(|it| it.about("parameters"))?))
    }

    fn header(&self) -> String {
        let Declarations { functions, parameters, .. } = &self.declarations;
        let mut text =
            String::from_iter(functions.iter().map(|it| format!("#define MATERIAL_HAS_{it}\n")));
        let (mut fields, mut values) = (String::new(), String::new());
        for (index, Parameter { name, width, .. }) in parameters.iter().enumerate() {
            fields += &format!(" {} {name};", glsl_type(*width));
            values += &format!(", passflow_material[{index}].{}", &"xyzw"[..*width]);
        }
        if !parameters.is_empty() {
            text += &format!(
                "uniform PassflowMaterial {{ vec4 passflow_material[{}]; }};\n",
                parameters.len()
            );
        }
        text +=
            &format!("struct Material {{ float mu; float lambda; float time_step;{fields} }};\n");
        text + &format!("#define PASSFLOW_MATERIAL_VALUES {values}\n{}", self.code)
    }
}

/// A [`MaterialModel`] for kernels that include `<passflow/material.glsl>`.
#[derive(Clone, Debug)]
pub struct DeviceMaterial {
    model: MaterialModel,
    header: Arc<str>,
    values: Option<Param<Vec4>>,
}

impl DeviceMaterial {
    /// What it was made from.
    pub fn model(&self) -> &MaterialModel {
        &self.model
    }

    /// `kernel`, with the model's code.
    pub fn fit(&self, kernel: Kernel) -> Kernel {
        let kernel = kernel.with_header(HEADER, Arc::clone(&self.header));
        match self.model.declarations.functions[..] {
            ["ENERGY"] | ["ENERGY", "RETURN_MAP"] => kernel.define("PASSFLOW_DIFFERENTIATED", "1"),
            _ => kernel,
        }
    }

    /// Binds the parameters, in a pass of such a kernel.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.values.into_iter().fold(pass, |pass, it| pass.param("passflow_material", it))
    }

    /// Changes a parameter for the runs that follow.
    ///
    /// # Errors
    /// As for [`MaterialModel::parameter`].
    pub fn set(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        let (index, value) = self.model.resolve(name, values)?;
        self.values.into_iter().for_each(|it| store.set_at(it, index, value));
        Ok(())
    }
}

/// That of a parameter with 1 to 4 components.
pub(crate) fn glsl_type(width: usize) -> &'static str {
    ["float", "vec2", "vec3", "vec4"][width - 1]
}

/// The `numbers` of the parameter `name`, which must be finite and have one of the `counts`.
pub(crate) fn vector_of(
    name: &str,
    numbers: &[f32],
    counts: RangeInclusive<usize>,
) -> Result<Vec4> {
    if counts.contains(&numbers.len()) && numbers.iter().all(|it| it.is_finite()) {
        return Ok(Vec4::from(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0.0))));
    }
    let rule = match counts.into_inner() {
        (_, 1) => "one finite number".to_owned(),
        (least, most) if least == most => format!("{most} finite numbers"),
        (least, most) => format!("{least} to {most} finite numbers"),
    };
    Err(Error::input(format!("the parameter `{name}` must be {rule}")))
}
