//! Scene files.

mod build;
mod built_in;
mod keys;
mod kinds;
mod overrides;
mod registry;
mod source;
mod typing;
mod values;

use std::path::{Path, PathBuf};

pub use built_in::BUILT_IN_SCENES;
use passflow_core::schema::Settings;
use passflow_core::{Error, Result, suggest};

use self::keys::SceneKeys;
pub use self::kinds::Kind;
pub use self::registry::Kinds;
use self::registry::Registered;
pub use self::source::Entry;
use self::source::Source;
use crate::formats;

/// A description of objects and their surroundings, as a scene file gives it.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) keys: SceneKeys,
    pub(crate) source: Source,
    kinds: Kinds,
    /// The objects of those kinds.
    others: Vec<Registered>,
}

impl Scene {
    /// Reads a scene file. Each of `overrides` is `KEY=VALUE`, with the key's dotted path.
    ///
    /// A mesh file may stand in for a scene file: it is scaled to 1 m and dropped on a floor.
    ///
    /// # Errors
    /// If the file cannot be read or is wrong. The message gives the line and the key.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self> {
        Kinds::default().load(path, overrides)
    }

    /// Reads the text of a scene file, whose paths start at the current folder.
    ///
    /// # Errors
    /// If the text is wrong. The message gives the line and the key.
    pub fn parse(text: &str, overrides: &[&str]) -> Result<Self> {
        Kinds::default().parse(text, overrides)
    }

    /// One of the scenes that come with passflow.
    ///
    /// # Errors
    /// If there is none of that name, or an override is wrong.
    pub fn built_in(name: &str, overrides: &[&str]) -> Result<Self> {
        let Some((_, text)) = BUILT_IN_SCENES.iter().find(|(known, _)| *known == name) else {
            let error = Error::input(format!("there is no scene file or built-in scene `{name}`"));
            return Err(error.help(suggest(name, Self::built_in_names())));
        };
        Self::new(&Kinds::default(), name.into(), PathBuf::new(), text, overrides)
    }

    /// The names of those, the default one first.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN_SCENES.iter().map(|(name, _)| *name)
    }

    /// The text that it was read from, without the overrides.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// How many frames it runs for.
    pub fn frames(&self) -> usize {
        self.keys.frames
    }

    fn new(
        kinds: &Kinds,
        name: String,
        folder: PathBuf,
        text: &str,
        overrides: &[&str],
    ) -> Result<Self> {
        let overrides = overrides.iter().copied().map(String::from).collect();
        let mut scene = Self::unchecked(kinds, name, folder, text, overrides)?;
        scene.keys.check_all(&scene.source, &scene.others)?;
        scene.keys.resolve();
        Ok(scene)
    }

    /// It reads no file.
    fn unchecked(
        kinds: &Kinds,
        name: String,
        folder: PathBuf,
        text: &str,
        overrides: Vec<String>,
    ) -> Result<Self> {
        let mut source =
            Source { name, folder, text: tidy(text), overrides, overridden: Vec::new() };
        let mut path = Vec::new();
        let mut table = typing::mend(source.table()?, &mut path).map_err(|error| {
            source.blame(&path.iter().map(String::as_str).collect::<Vec<_>>(), error)
        })?;
        for assignment in &source.overrides {
            let path = overrides::apply(&mut table, assignment);
            source.overridden.push(path.map_err(|e| e.at(format_args!("--set {assignment}")))?);
        }
        keys::check_version(&table).map_err(|error| source.blame(&[], error))?;
        let others = kinds.take(&source, &mut table, &SceneKeys::default().keys())?;
        Ok(Self { keys: SceneKeys::parse(&source, table)?, source, kinds: kinds.clone(), others })
    }
}

impl Kinds {
    /// As [`Scene::load`], for a scene that may have these kinds.
    ///
    /// # Errors
    /// As for that.
    pub fn load(&self, path: impl AsRef<Path>, overrides: &[&str]) -> Result<Scene> {
        let path = path.as_ref();
        let name = path.display().to_string();
        if formats::is_mesh(path) {
            return Scene::new(
                self,
                name,
                PathBuf::new(),
                &built_in::around_mesh(path)?,
                overrides,
            );
        }
        let text = formats::read_text(path)?;
        Scene::new(self, name, path.parent().unwrap_or(path).to_owned(), &text, overrides)
    }

    /// As [`Scene::parse`], for a scene that may have these kinds.
    ///
    /// # Errors
    /// As for that.
    pub fn parse(&self, text: &str, overrides: &[&str]) -> Result<Scene> {
        Scene::new(self, "scene".into(), PathBuf::new(), text, overrides)
    }
}

/// Mends what an editor or a paste from a web page leaves, and TOML does not allow.
fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // In a file that parses, any no-break space is inside a string or a comment, and is meant.
    if text.parse::<toml::Table>().is_ok() { text } else { text.replace('\u{a0}', " ") }
}

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
