//! Newton's method on the energy of one implicit step, for one body or for several that touch.

use glam::{Vec2, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::newton::{self, Accuracy, NewtonStep};
use super::system::{Vectors, solve_together};
use super::{Conditioning, Equations, Iterate};
use crate::ops::{copy_range, max, sum_lists, total, zeros};

/// A body's share in the problem.
#[derive(Clone, Copy)]
pub(crate) struct Unknowns<'a> {
    pub equations: &'a Equations,
    pub positions: Buffer<Vec4>,
    /// As `predict.comp` describes them.
    pub loads: Buffer<Vec4>,
    /// A guess at first, and the answer at last.
    pub displacement: Buffer<Vec4>,
    pub accuracy: Accuracy,
    /// None if it has no stiffness to speak of.
    pub conditioning: Option<Conditioning>,
    /// Whether nothing but colliders and its loads can change its momentum.
    pub is_free: bool,
}

/// Adds other bodies' forces to a body's own. Returns their stiffness at each of its vertices.
pub(crate) type Couple<'a> = &'a dyn Fn(&mut Graph, Buffer<Vec4>) -> Option<Buffer<f32>>;

/// One body's energy during one step.
pub(crate) trait Energy {
    fn unknowns(&self) -> Unknowns<'_>;

    /// Sets the matrix, and finds the forces, at the current displacement.
    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate;

    /// Whether its first guess leaves gravity out, even if nothing holds it.
    fn coasts(&self) -> bool {
        false
    }

    /// The product of that matrix and `x`.
    fn multiply(&self, g: &mut Graph, x: Buffer<Vec4>) -> Buffer<Vec4> {
        self.unknowns().equations.solver.matrix().multiply(g, x)
    }

    /// A rough solution for `forces`. The body moves only in directions that this can give.
    fn approximate(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Buffer<Vec4> {
        self.unknowns().equations.solver.approximate(g, forces)
    }

    /// Lists of terms that sum, at each trial length, to the rise in its energy less the linear part.
    fn remainders(&self, g: &mut Graph, iterate: Iterate, step: NewtonStep) -> Vectors;

    /// Comes once the length of the step is known, and before it is taken.
    fn before_step(&self, _g: &mut Graph, _iterate: Iterate, _step: NewtonStep) {}

    /// Terms that sum as those of `overlap.comp` do.
    fn overlap(&self, g: &mut Graph) -> Buffer<Vec4>;

    /// Comes last, as to remove the overlap with colliders that the solve has left.
    fn conclude(&self, _g: &mut Graph, _couple: Couple) {}
}

/// Springs between the bodies' vertices, whose places in the matrix change from one iteration to the
/// next. Products include them exactly, and each body's hierarchy holds their blocks on the diagonal.
pub(crate) trait Bonds {
    /// Finds the springs at these displacements. Returns what they add to the bodies' overlap. If a flag says that
    /// the end `is_far`, it need not look for new ones.
    fn linearise(
        &self,
        g: &mut Graph,
        displacements: &Vectors,
        is_far: Option<Buffer<u32>>,
    ) -> Buffer<Vec4>;

    /// As [`Couple`], for the body at `index`.
    fn add_forces(&self, g: &mut Graph, index: usize, forces: Buffer<Vec4>) -> Option<Buffer<f32>>;

    fn add_products(&self, g: &mut Graph, vectors: &Vectors, products: &Vectors);

    /// As one of the lists of [`Energy::remainders`].
    fn remainders(&self, g: &mut Graph, directions: &Vectors, search: Buffer<Vec2>)
    -> Buffer<Vec4>;

    /// As [`Energy::overlap`], if some of the springs may end on colliders.
    fn on_colliders(&self) -> Option<Buffer<Vec4>> {
        None
    }

    /// How many of the springs press, if they come and go.
    fn pressed(&self) -> Option<Buffer<u32>> {
        None
    }

    /// As for [`Accuracy`].
    fn least_scale(&self) -> f32 {
        0.0
    }

    /// As [`Energy::before_step`].
    fn before_step(&self, _g: &mut Graph, _directions: &Vectors, _search: Buffer<Vec2>) {}
}

/// Leaves each body's answer in its displacement. Returns Newton's loop and the linear solver's.
pub(crate) fn minimise(
    g: &mut Graph,
    bodies: &mut [Box<dyn Energy + '_>],
    bonds: &[&dyn Bonds],
) -> [Loop; 2] {
    let accuracy =
        bodies.iter().map(|body| body.unknowns().accuracy).fold(Accuracy::NONE, Accuracy::and);
    let displacements: Vectors = bodies.iter().map(|body| body.unknowns().displacement).collect();
    let (last_size, mut linear_iterations) = (zeros(g, "last step", 1), None);
    if bodies.iter().any(|body| body.coasts()) {
        // A free fall is then solved at once, and no error in it bends the body.
        keep_momentum(g, bodies, &[]);
    }
    for bonds in bonds {
        bonds.linearise(g, &displacements, None);
    }

    // The next iteration will have other springs, so an exact solve would be wasted. A tie needs one.
    let pressed = if let [only] = bonds { only.pressed() } else { None };
    let linear_stop =
        accuracy.linear_stop().relaxed_while(pressed).softer_than(softness(g, bodies));

    let couple = |g: &mut Graph, index, forces| {
        let blocks: Vec<_> =
            bonds.iter().filter_map(|it| it.add_forces(g, index, forces)).collect();
        (!blocks.is_empty()).then(|| total(g, &blocks))
    };
    let iterations = g.repeat_until("newton", accuracy.cap, |g| {
        let search = zeros(g, "search", 1);
        let linearise = |(index, body): (usize, &mut Box<dyn Energy + '_>)| {
            body.linearise(g, &|g, forces| couple(g, index, forces))
        };
        let iterates: Vec<_> = bodies.iter_mut().enumerate().map(linearise).collect();
        let forces: Vectors = iterates.iter().map(|iterate| iterate.forces).collect();
        let (directions, linear, state) =
            solve_together(g, bodies, &forces, linear_stop, |g, x, products| {
                bonds.iter().for_each(|it| it.add_products(g, x, products));
            });
        linear_iterations = Some(linear);

        let steps = directions.iter().map(|&direction| NewtonStep { direction, search });
        let parts = || bodies.iter().zip(iterates.iter().copied().zip(steps.clone()));
        let sums = newton::search(g, search, |g| {
            let sums: Vectors = parts()
                .map(|(body, (iterate, step))| {
                    let mut unknowns = body.unknowns();
                    let scales = bonds.iter().map(|it| it.least_scale());
                    unknowns.accuracy.least_scale =
                        scales.fold(unknowns.accuracy.least_scale, f32::max);
                    step.sums(g, unknowns, iterate)
                })
                .collect();
            let mut remainders: Vectors = parts()
                .flat_map(|(body, (iterate, step))| body.remainders(g, iterate, step))
                .collect();
            remainders.extend(bonds.iter().map(|it| it.remainders(g, &directions, search)));
            [sums, remainders].map(|lists| sum_lists(g, &lists))
        });
        let is_far =
            pressed.map(|_| newton::forecast(g, sums, search, last_size, accuracy.tolerance));
        bonds.iter().for_each(|it| it.before_step(g, &directions, search));
        parts().for_each(|(body, (iterate, step))| body.before_step(g, iterate, step));
        parts().for_each(|(_, (iterate, step))| step.take(g, iterate.displacement));

        let mut overlaps: Vec<_> = bodies.iter().map(|body| body.overlap(g)).collect();
        overlaps.extend(bonds.iter().map(|it| it.linearise(g, &displacements, is_far)));
        let overlap = sum_lists(g, &overlaps);
        newton::error(g, sums, search, state, overlap, last_size).below(accuracy.tolerance)
    });

    keep_momentum(g, bodies, bonds);
    bodies
        .iter()
        .enumerate()
        .for_each(|(index, body)| body.conclude(g, &|g, forces| couple(g, index, forces)));
    [iterations, linear_iterations.unwrap_or(iterations)]
}

/// The greatest [`Conditioning::softness`].
fn softness(g: &mut Graph, bodies: &[Box<dyn Energy + '_>]) -> Option<Buffer<f32>> {
    let each: Vectors =
        bodies.iter().filter_map(|it| Some(it.unknowns().conditioning?.softness)).collect();
    if each.len() < 2 {
        return each.first().map(|it| it.cast());
    }
    let all = g.transient("softnesses", each.len());
    each.iter().enumerate().for_each(|(index, &it)| copy_range(g, (it, 0), (all, index), 1));
    Some(max(g, all.cast()))
}

fn keep_momentum(g: &mut Graph, bodies: &[Box<dyn Energy + '_>], bonds: &[&dyn Bonds]) {
    let all = || bodies.iter().map(|body| body.unknowns());
    if all().all(|it| it.is_free) {
        let mut overlaps: Vec<_> = bodies.iter().map(|body| body.overlap(g)).collect();
        overlaps.extend(bonds.iter().filter_map(|it| it.on_colliders()));
        let (loads, displacements): (Vectors, Vectors) =
            all().map(|it| (it.loads, it.displacement)).unzip();
        let overlap = sum_lists(g, &overlaps);
        newton::keep_momentum(g, &loads, overlap, &displacements);
    }
}
