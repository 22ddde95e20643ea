//! A solver's place within a frame, kept on the device so that one recorded substep serves all.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};
use passflow_core::{Buffer, Kernel, Param, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Environment, Timing};
use crate::settings::MAX_SUBSTEPS;

/// More substeps than this are replayed by a loop, since recording each would take too long.
const MOST_UNROLLED: usize = 100;

/// The most steps that impacts cut a frame into.
pub(crate) const MOST_IMPACT_STEPS: usize = 96;

/// As in `clock.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClockState {
    step: f32,
    start: f32,
    end: f32,
    next_substep: u32,
    pub gravity: Vec3,
    time: f32,
    frame_start: f32,
    kick: f32,
    padding: [u32; 2],
}
element!(ClockState { step, start, end, next_substep, gravity, time, frame_start, kick });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub state: Buffer<ClockState>,
    pub timing: Param<Timing>,
    pub substeps: usize,
    /// The substeps of the frame that have not started.
    pub left: Buffer<u32>,
    /// As in `tick.comp`.
    pub division: Option<Buffer<u32>>,
}

impl Clock {
    pub fn new(store: &mut Store, environment: &Environment, substeps: usize) -> Self {
        Self::named(store, ["clock", "substeps left"], environment, substeps)
    }

    /// The same, with these `names` for its two buffers.
    pub fn named(
        store: &mut Store,
        names: [&str; 2],
        environment: &Environment,
        substeps: usize,
    ) -> Self {
        let (state, left) = (store.zeroed(names[0], 1), store.zeroed(names[1], 1));
        Self { state, timing: environment.timing, substeps, left, division: None }
    }

    /// A clock that always shows the end of the frame.
    pub fn stopped(store: &mut Store, environment: &Environment) -> Self {
        let state =
            store.upload("frame end", &[ClockState { start: 1.0, end: 1.0, ..Zeroable::zeroed() }]);
        Self {
            state,
            timing: environment.timing,
            substeps: 0,
            left: store.zeroed("substeps left", 0),
            division: None,
        }
    }

    /// The same clock, with other `substeps` in a frame, each cut by the `division` on the device.
    pub fn with_substeps(self, substeps: usize, division: Option<Buffer<u32>>) -> Self {
        Self { substeps, division, ..self }
    }

    /// The same clock, with a division that is one until the host sets another.
    pub fn divisible(self, store: &mut Store) -> Self {
        Self { division: Some(store.upload("substep division", &[1])), ..self }
    }

    /// A buffer whose first element is the length of the current substep, in s.
    pub fn step(&self) -> Buffer<f32> {
        self.state.cast()
    }

    /// Starts the next substep.
    pub fn tick(&self, g: &mut Graph) {
        self.divided_tick(g, kernel("stepping/tick")).over(1);
    }

    /// Starts one that is no longer than one over the `rate`. It ends no later than the step of a
    /// `whole` clock, and none are then `left`.
    pub fn tick_at_rate(&self, g: &mut Graph, rate: Buffer<f32>, whole: Option<&Clock>) {
        let tick = kernel("stepping/tick_at_rate");
        let pass = match whole {
            Some(it) => self.divided_tick(g, tick.define("WITHIN", "1")).read("whole", it.state),
            None => self.divided_tick(g, tick),
        };
        pass.read("rate", rate).constant("most", MOST_IMPACT_STEPS as u32).over(1);
    }

    /// Starts the one that a `leader` has started.
    pub fn tick_with(&self, g: &mut Graph, leader: &Clock) {
        self.bind_tick(g.pass(&kernel("stepping/tick_with"))).read("leader", leader.state).over(1);
    }

    fn divided_tick<'g>(&self, g: &'g mut Graph, tick: Kernel) -> PassBuilder<'g> {
        let pass = match self.division {
            Some(division) => g.pass(&tick.define("DIVIDED", "1")).read("division", division),
            None => g.pass(&tick),
        };
        self.bind_tick(pass).constant("usual_substeps", self.substeps as u32)
    }

    /// Binds what a kernel needs to start a substep.
    fn bind_tick<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.param("timing", self.timing).update("clock", self.state).write("left", self.left)
    }

    /// Starts a substep no longer than `longest`, unless the frame would then have more than its
    /// `substeps`. It has `least` at least. `counts` is as in `tick_within.comp`. It ends no
    /// later than the current step of the `exchange`.
    pub fn tick_within(
        &self,
        g: &mut Graph,
        longest: Buffer<f32>,
        least: usize,
        counts: Buffer<UVec2>,
        exchange: Option<Clock>,
    ) {
        let tick = kernel("stepping/tick_within");
        let pass = match exchange {
            Some(it) => g.pass(&tick.define("EXCHANGES", "1")).read("exchange", it.state),
            None => g.pass(&tick),
        };
        self.bind_tick(pass)
            .read("longest", longest)
            .update("counts", counts)
            .constant("least", least as u32)
            .constant("most", self.substeps as u32)
            .over(1);
    }

    /// Unless `goes_on`, takes back the substep that has started, and leaves the rest of the frame
    /// to the next run. The run fails if the device has `needed` more than the `capacity`.
    pub fn hold_unless(
        &self,
        g: &mut Graph,
        goes_on: Buffer<u32>,
        needed: Buffer<u32>,
        capacity: usize,
    ) {
        g.pass(&kernel("stepping/hold"))
            .read("goes_on", goes_on)
            .update("clock", self.state)
            .write("left", self.left)
            .over_count(needed, capacity);
    }

    /// Runs `substep`, which must tick, for a whole frame.
    pub fn repeat<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        match (self.division, self.substeps) {
            (None, count) => self.repeat_some(g, "step", count, substep),
            (Some(_), count @ 2..=MOST_UNROLLED) => {
                self.replay(g, "step", MAX_SUBSTEPS, |g| g.repeat("", count, substep))
            }
            (Some(_), _) => self.replay(g, "step", MAX_SUBSTEPS, substep),
        }
    }

    /// Runs it `count` times, which must not pass the end of the frame.
    pub fn repeat_some<R>(
        &self,
        g: &mut Graph,
        name: &str,
        count: usize,
        substep: impl FnOnce(&mut Graph) -> R,
    ) -> R {
        if count <= MOST_UNROLLED {
            g.repeat(name, count, substep)
        } else {
            self.replay(g, name, count, substep)
        }
    }

    /// The same, by a loop.
    pub fn replay<R>(
        &self,
        g: &mut Graph,
        name: &str,
        count: usize,
        substep: impl FnOnce(&mut Graph) -> R,
    ) -> R {
        let mut result = None;
        g.repeat_until(name, count, |g| {
            result = Some(substep(g));
            self.left.is_zero()
        });
        result.expect("a loop builds its body once")
    }
}
