//! A scene's text, kept so that any later error can point at its line.

use std::path::{Path, PathBuf};

use passflow_core::{Error, ErrorKind, Result, suggest};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::Table;
use toml::de::{DeTable, DeValue};

use crate::formats::BACKSLASH_HELP;

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    /// Where the scene's relative paths start.
    pub folder: PathBuf,
    pub text: String,
    /// Each `KEY=VALUE` from outside the file.
    pub overrides: Vec<String>,
    /// The paths of the keys that were set from outside the file.
    pub overridden: Vec<Vec<String>>,
}

/// Where a table stands in its scene.
pub struct Entry<'a> {
    source: &'a Source,
    kind: &'a str,
    pub(super) name: &'a str,
}

impl Entry<'_> {
    /// The `NAME` of the table.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Where the file is that its `key` gives as `path`.
    pub fn file(&self, key: &str, path: &Path) -> PathBuf {
        self.source.resolve(&[self.kind, self.name, key], path)
    }

    pub(super) fn gives(&self, key: &str) -> bool {
        self.source.gives(&[self.kind, self.name, key])
    }

    /// Whether it gives a `key` that no override of its `alternative` has dropped.
    pub(super) fn keeps(&self, key: &str, alternative: &str) -> bool {
        self.gives(key) && self.source.overrides(&[self.kind, self.name, alternative]).is_none()
    }
}

impl Source {
    /// Does some `work` for the table `[kind.name]`, which takes the blame for an error.
    pub fn within<T>(
        &self,
        kind: &str,
        name: &str,
        work: impl FnOnce(&Entry) -> Result<T>,
    ) -> Result<T> {
        work(&Entry { source: self, kind, name }).map_err(|error| self.blame(&[kind, name], error))
    }

    pub fn table(&self) -> Result<Table> {
        self.text.parse().map_err(|error: toml::de::Error| {
            let line = self.line_at(error.span().map_or(0, |span| span.start));
            let text = self.text.lines().nth(line - 1).unwrap_or_default().trim();
            let shown: String = text.chars().take(80).collect();
            let message = format!("{}, in `{shown}`", error.message().trim());
            let error = Error::input(message).at(format_args!("{}:{line}", self.name));
            let is_escaped = text.split('"').skip(1).any(|it| it.contains('\\'));
            if is_escaped { error.help(BACKSLASH_HELP) } else { error }
        })
    }

    pub fn deserialize<T: DeserializeOwned>(&self, table: Table) -> Result<T> {
        serde_path_to_error::deserialize(table).map_err(|error| {
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            };
            let path: Vec<String> = error.path().iter().map(step).collect();
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            self.place(&path, reword(error.inner().message()))
        })
    }

    /// Puts the place of the table at `path` in front of an error in the input, or the place of
    /// the very setting, if the error names one.
    pub fn blame(&self, path: &[&str], error: Error) -> Error {
        match (error.kind(), error.setting()) {
            (ErrorKind::Input, Some(setting)) => {
                let within = [path, &["multigrid", setting]].concat();
                let beside = [path, &[setting]].concat();
                self.place(if self.gives(&within) { &within } else { &beside }, error)
            }
            _ => self.place(path, error),
        }
    }

    /// Where the file that the key at `path` names is. One given on the command line may also be
    /// relative to the current folder.
    pub fn resolve(&self, path: &[&str], file: &Path) -> PathBuf {
        let mut beside_scene = self.folder.join(file);
        // A scene from Windows has backslashes.
        let with_slashes = self.folder.join(file.to_string_lossy().replace('\\', "/"));
        if !beside_scene.exists() && with_slashes.exists() {
            beside_scene = with_slashes;
        }
        let is_here = self.overrides(path).is_some() && !beside_scene.exists() && file.exists();
        if is_here { file.to_owned() } else { beside_scene }
    }

    /// Whether the text or an override has the key at `path`.
    fn gives(&self, path: &[&str]) -> bool {
        self.overrides(path).is_some() || self.find(path).0 == path.len()
    }

    fn place(&self, path: &[&str], error: Error) -> Error {
        let (depth, offset) = self.find(path);
        let is_added =
            depth < path.len() && self.overridden.iter().any(|set| starts_with(set, path));
        let error = if path.is_empty() { error } else { error.at(path.join(".")) };
        match offset {
            _ if is_added || self.overrides(path).is_some() => error.at("--set"),
            Some(offset) => error.at(format_args!("{}:{}", self.name, self.line_at(offset))),
            None => error.at(&self.name),
        }
    }

    /// The override that set the key at `path`, or a table around it.
    fn overrides(&self, path: &[&str]) -> Option<&Vec<String>> {
        self.overridden
            .iter()
            .find(|set| path.len() >= set.len() && starts_with(set, &path[..set.len()]))
    }

    /// How many steps of `path` the text has, and where the last of those is.
    fn find(&self, path: &[&str]) -> (usize, Option<usize>) {
        let Ok(root) = DeTable::parse(&self.text) else { return (0, None) };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut offset) = (&root, None);
        for (depth, &step) in path.iter().enumerate() {
            let next = step.parse::<usize>().ok().and_then(|index| value.get(index));
            let in_any_case = || {
                let mut entries = value.as_table()?.iter();
                entries.find(|(key, _)| key.get_ref().eq_ignore_ascii_case(step)).map(|it| it.1)
            };
            let Some(next) = next.or_else(|| value.get(step)).or_else(in_any_case) else {
                return (depth, offset);
            };
            (value, offset) = (next.get_ref(), Some(next.span().start));
        }
        (path.len(), offset)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

fn starts_with(path: &[String], start: &[&str]) -> bool {
    path.len() >= start.len() && path.iter().zip(start).all(|(a, b)| a == b)
}

/// serde's message in the words of a scene's author.
fn reword(message: &str) -> Error {
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (start, what) in [("unknown field", "key"), ("unknown variant", "choice")] {
        if message.starts_with(start)
            && let Some(name) = quoted.next()
        {
            return Error::input(format!("unknown {what} `{name}`")).help(suggest(name, quoted));
        }
    }
    let plain = [
        ("missing field", "missing key"),
        ("invalid type:", "found"),
        ("invalid value:", "found"),
        ("a sequence of 3 f32 values", "three numbers, as [x, y, z]"),
        ("a sequence of 2 f32 values", "two numbers, as [x, z]"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected i64", "expected a whole number"),
        ("expected usize", "expected a whole number, zero or more"),
        ("expected u32", "expected a whole number, zero or more"),
        ("expected a sequence", "expected a list, in [ ]"),
        ("expected a map", "expected a table"),
    ];
    Error::input(
        plain.iter().fold(message.trim().to_owned(), |text, (from, to)| text.replace(from, to)),
    )
}
