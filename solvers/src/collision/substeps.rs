//! The substeps of the position-based and explicit bodies, within one step of all.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::pressed::{Pressed, Totals};
use super::proxies::Proxies;
use super::step::Step;
use super::{Collisions, Deformable, Phase, Stepping, Sweep};
use crate::ops::{copied, zeros};

/// The longest shift in a short step, in edge lengths.
const LONGEST_SHIFT: f32 = 4.0;

impl Step<'_> {
    /// Returns the [`Pushes`](super::implicit_step::Pushes) on the other bodies.
    pub fn take_short_steps(&self, g: &mut Graph, sweep: Sweep) -> Vec<Option<Buffer<Vec4>>> {
        let mut pushes =
            Vec::from_iter((0..self.bodies.len()).map(|it| self.loads.get(it).copied()));
        let Some(now) = self.short().next().map(|it| it.1.0.state().clock) else { return pushes };
        let (substeps, attachments) =
            (self.collisions.substepping.substeps, &sweep.surfaces.attachments);
        let (coasting, proxies) =
            g.scope("contact", |g| (self.coast(g, sweep), self.make_proxies(g, sweep)));
        let (pressed, totals) = (Pressed::new(g, sweep), Totals::new(g, sweep, LONGEST_SHIFT));
        let shifted = zeros::<Vec4>(g, "shifted", sweep.paths.len());
        let slack = self
            .collisions
            .ties
            .as_ref()
            .and_then(|it| g.scope("ties", |g| it.slacken(g, &coasting, substeps)));
        let of_body =
            |(index, body): (usize, &Deformable)| Some((index, body.0.stiffening(g, substeps)?));
        let rigid: Vec<_> = self.bodies.iter().enumerate().filter_map(of_body).collect();
        let supports = Vec::from_iter(self.bodies.iter().zip(&self.collisions.corrections).map(
            |(body, correction)| correction.as_ref().and(body.0.collider_contact())?.support(g),
        ));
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
                pressed.find_short(g, sweep, &now);
                pressed.project(g, sweep, totals, substeps);
                let shift = g.pass(&kernel("collision/shift").define("SUBSTEP", "1"));
                totals.take(proxies.bind(shift).update("shifted", shifted), sweep.paths);
                moves
                    .iter()
                    .for_each(|&(at, it)| attachments[at].add_shifts(g, proxies.shifts, it));
                // What a collider holds up is left overlapping, for the solve that knows both.
                for &(at, it) in &moves[..solved] {
                    supports[at].iter().for_each(|on| on.project(g, self.bodies[at].0.state(), it));
                }
            });
            for ((_, stiffen), &(index, moves)) in rigid.iter().zip(&moves[solved..]) {
                stiffen(g, moves);
                proxies.restride(g, &attachments[index], moves);
                slack.iter().for_each(|it| it.restride(g, index, moves));
            }
            moves[..solved].iter().for_each(|&(at, it)| self.bodies[at].0.state().finish(g, it));
        });
        supports.iter().flatten().for_each(|it| it.report_means(g, substeps));
        let on_nodes = g.transient("pushes", shifted.len());
        g.pass(&kernel("collision/proxy_forces"))
            .read("nodes", sweep.surfaces.nodes)
            .read("clock", sweep.clock.state)
            .read("shifted", shifted)
            .write("forces", on_nodes)
            .constant("substeps", substeps as f32)
            .over(on_nodes.len());
        for (index, body) in self.bodies.iter().enumerate().filter(|it| it.1.is_implicit()) {
            let sums = match pushes[index] {
                Some(loads) => copied(g, "pushes", loads),
                None => zeros(g, "pushes", body.0.state().positions.len()),
            };
            pushes[index] = Some(sums);
            attachments[index].add_forces(g, on_nodes, sums);
            slack.iter().for_each(|it| it.add_forces(g, index, sums));
        }
        pushes
    }

    /// Returns the `index` with that body's displacement in a substep.
    fn solve(&self, g: &mut Graph, index: usize) -> Option<(usize, Buffer<Vec4>)> {
        let Collisions { substepping, division, names, .. } = self.collisions;
        let (body, state) = (self.bodies[index], self.bodies[index].0.state());
        let stepping = g.scope(&names[index], |g| {
            let clock = state.clock.with_substeps(substepping.of(body), Some(*division));
            let forces = state.begin_by(g, clock, self.loads.get(index).copied());
            (self.extend)(g, index, Phase::Forces(forces));
            body.0.open_step(g, forces)
        });
        let Stepping::Solved(displacement) = stepping else { return None };
        (self.extend)(g, index, Phase::Displacement(displacement));
        Some((index, displacement))
    }

    /// Finds the pairs along the paths that the nodes are coasting on.
    fn make_proxies(&self, g: &mut Graph, sweep: Sweep) -> Proxies {
        let Collisions { colliders, substepping, .. } = self.collisions;
        let start = (sweep.clock, sweep.places);
        let planes = colliders.find(g, start, sweep.paths);
        colliders.push_out(g, start, planes, sweep.paths);
        sweep.lists.cover(g, sweep);
        Proxies::new(g, sweep.paths, substepping.substeps)
    }
}
