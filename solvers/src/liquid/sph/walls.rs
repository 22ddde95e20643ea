//! SPH among solids that it moves. Each particle takes the nearest as a flat wall, which adds to its
//! density and yields within the pressure's iterations.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::neighbours::SIDE_REACH;
use super::{Neighbourhood, Sph, SphLoops};
use crate::coupling::{Exchange, Site, Surface, collide};
use crate::liquid::Liquid;
use crate::ops::copied;

/// As in `wall.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Touch {
    site: Site,
    gap: f32,
    normal: Vec3,
    speed: f32,
}
element!(Touch { site, gap, normal, speed });

#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    liquid: &'a Liquid,
    surface: Surface<'a>,
    /// These two are as in `touch.comp`.
    touches: Buffer<Touch>,
    shares: Buffer<f32>,
    sides: Buffer<Vec4>,
}

impl Sph {
    /// Appends its substeps in one exchange: [`step`](Self::step)'s, with the solids in each phase.
    pub(crate) fn step_through(&self, g: &mut Graph, exchange: &Exchange) -> SphLoops {
        self.relax(g, Some(&exchange.surface));
        let clock = self.liquid.clock;
        clock.replay(g, "step", clock.substeps, |g| {
            let around = self.begin_in(g, Some(exchange));
            exchange.substep(g, clock.step(), |g, surface| {
                self.liquid.press_in_gaps(g, surface, self.liquid.spacing, |g| {
                    self.probing(g, "sph/gap_pressure", &around)
                });
                surface.absorb(g);
                let walls = Walls::new(g, &self.liquid, *surface, &around);
                let around = walls.around(around);
                let sums = self.gather(g, &around);
                let (accelerations, loops) =
                    self.add_pressure_among(g, &around, sums, Some(&walls));
                surface.absorb(g);
                let start = copied(g, "start", self.liquid.positions);
                self.advect(g, accelerations);
                collide(g, &self.liquid.coupled(), start, surface);
                self.finish(g, &around);
                loops
            })
        })
    }
}

impl<'a> Walls<'a> {
    pub fn new(
        g: &mut Graph,
        liquid: &'a Liquid,
        surface: Surface<'a>,
        around: &Neighbourhood,
    ) -> Self {
        let count = liquid.positions.len();
        let (touches, shares) = (g.transient("touches", count), g.transient("wall shares", count));
        liquid.over_particles(
            (surface.bind(liquid.pass_by_solids(g, kernel("sph/touch"))))
                .read("positions", liquid.positions)
                .read("air", around.air)
                .write("touches", touches)
                .write("shares", shares),
        );
        let (unmoved, reach) = ((around.sides, around.samples.len()), SIDE_REACH * liquid.spacing);
        let sides = liquid.sides_among(g, &surface, unmoved, reach);
        Self { liquid, surface, touches, shares, sides }
    }

    /// The same neighbours, among these walls.
    pub fn around(&self, mut around: Neighbourhood) -> Neighbourhood {
        (around.air, around.sides) = (self.shares, self.sides);
        around
    }

    /// The same walls, whose impulses do not count.
    pub fn on_trial(&self, g: &mut Graph) -> Self {
        Self { surface: self.surface.on_trial(g), ..*self }
    }

    /// The shares if the particles went where they are `predicted` to, and the solids yielded to the
    /// impulses since the last call.
    pub fn foresee(
        &self,
        g: &mut Graph,
        around: &Neighbourhood,
        predicted: Buffer<Vec4>,
    ) -> Buffer<f32> {
        let (changes, foreseen) =
            (self.surface.respond(g), g.transient("foreseen", self.shares.len()));
        around.over_places(
            (self.surface.bind(g.pass(&kernel("sph/foresee_wall"))))
                .read("clock", self.liquid.clock.state)
                .read("changes", changes)
                .read("predicted", predicted)
                .read("touches", self.touches)
                .read("shares", self.shares)
                .write("foreseen", foreseen),
        );
        foreseen
    }

    /// Pushes the `walls`, if there are any. Returns the accelerations `before` with theirs added.
    pub fn push(
        g: &mut Graph,
        walls: Option<&Self>,
        around: &Neighbourhood,
        loads: Buffer<f32>,
        before: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let Some(Self { liquid, surface, touches, .. }) = walls else { return before };
        let after = g.transient("walled", before.len());
        around.over_places(
            (surface.bind_with_impulses(g.pass(&kernel("sph/push_wall"))))
                .read("clock", liquid.clock.state)
                .read("touches", *touches)
                .read("loads", loads)
                .read("before", before)
                .read("phases", liquid.phases)
                .write("after", after)
                .constant("particle_mass", liquid.coupled().mass),
        );
        after
    }
}
