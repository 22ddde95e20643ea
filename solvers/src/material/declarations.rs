//! What a material model's text declares: its functions, and its pragmas.

use glam::Vec4;
use passflow_core::{Error, Result};

use super::vector_of;

/// How each function starts, and its name after `MATERIAL_HAS_`.
const FUNCTIONS: [([&str; 3], &str); 5] = [
    (["float", "energy", "mat3"], "ENERGY"),
    (["float", "energy", "vec3"], "PRINCIPAL_ENERGY"),
    (["mat3", "stress", "mat3"], "STRESS"),
    (["vec3", "return_map", "vec3"], "RETURN_MAP"),
    (["Modes", "stiffness", "Svd"], "STIFFNESS"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parameter {
    pub name: String,
    /// How many components of its `value` it has.
    pub width: usize,
    pub value: Vec4,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Declarations {
    pub functions: Vec<&'static str>,
    pub parameters: Vec<Parameter>,
    pub defaults: Vec<Parameter>,
}

impl Declarations {
    pub fn of(text: &str) -> Result<Self> {
        let (text, mut all) = (without_comments(text), Self::default());
        for (number, line) in (1..).zip(text.lines()) {
            let words = line.split([' ', '\t', '\u{feff}', '=', ',', ';', '(', ')', '[', ']']);
            let (list, rest) = match Vec::from_iter(words.filter(|it| !it.is_empty()))[..] {
                ["#pragma", "parameter", ref rest @ ..] => (&mut all.parameters, rest.to_vec()),
                ["#pragma", "default", ref rest @ ..] => (&mut all.defaults, rest.to_vec()),
                _ => continue,
            };
            list.push(
                parameter(&rest, list).map_err(|error| error.at(format_args!("line {number}")))?,
            );
        }
        let words = text.split(|it| !is_in_name(it)).filter(|it| !["", "const", "in"].contains(it));
        let words = Vec::from_iter(words);
        let defined =
            FUNCTIONS.iter().filter(|it| words.array_windows().any(|start| *start == it.0));
        all.functions = defined.map(|it| it.1).collect();
        if !all.functions.iter().any(|it| it.ends_with("ENERGY") || *it == "STRESS") {
            let help =
                "define `float energy(mat3 f, Material m)` or `mat3 stress(mat3 f, Material m)`";
            return Err(Error::input("it has no energy and no stress").help(help));
        }
        Ok(all)
    }
}

fn parameter(words: &[&str], earlier: &[Parameter]) -> Result<Parameter> {
    let malformed = || {
        Error::input("the pragma needs a name, and 1 to 4 finite numbers")
            .help("write it as `#pragma parameter stiffening 2.5`")
    };
    let (&name, numbers) = words.split_first().ok_or_else(malformed)?;
    if name.starts_with(|it: char| it.is_ascii_digit()) || !name.chars().all(is_in_name) {
        return Err(malformed());
    }
    let numbers = Option::<Vec<f32>>::from_iter(numbers.iter().map(|it| it.parse().ok()))
        .ok_or_else(malformed)?;
    let value = vector_of(name, &numbers, 1..=4).map_err(|_| malformed())?;
    if ["mu", "lambda", "time_step"].contains(&name) || earlier.iter().any(|it| it.name == name) {
        let error = Error::input(format!("there is a `{name}` already"));
        return Err(error.help(
            "every material has `time_step`, and `mu` and `lambda` from its `young_modulus` and `poisson_ratio`",
        ));
    }
    Ok(Parameter { name: name.into(), width: numbers.len(), value })
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Keeps the lines where they are.
fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(start) = ["//", "/*"].iter().filter_map(|it| text.find(it)).min() {
        let end = if text[start..].starts_with("//") { "\n" } else { "*/" };
        let (comment, rest) = text[start + 2..].split_once(end).unwrap_or_default();
        code += &text[..start];
        code.extend(comment.matches('\n').chain([if end == "\n" { end } else { " " }]));
        text = rest;
    }
    code + text
}
