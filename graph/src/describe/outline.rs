//! A graph as its author wrote it, with loops still folded: what its picture is drawn from.

use std::collections::HashSet;

use passflow_core::Id;

use crate::builder::{Control, Node};
use crate::compile::join;
use crate::pass::Source;

/// A region, or some passes of one name in a row.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub(crate) path: String,
    /// How a region repeats, or when it runs.
    pub(crate) rule: Option<String>,
    pub(crate) passes: usize,
    pub(crate) reads: HashSet<Id>,
    pub(crate) writes: HashSet<Id>,
    pub(crate) children: Vec<Outline>,
}

impl Outline {
    /// The outline of a scope, with only the passes whose paths are `kept`.
    pub(crate) fn of(nodes: &[Node], path: String, kept: &HashSet<&str>) -> Self {
        let mut scope = Self { path, ..Self::default() };
        for node in nodes {
            let child = match node {
                // Clearing a buffer tells a reader nothing, and would crowd out what does.
                Node::Pass(pass) if pass.name() == "zero" => continue,
                Node::Pass(pass) => {
                    let buffers =
                        pass.arguments.iter().filter_map(|argument| match argument.source {
                            Source::Buffer(buffer, access) => Some((buffer.id, access)),
                            Source::Param(_) => None,
                        });
                    let path = join(&scope.path, pass.name());
                    Self {
                        passes: usize::from(kept.contains(path.as_str())),
                        path,
                        reads: buffers
                            .clone()
                            .filter(|(_, how)| how.reads())
                            .map(|it| it.0)
                            .collect(),
                        writes: buffers.filter(|(_, how)| how.writes()).map(|it| it.0).collect(),
                        ..Self::default()
                    }
                }
                Node::Region(region) => {
                    let mut inner = Self::of(&region.body, join(&scope.path, &region.name), kept);
                    inner.rule = match region.control {
                        Control::Scope | Control::Repeat(1) => None,
                        Control::Repeat(count) => Some(format!("{count} times")),
                        Control::Until(until) => Some(format!("up to {} times", until.cap)),
                        Control::When(_) => Some("if needed".to_owned()),
                    };
                    inner
                }
                _ => continue,
            };
            scope.add(child);
        }
        scope
    }

    /// The boxes that it would take with every scope in it opened.
    pub(crate) fn boxes(&self) -> usize {
        self.children.iter().map(Self::boxes).sum::<usize>().max(1)
    }

    fn add(&mut self, child: Self) {
        if child.passes == 0 {
            return;
        }
        self.absorb(&child);
        let is_pass = |it: &Self| it.children.is_empty();
        match self.children.last_mut() {
            Some(last) if last.path == child.path && is_pass(last) && is_pass(&child) => {
                last.absorb(&child)
            }
            _ => self.children.push(child),
        }
    }

    fn absorb(&mut self, other: &Self) {
        self.passes += other.passes;
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
    }
}
