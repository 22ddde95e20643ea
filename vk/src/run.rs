//! One run of a program.

use std::time::{Duration, Instant};

use passflow_core::{Result, Store};
use passflow_graph::Issued;
use passflow_graph::profile::Sample;

use crate::Program;
use crate::interleave::Interleaver;
use crate::lockstep::Lockstep;
use crate::part::{Half, Part, Strand};

impl Program {
    /// Runs the parts that are marked as running.
    pub(crate) fn run(&mut self, store: &Store) -> Result<()> {
        let start = Instant::now();
        self.issued = Issued::default();
        self.parts.iter_mut().for_each(|it| it.has_run = it.is_running);
        for part in self.parts.iter_mut().filter(|it| it.is_running) {
            self.issued.host_bytes += part.start(store)?;
        }
        // Even after a failure, nothing may be left running.
        let waited = self.run_rounds().inspect_err(|_| self.device.drain());
        self.due_backups.clear();
        let waited = waited?;
        self.host_time = start.elapsed().saturating_sub(waited);
        if self.is_profiled() {
            self.profiler.end_frame(self.issued, start.elapsed());
        }
        Ok(())
    }

    /// Returns the time spent waiting.
    fn run_rounds(&mut self) -> Result<Duration> {
        let (mut waited, mut pending) = (Duration::ZERO, Vec::new());
        while self.parts.iter().any(|it| it.is_running) {
            for part in self.parts.iter_mut().filter(|it| it.is_running && !it.is_in_lockstep) {
                part.speculation.choose_round(&part.plan);
            }
            for lockstep in self.locksteps.iter_mut().flatten() {
                if is_running(lockstep, &self.parts) {
                    lockstep.choose_round(&mut self.parts);
                }
            }
            let is_first = self.issued.waits == 0;
            self.count_round();
            self.queued.clear();
            if !self.due_backups.is_empty() && is_first {
                self.queued
                    .extend(self.due_backups.iter().enumerate().map(|(at, it)| it.save[at.min(1)]));
                self.issued.barriers += 1;
            }
            waited += match self.is_profiled() {
                true => self.submit_timed(&mut pending)?,
                false => self.submit()?,
            };
            let is_profiled = self.is_profiled();
            for part in self.parts.iter_mut().filter(|it| it.is_running) {
                part.observe();
                if is_profiled && !part.is_running {
                    self.profiler.add_loops(&part.frame(self.issued));
                }
            }
        }
        Ok(waited)
    }

    fn submit(&mut self) -> Result<Duration> {
        let Self { parts, locksteps, device, interleaver, queued, .. } = self;
        let mut running = strands(parts, locksteps);
        let awaited = if let (Some(only), None) = (running.next(), running.next()) {
            queued.extend(only.segments(Half::Awaited).map(|it| it.commands));
            let awaited = queued.len();
            queued.extend(only.segments(Half::Ahead).map(|it| it.commands));
            awaited
        } else {
            let interleaver = match interleaver {
                Some(it) => it,
                None => interleaver.insert(Interleaver::new(device)?),
            };
            // SAFETY: the wait of the last round has covered both halves of the one before.
            let [awaited, ahead] = unsafe { interleaver.record(strands(parts, locksteps)) }?;
            let has_ahead = strands(parts, locksteps).any(|it| !it.round.ahead().is_empty());
            queued.extend([awaited].into_iter().chain(has_ahead.then_some(ahead)));
            queued.len() - usize::from(has_ahead)
        };
        // SAFETY: the program keeps all that the commands use alive. Those ahead touch no mapped
        // memory, and the last round of a part has none.
        unsafe { device.execute(&queued[..awaited], &queued[awaited..]) }
    }

    /// Submits the same segments, but waits for each, whose timestamps the next may overwrite. Those
    /// ahead are left `pending` for the next round.
    fn submit_timed(&mut self, pending: &mut Vec<Vec<usize>>) -> Result<Duration> {
        let Self { parts, device, profiler, queued, issued, .. } = self;
        let mut waited = Duration::ZERO;
        pending.resize(parts.len(), Vec::new());
        for (part, pending) in parts.iter().zip(pending).filter(|(it, _)| it.is_running) {
            let Part { plan, recording: Some(recording), .. } = part else { continue };
            let round = part.speculation.round();
            let segments = [pending, round.awaited()].concat();
            *pending = round.ahead().to_vec();
            for index in segments {
                let (segment, commands) = (&recording.segments[index], &plan.segments[index]);
                let was_due = index == 0 || part.frame(*issued).is_due(index);
                queued.extend([segment].into_iter().chain(&recording.report).map(|it| it.commands));
                // SAFETY: the program keeps all that the commands use alive.
                waited += unsafe { device.execute(queued, &[]) }?;
                queued.clear();
                let Some(timestamps) = &segment.timestamps else { continue };
                for (range, ms) in timestamps.ranges.iter().zip(timestamps.read()?) {
                    let sample = Sample { commands: &commands[range.clone()], ms, was_due };
                    profiler.add(&part.frame(*issued), sample);
                }
            }
        }
        Ok(waited)
    }

    /// The parts share their barriers, so each half of a round has as many as its longest part.
    fn count_round(&mut self) {
        for half in [Half::Awaited, Half::Ahead] {
            let mut barriers = 0;
            for strand in strands(&self.parts, &self.locksteps) {
                let mut own = Issued::default();
                strand.segments(half).for_each(|segment| own.count(segment.issued));
                barriers = barriers.max(std::mem::take(&mut own.barriers));
                self.issued.count(own);
            }
            self.issued.barriers += barriers;
        }
        self.issued.waits += 1;
    }
}

fn is_running(lockstep: &Lockstep, parts: &[Part]) -> bool {
    lockstep.members.iter().any(|&it| parts[it].is_running && parts[it].is_in_lockstep)
}

fn strands<'p>(
    parts: &'p [Part],
    locksteps: &'p Option<Vec<Lockstep>>,
) -> impl Iterator<Item = Strand<'p>> + Clone {
    let own = parts
        .iter()
        .filter(|it| it.is_running && !it.is_in_lockstep)
        .filter_map(|it| Some((it.recording.as_ref()?, it)));
    let shared = locksteps.iter().flatten().filter(|it| is_running(it, parts));
    let shared = shared.map(|it| (&it.recording, &parts[it.members[0]]));
    own.chain(shared).map(|(recording, part)| Strand { recording, round: part.speculation.round() })
}
