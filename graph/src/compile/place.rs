//! Gives transients memory, shared between those whose lives do not overlap.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::batch::Batches;
use super::ir::{Home, Program, ResourceId, Span};
use crate::plan::{Memory, Range, Work};

/// The allocation that every device supports. A larger transient has an arena to itself.
const ARENA_BYTES: u64 = 1 << 30;

/// The first and last batch that use a resource, counted through all segments.
#[derive(Clone, Copy, Debug)]
pub(super) struct Life {
    pub first: usize,
    pub last: usize,
}

pub(super) struct Placement {
    /// None for a resource that no operation uses.
    pub lives: Vec<Option<Life>>,
    /// Whether each resource lies where an earlier one lay.
    pub reuses: Vec<bool>,
    pub arenas: Vec<u64>,
    homes: Vec<(Memory, u64)>,
}

impl Placement {
    pub fn locate(&self, span: Span) -> Range<Memory> {
        let (memory, offset) = self.homes[span.memory];
        Range { memory, offset: offset + span.offset, bytes: span.bytes }
    }
}

pub(super) fn place(program: &Program, batches: &Batches, alignment: u64) -> Placement {
    let lives = lives(program, batches);
    let mut homes: Vec<_> = (program.resources.list.iter())
        .map(|resource| match resource.home {
            Home::Persistent(id) => (Memory::Persistent(id), 0),
            Home::Fixed(memory, offset) => (memory, offset),
            Home::Local | Home::Lasting | Home::Gate => (Memory::Arena(0), 0),
        })
        .collect();
    let mut transients: Vec<(ResourceId, Life)> = (lives.iter().enumerate())
        .filter_map(|(id, life)| {
            life.filter(|_| program.resources.list[id].is_transient()).map(|l| (id, l))
        })
        .collect();
    transients.sort_by_key(|&(id, life)| (life.first, Reverse(program.resources.list[id].bytes)));

    let mut arenas: Vec<Arena> = Vec::new();
    let mut alive: BinaryHeap<Reverse<(usize, usize, u64, u64)>> = BinaryHeap::new();
    let mut reuses = vec![false; homes.len()];
    for (id, life) in transients {
        while let Some(&Reverse((last, arena, offset, bytes))) = alive.peek()
            && last < life.first
        {
            arenas[arena].release(offset, bytes);
            alive.pop();
        }
        let bytes = program.resources.list[id].bytes.max(1).next_multiple_of(alignment);
        let arena = arenas.iter().position(|arena| arena.fits(bytes)).unwrap_or(arenas.len());
        arenas.resize_with(arenas.len().max(arena + 1), Arena::default);
        let size_before = arenas[arena].size;
        let offset = arenas[arena].take(bytes);
        reuses[id] = offset < size_before;
        homes[id] = (Memory::Arena(arena), offset);
        alive.push(Reverse((life.last, arena, offset, bytes)));
    }
    Placement { lives, reuses, arenas: arenas.iter().map(|arena| arena.size).collect(), homes }
}

fn lives(program: &Program, batches: &Batches) -> Vec<Option<Life>> {
    let mut lives: Vec<Option<Life>> = vec![None; program.resources.list.len()];
    let mut extend = |id: ResourceId, first: usize, last: usize| {
        let life = lives[id].get_or_insert(Life { first, last });
        *life = Life { first: life.first.min(first), last: life.last.max(last) };
    };
    let mut starts = vec![0];
    for (segment, ops) in program.segments.iter().enumerate() {
        for (time, batch) in (starts[segment]..).zip(&batches[segment]) {
            let uses = batch.iter().flat_map(|&op| ops[op].work.uses());
            uses.for_each(|(span, _)| extend(span.memory, time, time));
        }
        starts.push(starts[segment] + batches[segment].len());
    }
    for span in &program.loops {
        let (first, end) = (starts[span.segments.start], starts[span.segments.end]);
        program.carried(span).for_each(|id| extend(id, first, end - 1));
    }
    // The last segment's copies run again if another plan in lockstep ends later.
    for op in program.segments[1..].last().into_iter().flatten() {
        if let Work::Copy { from, .. } = op.work {
            lives[from.memory].iter_mut().for_each(|it| it.last = usize::MAX);
        }
    }
    for (life, resource) in lives.iter_mut().zip(&program.resources.list) {
        if resource.home == Home::Gate {
            *life = life.map(|_| Life { first: 0, last: usize::MAX });
        }
    }
    lives
}

/// Memory that grows at its end when no gap is large enough.
#[derive(Default)]
struct Arena {
    size: u64,
    /// The length of each gap, by its offset. No two touch.
    gaps: BTreeMap<u64, u64>,
}

impl Arena {
    /// The smallest gap that holds `bytes`, or else the free end.
    fn best_offset(&self, bytes: u64) -> u64 {
        let holding = self.gaps.iter().filter(|&(_, &length)| length >= bytes);
        let at_end =
            self.gaps.last_key_value().filter(|&(start, length)| start + length == self.size);
        holding.min_by_key(|&(_, &length)| length).or(at_end).map_or(self.size, |(&start, _)| start)
    }

    fn fits(&self, bytes: u64) -> bool {
        self.best_offset(bytes) + bytes <= self.size.max(ARENA_BYTES)
    }

    fn take(&mut self, bytes: u64) -> u64 {
        let offset = self.best_offset(bytes);
        if let Some(length) = self.gaps.remove(&offset).filter(|&length| length > bytes) {
            self.gaps.insert(offset + bytes, length - bytes);
        }
        self.size = self.size.max(offset + bytes);
        offset
    }

    fn release(&mut self, offset: u64, bytes: u64) {
        let end = offset + bytes + self.gaps.remove(&(offset + bytes)).unwrap_or(0);
        let touching =
            self.gaps.range(..offset).next_back().filter(|&(at, len)| at + len == offset);
        let start = touching.map_or(offset, |(&start, _)| start);
        self.gaps.insert(start, end - start);
    }
}
