//! A list of jobs on the device, from which those of some owners can be withdrawn.

use passflow_core::{Buffer, Draft, Element, Result, Store};

/// Each job works through a range of the `terms`. A job of zeros has none, and its kernel skips it.
#[derive(Debug)]
pub(crate) struct Jobs<J> {
    pub jobs: Buffer<J>,
    pub terms: Buffer<u32>,
    owners: Vec<u32>,
}

pub(crate) struct JobDraft<J> {
    pub jobs: Draft<J>,
    pub terms: Draft<u32>,
    owners: Vec<u32>,
}

const WITHDRAWN: u32 = u32::MAX;

impl<J: Element> Jobs<J> {
    /// Starts its next version.
    pub fn revise(&mut self) -> JobDraft<J> {
        let (jobs, terms) = (Draft::new(Some(self.jobs)), Draft::new(Some(self.terms)));
        JobDraft { jobs, terms, owners: std::mem::take(&mut self.owners) }
    }
}

impl<J: Element> JobDraft<J> {
    pub fn new() -> Self {
        Self { jobs: Draft::new(None), terms: Draft::new(None), owners: Vec::new() }
    }

    /// Adds the job that `make` makes from the start and the end of its `terms`.
    pub fn push(
        &mut self,
        owner: u32,
        terms: impl Iterator<Item = u32>,
        make: impl FnOnce(u32, u32) -> J,
    ) {
        let first = self.terms.end() as u32;
        self.terms.added.extend(terms);
        self.jobs.added.push(make(first, self.terms.end() as u32));
        self.owners.push(owner);
    }

    /// Withdraws the earlier version's jobs of some `owners`, which must ascend.
    pub fn withdraw(&mut self, owners: &[u32]) {
        let mut is_named = vec![false; owners.last().map_or(0, |&last| last as usize + 1)];
        owners.iter().for_each(|&owner| is_named[owner as usize] = true);
        let earlier = self.jobs.end() - self.jobs.added.len();
        for (place, owner) in self.owners[..earlier].iter_mut().enumerate() {
            if is_named.get(*owner as usize) == Some(&true) {
                self.jobs.set(place, J::zeroed());
                *owner = WITHDRAWN;
            }
        }
    }

    /// The buffers are named after `what` the jobs do.
    pub fn finish(self, store: &mut Store, what: &str) -> Result<Jobs<J>> {
        Ok(Jobs {
            jobs: self.jobs.finish(store, &format!("{what} jobs"))?,
            terms: self.terms.finish(store, &format!("{what} terms"))?,
            owners: self.owners,
        })
    }
}
