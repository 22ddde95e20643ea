//! One plan of a program, with its memory and its command buffers.

use passflow_core::{Result, Store};
use passflow_graph::plan::Plan;
use passflow_graph::speculation::{Round, Speculation};
use passflow_graph::{Frame, Issued};

use crate::record::{Linkage, Recording, Segment};
use crate::shader::Fingerprint;

/// A compiled graph. The parts of a program change no buffer that another uses.
pub struct Part {
    pub(crate) plan: Plan,
    /// The store's revision when its buffers were last brought up to date.
    pub(crate) revision: u64,
    /// Each kernel that comes from files, and what they held when a compilation was last tried.
    pub(crate) watched: Vec<(usize, Fingerprint)>,
    /// None while it has only run in lockstep.
    pub(crate) recording: Option<Recording>,
    pub(crate) linkage: Linkage,
    pub(crate) speculation: Speculation,
    pub(crate) is_running: bool,
    /// Whether it was in the program's last run.
    pub(crate) has_run: bool,
    /// Whether another recording than its own has its passes in this run.
    pub(crate) is_in_lockstep: bool,
}

/// The two submissions of a round.
#[derive(Clone, Copy)]
pub(crate) enum Half {
    Awaited,
    Ahead,
}

/// What one recording has to submit in a round.
#[derive(Clone, Copy)]
pub(crate) struct Strand<'p> {
    pub recording: &'p Recording,
    pub round: &'p Round,
}

impl<'p> Strand<'p> {
    /// The segment at `index` in a half of the round. The awaited half ends with the report.
    pub fn segment(self, half: Half, index: usize) -> Option<&'p Segment> {
        let Self { recording: Recording { segments, report, .. }, round } = self;
        match half {
            Half::Awaited if index == round.awaited().len() => report.as_ref(),
            Half::Awaited => round.awaited().get(index).map(|&it| &segments[it]),
            Half::Ahead => round.ahead().get(index).map(|&it| &segments[it]),
        }
    }

    pub fn segments(self, half: Half) -> impl Iterator<Item = &'p Segment> {
        (0..).map_while(move |index| self.segment(half, index))
    }
}

impl Part {
    /// What it was compiled to.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// What its guesses at the course of a run come from.
    pub fn history(&self) -> &[Vec<u32>] {
        self.speculation.history.trips()
    }

    /// Makes it guess as the part with this `history` would, if they have the same regions.
    pub fn adopt_history(&mut self, history: &[Vec<u32>]) {
        self.speculation.history.adopt(history);
    }

    /// Starts a run. Returns the bytes of its parameters.
    pub(crate) fn start(&mut self, store: &Store) -> Result<u64> {
        let mut bytes = 0;
        for (id, range) in &self.plan.mail.params {
            let (_, value) = store.param_value(*id)?;
            let inbox = &mut self.linkage.memory.inbox.mapped_mut()[range.offset as usize..];
            inbox[..value.len()].copy_from_slice(value);
            bytes += value.len() as u64;
        }
        self.speculation.start();
        Ok(bytes)
    }

    /// Reads the round's report.
    pub(crate) fn observe(&mut self) {
        let frame = Frame::new(&self.plan, self.linkage.memory.outbox.mapped(), Issued::default());
        self.speculation.observe(&frame);
        self.is_running = !self.speculation.has_ended(&self.plan);
    }

    pub(crate) fn frame(&self, issued: Issued) -> Frame<'_> {
        Frame::new(&self.plan, self.linkage.memory.outbox.mapped(), issued)
    }
}
