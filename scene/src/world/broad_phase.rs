//! Which objects must step together, from the boxes around them.

use glam::Vec3;
use passflow_solvers::coupling::Extent;
use passflow_solvers::liquid::Region;

/// Objects that may meet within this time are joined at once, since joining takes a compilation. In s.
const FORESIGHT: f32 = 0.5;
/// They are also joined if their gap is under this share of the smaller one's size.
const NEARNESS: f32 = 0.1;

/// Where an object was when the last frame started, and where it is. Colliders have no extent, and nor
/// does a solver that meets nothing else.
#[derive(Clone, Copy, Default)]
pub(super) struct Sweep {
    pub before: Option<Extent>,
    pub now: Option<Extent>,
}

impl Sweep {
    /// The box around its path through the frame, which lasted `time`. A parabola or a bounce lies within
    /// half a frame's coasting of its two ends.
    pub fn swept(&self, time: f32) -> Option<Region> {
        // One that has been put in a new place has no known start.
        let time = if self.before.is_some() { time / 2.0 } else { time };
        let ends = [self.before, self.now].into_iter().flatten().map(|it| coasting(&it, time));
        ends.reduce(Region::union)
    }
}

pub(super) fn overlap(a: Region, b: Region) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}

/// Whether two objects are near, or on course to be. Either may fall while the other is held up.
pub(super) fn are_closing(a: &Extent, b: &Extent, frame_time: f32, gravity: Vec3) -> bool {
    let mean_velocity = |it: &Extent| it.velocities.min.midpoint(it.velocities.max);
    let fall = |it: &Extent| gravity * f32::from(!it.is_held) * FORESIGHT * FORESIGHT / 2.0;
    let size = |it: &Extent| it.space.min.distance(it.space.max);
    let drift = (mean_velocity(a) - mean_velocity(b)) * FORESIGHT;
    let (mut reach, gap) = (coasting(a, frame_time), NEARNESS * size(a).min(size(b)));
    for shift in [drift, fall(a), -fall(b), Vec3::splat(gap), Vec3::splat(-gap)] {
        reach = Region::new(reach.min + shift.min(Vec3::ZERO), reach.max + shift.max(Vec3::ZERO));
    }
    overlap(reach, coasting(b, frame_time))
}

/// The box that it is all but sure to stay within for a frame.
pub(super) fn surroundings(extent: &Extent, frame_time: f32, gravity: Vec3) -> Region {
    let Region { min, max } = coasting(extent, 2.0 * frame_time);
    let gap =
        gravity.abs() * frame_time.powi(2) + NEARNESS * extent.space.min.distance(extent.space.max);
    Region::new(min - gap, max + gap)
}

/// The box that holds it for this `time` before and after.
fn coasting(extent: &Extent, time: f32) -> Region {
    let way = extent.velocities.min.abs().max(extent.velocities.max.abs()) * time;
    Region::new(extent.space.min - way, extent.space.max + way)
}
