//! Chooses the segments to submit, by simulating some likely courses of the rest of a run.

use super::history::History;
use super::{Course, MOST_SEGMENTS};
use crate::plan::{Branch, Decision, Exit, Plan};

const SAMPLES: usize = 32;

/// What a wait on the host costs a GPU, in barriers.
const WAIT: f32 = 60.0;
/// What it costs to leave out an iteration that turns out to be due, in barriers. The loop's next
/// run takes it up.
const MISSED_ITERATION: f32 = 20.0;
/// The same for a `when`, at which the device may stand until the host looks.
const MISSED_BRANCH: f32 = 100.0;
/// The most barriers in a round whose course is in doubt. A longer one would save little of a wait, and the
/// history cannot say when a rare, long loop will end.
const LONGEST_GUESS: f32 = 12.0 * WAIT;
/// How likely a segment must be due to go ahead of a report.
const LIKELY: f32 = 0.6;

/// Segments that the host submits at once.
#[derive(Debug)]
pub struct Round {
    segments: Vec<usize>,
    awaited: usize,
}

impl Round {
    pub(super) fn replace(&mut self, awaited: &[usize]) {
        self.segments.clear();
        self.segments.extend(awaited);
        self.awaited = awaited.len();
    }

    /// Those after which the host waits for a report.
    pub fn awaited(&self) -> &[usize] {
        &self.segments[..self.awaited]
    }

    /// Those that keep the device busy while the host reads it.
    pub fn ahead(&self) -> &[usize] {
        &self.segments[self.awaited..]
    }
}

#[derive(Debug)]
pub(super) struct Forecast {
    pub round: Round,
    /// The share of the samples in which each segment of the round is due.
    shares: Vec<f32>,
    /// The barriers of all segments before each one, and then of all.
    barriers: Vec<f32>,
    samples: Vec<Sample>,
}

#[derive(Debug)]
struct Sample {
    course: Course,
    /// For each loop that is running, the trip count drawn for it, or zero.
    goals: Vec<u32>,
    /// Goes round the unit interval in steps of the sample's own, which spreads the draws evenly.
    chance: f32,
}

impl Sample {
    /// Runs `segment` if it is due, and returns whether it was.
    fn offer(&mut self, plan: &Plan, history: &History, segment: usize, stride: f32) -> bool {
        let is_due = self.course.next == segment;
        if is_due {
            let Self { course, goals, chance } = self;
            course.advance(plan, |index, done| {
                let decision = plan.decisions[index];
                let mut goal = std::mem::take(&mut goals[index]);
                if goal == 0 {
                    *chance = (*chance + stride).fract();
                    goal = history.draw(index, decision, done, *chance);
                }
                if decision != Decision::When && done < goal {
                    goals[index] = goal;
                }
                done < goal
            });
        }
        is_due
    }
}

impl Forecast {
    pub fn new(plan: &Plan, barriers: impl Iterator<Item = u64>) -> Self {
        let sums = barriers.scan(0, |sum, barriers| {
            *sum += barriers;
            Some(*sum as f32)
        });
        let sample = |_| Sample {
            course: Course::new(plan),
            goals: vec![0; plan.decisions.len()],
            chance: 0.0,
        };
        Self {
            round: Round { segments: Vec::with_capacity(MOST_SEGMENTS), awaited: 0 },
            shares: Vec::with_capacity(MOST_SEGMENTS),
            barriers: [0.0].into_iter().chain(sums).collect(),
            samples: (0..SAMPLES).map(sample).collect(),
        }
    }

    /// Replaces the round by the next, for a device that was at `known` before the `pending` segments.
    pub fn next_round(
        &mut self,
        plan: &Plan,
        history: &History,
        known: &Course,
        pending: &[usize],
    ) {
        for (index, sample) in self.samples.iter_mut().enumerate() {
            sample.course.next = known.next;
            sample.course.trips.copy_from_slice(&known.trips);
            sample.goals.fill(0);
            sample.chance = (index as f32 + 0.5) / SAMPLES as f32;
        }
        pending.iter().for_each(|&segment| _ = self.offer(plan, history, segment));
        self.round.segments.clear();
        self.shares.clear();

        // The round ends where the most of its cost, the wait included, is of use.
        let waiting_at = |segment: &usize| self.share_in(*segment..*segment + 1).to_bits();
        let positions = self.samples.iter().map(|it| it.course.next);
        let (mut next, mut useful, mut spent, mut best) =
            (positions.max_by_key(waiting_at), 0.0, WAIT, 0.0);
        while let Some(segment) = next.filter(|_| self.shares.len() + pending.len() < MOST_SEGMENTS)
        {
            let (share, cost) =
                (self.offer(plan, history, segment), self.cost(segment..segment + 1));
            self.round.segments.push(segment);
            self.shares.push(share);
            next = plan.exits.get(segment).map(|exit| self.follow(plan, exit));
            useful += share * if next.is_some() { cost } else { cost + WAIT };
            spent += cost;
            if useful / spent >= best {
                (best, self.round.awaited) = (useful / spent, self.shares.len());
            }
            let is_in_doubt = useful + WAIT < spent;
            if useful / spent < best / 2.0 || is_in_doubt && spent > LONGEST_GUESS {
                break;
            }
        }
        self.trim(plan);
    }

    /// Keeps only as much ahead of the report as covers a wait and is likely to be due.
    fn trim(&mut self, plan: &Plan) {
        let (mut kept, mut cost) = (self.round.awaited, 0.0);
        while let Some(&segment) = self.round.segments.get(kept)
            && segment < plan.exits.len()
            && self.shares[kept] >= LIKELY
            && cost < WAIT
        {
            (kept, cost) = (kept + 1, cost + self.cost(segment..segment + 1));
        }
        self.round.segments.truncate(kept);
    }

    fn follow(&self, plan: &Plan, exit: &Exit) -> usize {
        match exit {
            Exit::Jump(next) => *next,
            Exit::Branch(Branch { taken, otherwise, region, decision }) => {
                let (share, cost) = (self.share_in(region.clone()), self.cost(region.clone()));
                let miss = match plan.decisions[*decision] {
                    Decision::When => MISSED_BRANCH,
                    Decision::Loop { .. } => MISSED_ITERATION,
                };
                if share * miss > (1.0 - share) * cost { *taken } else { *otherwise }
            }
        }
    }

    /// Returns the share of the samples that ran it.
    fn offer(&mut self, plan: &Plan, history: &History, segment: usize) -> f32 {
        let offer = |(index, sample): (usize, &mut Sample)| {
            let stride = (2 * index + 1) as f32 / SAMPLES as f32 * 7.0 + 0.618_034;
            u32::from(sample.offer(plan, history, segment, stride))
        };
        self.samples.iter_mut().enumerate().map(offer).sum::<u32>() as f32 / SAMPLES as f32
    }

    fn share_in(&self, segments: std::ops::Range<usize>) -> f32 {
        let inside = self.samples.iter().filter(|it| segments.contains(&it.course.next));
        inside.count() as f32 / SAMPLES as f32
    }

    fn cost(&self, segments: std::ops::Range<usize>) -> f32 {
        self.barriers[segments.end] - self.barriers[segments.start]
    }
}
