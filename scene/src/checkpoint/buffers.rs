//! A world's buffers by name, and their way into a world that another release has built.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use passflow_core::{Buffer, Error, Layout, Result, Store};
use passflow_vk::{Gpu, Part};
use serde::{Deserialize, Serialize};

use super::Namesakes;
use super::roles::{PARTICLE_COUNT, Role, is_per_node, is_per_particle, is_scratch, role};
use crate::World;

const PADDING: &str = "padding";

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct SavedBuffer {
    pub scope: String,
    /// With ` #2` and so on after it, if others in the scope have it first.
    pub name: String,
    /// The type of each word of an element, after the name of its field if it has one.
    pub element: Vec<String>,
    pub count: u64,
    /// The zeros at its end are left out.
    pub stored_words: u64,
    #[serde(skip)]
    pub words: Vec<u32>,
}

impl SavedBuffer {
    pub fn is_consistent(&self) -> bool {
        let words = self.count.checked_mul(self.element.len() as u64);
        !self.element.is_empty() && words.is_some_and(|words| self.stored_words <= words)
    }

    fn key(&self) -> (&str, &str) {
        (&self.scope, &self.name)
    }

    fn role(&self) -> Role {
        role(&self.scope, &self.name)
    }

    fn word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        self.count == other.count && self.element == other.element
    }

    /// For each word of the element of `other`, where this one's has it.
    fn places_of(&self, other: &Self) -> Vec<Option<usize>> {
        let place = |(index, word): (usize, &String)| {
            let earlier = other.element[..index].iter().filter(|it| *it == word).count();
            (0..self.element.len()).filter(|&at| self.element[at] == *word).nth(earlier)
        };
        other.element.iter().enumerate().map(place).collect()
    }
}

impl fmt::Display for SavedBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of `{}`", self.name, self.scope)
    }
}

type ByName<'a> = HashMap<(&'a str, &'a str), &'a SavedBuffer>;

/// Reads all of the world's buffers that are not made from its scene alone.
pub(super) fn save(gpu: &mut Gpu, world: &World) -> Result<Vec<SavedBuffer>> {
    let listed = listed(gpu, world);
    let read = |(described, buffer)| {
        let mut words: Vec<u32> = gpu.read(buffer)?;
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        words.shrink_to_fit();
        Ok(SavedBuffer { stored_words: words.len() as u64, words, ..described })
    };
    listed.into_iter().map(read).collect()
}

/// Fills the buffers of a new `world`. Returns the scopes in which some keep their starting values.
pub(super) fn restore(
    gpu: &mut Gpu,
    world: &World,
    saved: &[SavedBuffer],
) -> Result<BTreeSet<String>> {
    let listed = listed(gpu, world);
    let wanted: ByName = listed.iter().map(|(it, _)| (it.key(), it)).collect();
    let found: ByName = saved.iter().map(|it| (it.key(), it)).collect();
    let misfits = saved.iter().filter(|it| !wanted.contains_key(&it.key()));
    let misfits = misfits.chain(listed.iter().map(|(it, _)| it).filter(|it| !fits(&found, it)));
    let (mut incomplete, mut afresh) = (BTreeSet::new(), BTreeSet::new());
    for misfit in misfits {
        match misfit.role() {
            Role::Physical => return Err(unsuited(misfit, [&found, &wanted])),
            Role::Memory => drop(incomplete.insert(misfit.scope.clone())),
            Role::Working => {
                incomplete.insert(misfit.scope.clone());
                afresh.extend([Role::Working, Role::Derived].map(|role| (&misfit.scope, role)));
            }
            Role::Derived => drop(afresh.insert((&misfit.scope, Role::Derived))),
        }
    }
    for (to, buffer) in &listed {
        if fits(&found, to) && !afresh.contains(&(&to.scope, to.role())) {
            fill(gpu, *buffer, found[&to.key()], to)?;
        }
    }
    Ok(incomplete)
}

/// Describes each buffer that a frame changes, or that has a part in the format.
fn listed(store: &Store, world: &World) -> Vec<(SavedBuffer, Buffer<u32>)> {
    let plans = world.program.parts().iter().map(Part::plan);
    let changed = HashSet::<_>::from_iter(plans.flat_map(|plan| plan.changed_buffers()));
    let mut namesakes = Namesakes::default();
    let mut listed = Vec::new();
    for (id, info) in
        store.held_by(&world.lease).filter(|(_, info)| info.bytes > 0 && !is_scratch(&info.name))
    {
        if changed.contains(&id)
            || matches!(role(&info.scope, &info.name), Role::Physical | Role::Memory)
        {
            let layout = (info.layout)();
            let described = SavedBuffer {
                scope: info.scope.clone(),
                name: namesakes.number(&info.scope, &info.name),
                element: words_of(&layout),
                count: info.bytes / layout.size as u64,
                stored_words: 0,
                words: Vec::new(),
            };
            listed.push((described, Buffer::new(id, info.bytes as usize / 4)));
        }
    }
    listed
}

fn words_of(layout: &Layout) -> Vec<String> {
    let mut words = vec![String::from(PADDING); layout.size / 4];
    for word in &layout.scalars {
        let field = word.field.iter().map(String::as_str);
        words[word.offset / 4] = Vec::from_iter(field.chain([word.kind.glsl()])).join(" ");
    }
    words
}

/// Whether the buffer of that name among those `found` can fill the one `wanted`.
fn fits(found: &ByName, wanted: &SavedBuffer) -> bool {
    let Some(saved) = found.get(&wanted.key()) else { return false };
    let has_room = match found.get(&(&*wanted.scope, PARTICLE_COUNT)) {
        Some(particles) if is_per_particle(&wanted.scope, &wanted.name) => {
            u64::from(particles.word(0)) <= saved.count.min(wanted.count)
        }
        _ if is_per_node(&wanted.name) => saved.count <= wanted.count,
        _ => saved.count == wanted.count,
    };
    match wanted.role() {
        Role::Physical => has_room && saved.element == wanted.element,
        Role::Memory => has_room && saved.places_of(wanted).iter().any(Option::is_some),
        // A field that a later release has added keeps its starting value.
        Role::Working => {
            let places = wanted.places_of(saved);
            let is_kept =
                |(word, place): (&String, Option<usize>)| word == PADDING || place.is_some();
            has_room
                && saved.element.len() == wanted.element.len()
                && saved.element.iter().zip(places).all(is_kept)
        }
        Role::Derived => saved.has_shape_of(wanted),
    }
}

/// Copies field by field. Elements and fields that the checkpoint lacks keep their starting values.
fn fill(gpu: &mut Gpu, buffer: Buffer<u32>, from: &SavedBuffer, to: &SavedBuffer) -> Result<()> {
    let mut words = if from.has_shape_of(to) { vec![0; buffer.len()] } else { gpu.read(buffer)? };
    let places = from.places_of(to);
    for (index, element) in (0..from.count).zip(words.chunks_mut(to.element.len())) {
        let first = index as usize * from.element.len();
        for (word, place) in element.iter_mut().zip(&places) {
            *word = place.map_or(*word, |place| from.word(first + place));
        }
    }
    gpu.write(buffer, &words)
}

fn unsuited(buffer: &SavedBuffer, sides: [&ByName; 2]) -> Error {
    let [saved, wanted] = sides.map(|side| match side.get(&buffer.key()) {
        Some(it) => format!("{} elements of {} bytes", it.count, 4 * it.element.len()),
        None => "none".into(),
    });
    Error::input(format!(
        "{buffer} does not fit: the checkpoint has {saved}, and the world has {wanted}"
    ))
}
