//! What a body's stiffness does to the tests that end its solves.

use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Param, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

/// If sound crossed a body more often in a step, the rounding of its strains would outweigh its inertia.
const MOST_CROSSINGS: f32 = 75.0;
/// These serve a piece of steel of 20 cm. A smaller one would pay for more and still reach its iterations.
const MOST_SUBSTEPS: usize = 6;

/// Those that a body needs, if sound crosses it so many times in a frame.
pub(crate) fn substeps_for_rounding(crossings: f32) -> usize {
    ((crossings / MOST_CROSSINGS).ceil() as usize).clamp(1, MOST_SUBSTEPS)
}

#[derive(Clone, Copy)]
pub(crate) struct Frequencies {
    now: Param<Vec2>,
    made: Vec2,
}

/// As `conditioning.comp` describes them, for one step.
#[derive(Clone, Copy)]
pub(crate) struct Conditioning {
    pub softness: Buffer<Vec4>,
    pub energy_weight: Buffer<f32>,
}

impl Frequencies {
    /// How often sound crosses the `body`, and how fast a `vertex` rings between its neighbours, in 1/s.
    pub fn new(store: &mut Store, body: f32, vertex: f32) -> Self {
        let made = Vec2::new(body, vertex);
        Self { now: store.param("frequencies", made), made }
    }

    /// For sound that is `speedup` times as fast as it was made to be.
    pub fn rescale(self, store: &mut Store, speedup: f32) {
        store.set(self.now, self.made * speedup);
    }

    /// For a `step` of that length, with an energy weight within these `bounds`. A preconditioner may have a
    /// `slowness` of its own, in each component.
    pub fn condition(
        self,
        g: &mut Graph,
        step: Buffer<f32>,
        bounds: [f32; 2],
        slowness: Option<Buffer<Vec4>>,
    ) -> Conditioning {
        let (softness, energy_weight) =
            (g.transient("softness", 1), g.transient("energy weight", 1));
        let kernel = kernel("implicit/conditioning");
        let pass = match slowness {
            Some(it) => g.pass(&kernel.define("SLOW", "1")).read("slowness", it),
            None => g.pass(&kernel),
        };
        pass.param("frequencies", self.now)
            .read("step", step)
            .write("softness", softness)
            .write("energy_weight", energy_weight)
            .constant("least_weight", bounds[0])
            .constant("most_weight", bounds[1])
            .over(1);
        Conditioning { softness, energy_weight }
    }
}
