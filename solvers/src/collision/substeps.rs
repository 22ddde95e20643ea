//! The substeps of the position-based and explicit bodies, within one step of all.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::pressed::{Pressed, Totals};
use super::step::Step;
use super::{Deformable, Phase, Stepping, Sweep};
use crate::environment::Clock;
use crate::ops::{axpy, copy, zeros};

/// The longest shift in a short step, in edge lengths.
const LONGEST_SHIFT: f32 = 4.0;

/// The mean forces of the short steps on the implicit bodies.
#[derive(Clone, Copy)]
pub(super) struct Pushes {
    pub on_nodes: Buffer<Vec4>,
    pub on_ties: Option<Buffer<Vec4>>,
}

/// Free particles that stand in for the implicit bodies' nodes. The buffers are as in `shift.comp`.
#[derive(Clone, Copy)]
struct Proxies {
    pressed: Pressed,
    totals: Totals,
    shifts: Buffer<Vec4>,
    strides: Buffer<Vec4>,
    shifted: Buffer<Vec4>,
}

impl Step<'_> {
    /// Returns nothing if no body takes short steps.
    pub fn take_short_steps(&self, g: &mut Graph, sweep: Sweep) -> Option<Pushes> {
        let now = self.short().next()?.1.0.state().clock;
        let (substeps, attachments) =
            (self.collisions.substepping.substeps, &sweep.surfaces.attachments);
        let (coasting, proxies) =
            g.scope("contact", |g| (self.coast(g, sweep), self.make_proxies(g, sweep)));
        let slack = self
            .collisions
            .ties
            .as_ref()
            .and_then(|it| g.scope("ties", |g| it.slacken(g, &coasting, substeps)));
        let of_body =
            |(index, body): (usize, &Deformable)| Some((index, body.0.stiffening(g, substeps)?));
        let rigid: Vec<_> = self.bodies.iter().enumerate().filter_map(of_body).collect();
        now.repeat_some(g, "substep", substeps, |g| {
            let mut moves: Vec<_> =
                self.short().filter_map(|(index, _)| self.solve(g, index)).collect();
            let solved = moves.len();
            moves.extend(
                rigid
                    .iter()
                    .map(|&(at, _)| (at, zeros(g, "moves", attachments[at].positions.len()))),
            );
            slack.iter().for_each(|it| g.scope("ties", |g| it.close(g, &now, &moves, solved)));
            g.when("contact", sweep.lists.pair_count.is_nonzero(), |g| {
                for &(index, displacement) in &moves[..solved] {
                    attachments[index].trace(g, displacement, sweep.places, sweep.paths);
                }
                proxies.press(g, sweep, &now, substeps);
                moves
                    .iter()
                    .for_each(|&(at, it)| attachments[at].add_shifts(g, proxies.shifts, it));
            });
            for ((_, stiffen), &(index, moves)) in rigid.iter().zip(&moves[solved..]) {
                stiffen(g, moves);
                attachments[index].restride(
                    g,
                    moves,
                    [proxies.shifts, proxies.strides, sweep.paths],
                );
                slack.iter().for_each(|it| it.restride(g, index, moves));
            }
            moves[..solved].iter().for_each(|&(at, it)| self.bodies[at].0.state().finish(g, it));
        });
        let on_nodes = g.transient("pushes", proxies.shifted.len());
        g.pass(&kernel("collision/proxy_forces"))
            .read("nodes", sweep.surfaces.nodes)
            .read("clock", sweep.clock.state)
            .read("shifted", proxies.shifted)
            .write("forces", on_nodes)
            .constant("substeps", substeps as f32)
            .over(on_nodes.len());
        Some(Pushes { on_nodes, on_ties: slack.map(|it| it.forces()) })
    }

    /// Returns the `index` with that body's displacement in a substep.
    fn solve(&self, g: &mut Graph, index: usize) -> Option<(usize, Buffer<Vec4>)> {
        let Stepping::Solved(displacement) = self.open(g, index, None, None) else { return None };
        (self.extend)(g, index, Phase::Displacement(displacement));
        Some((index, displacement))
    }

    fn make_proxies(&self, g: &mut Graph, sweep: Sweep) -> Proxies {
        let strides = self.predict(g, sweep);
        let [shifts, shifted] = ["shifts", "shifted"].map(|name| zeros(g, name, strides.len()));
        let (pressed, totals) = (Pressed::new(g, sweep), Totals::new(g, sweep, LONGEST_SHIFT));
        Proxies { pressed, totals, shifts, strides, shifted }
    }

    /// Finds the pairs along the paths that the nodes are coasting on. Returns a substep's share of
    /// those paths, and leaves the sweep after the first such stride.
    fn predict(&self, g: &mut Graph, sweep: Sweep) -> Buffer<Vec4> {
        let (colliders, start) = (&self.collisions.colliders, (sweep.clock, sweep.places));
        let planes = colliders.find(g, start, sweep.paths);
        colliders.push_out(g, start, planes, sweep.paths);
        sweep.lists.cover(g, sweep);

        let strides = zeros(g, "strides", sweep.paths.len());
        axpy(g, (self.collisions.substepping.substeps as f32).recip(), sweep.paths, strides);
        copy(g, strides, sweep.paths);
        strides
    }
}

impl Proxies {
    /// Finds the shifts that part the pairs at the end of the substep `now`.
    fn press(self, g: &mut Graph, sweep: Sweep, now: &Clock, substeps: usize) {
        self.pressed.find_short(g, sweep, now);
        self.pressed.project(g, sweep, self.totals, substeps);
        let shift = (g.pass(&kernel("collision/shift").define("SUBSTEP", "1")))
            .write("shifts", self.shifts)
            .update("shifted", self.shifted)
            .update("strides", self.strides);
        self.totals.take(shift, sweep.paths);
    }
}
