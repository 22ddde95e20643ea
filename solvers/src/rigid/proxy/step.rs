//! The rigid bodies' part in an implicit step: their inertia, and the supports that prop them up.

use glam::{Mat4, UVec4, Vec4};
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Placed, Proxy};
use crate::implicit::{Accuracy, Couple, Energy, Iterate, NewtonStep, Unknowns};
use crate::ops::{partial_sums, zeros};
use crate::rigid::joints::Node;
use crate::stepping::Inertia;

/// The `Resistance` of `corners.glsl`, which only kernels look into.
type Resistance = [Vec4; 9];

/// The same for `joints.glsl`.
type JointSpring = [Vec4; 5];

pub(super) struct Step<'a> {
    placed: Placed<'a>,
    loads: Buffer<Vec4>,
    displacement: Buffer<Vec4>,
    /// Of each body's inertia and props.
    resistances: Buffer<Resistance>,
    /// The stiffness of other bodies at each corner.
    coupled: Buffer<f32>,
    /// As `overlap.comp` gives it.
    overlap: Buffer<Vec4>,
    /// As in `node.glsl` and `joints.glsl`, if there are joints.
    links: Option<(Buffer<Node>, Buffer<JointSpring>)>,
}

impl<'a> Step<'a> {
    pub fn new(g: &mut Graph, placed: Placed<'a>, forces: Buffer<Vec4>) -> Self {
        let Placed { proxy, arms, .. } = placed;
        g.pass(&kernel("rigid/proxy/release"))
            .read("arms", arms)
            .read("carried", proxy.carried)
            .update("forces", forces.cast::<Mat4>())
            .over(arms.len());
        let Proxy { state, corrector, equations, .. } = proxy;
        let Inertia { loads, displacement } = corrector.pose(g, state, &state.clock, forces);
        let none = zeros(g, "springs", 9 * forces.len());
        equations.complete_matrix(g, loads, none, None);
        Self {
            placed,
            loads,
            displacement,
            resistances: g.transient("resistances", arms.len()),
            coupled: none,
            overlap: zeros(g, "overlap", 1),
            links: placed.bodies.joints.as_ref().map(|it| {
                (zeros(g, "nodes", it.link_count()), zeros(g, "joint springs", it.link_count()))
            }),
        }
    }

    /// Binds the blocks of `props.glsl`.
    fn bind_props<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        let Placed { proxy, bodies, arms, .. } = self.placed;
        (bodies.history.bind(pass).read("manifolds", bodies.history.manifolds))
            .read("clock", proxy.state.clock.state)
            .param("burden", proxy.burden)
            .read("own_clock", bodies.clock.state)
            .read("heights", bodies.heights)
            .read("positions", bodies.positions)
            .read("arms", arms)
            .read("displacement", self.displacement.cast::<Mat4>())
    }

    /// Starts a pass of a `kernel` that includes `joints.glsl` if there are joints.
    fn pass<'g>(&self, g: &'g mut Graph, kernel: Kernel) -> PassBuilder<'g> {
        let bodies = self.placed.bodies;
        self.bind_joints(g.pass(&bodies.fit(kernel)))
    }

    fn bind_joints<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        let bodies = self.placed.bodies;
        let Some((joints, (_, springs))) = bodies.joints.as_ref().zip(self.links) else {
            return pass;
        };
        joints.bind(pass).read("links_of", bodies.links).read("joint_springs", springs)
    }

    /// Those of the bodies' inertia, props and joints. It sets the resistances too.
    fn own_forces(&self, g: &mut Graph) -> Buffer<Vec4> {
        let Placed { proxy, bodies, arms, .. } = self.placed;
        if let Some((joints, (_, springs))) = bodies.joints.as_ref().zip(self.links) {
            (bodies
                .bind_placements(joints.bind_states(g.pass(&kernel("rigid/proxy/strain_joints")))))
            .read("clock", proxy.state.clock.state)
            .param("burden", proxy.burden)
            .param("drives", joints.drives)
            .read("arms", arms)
            .read("links_of", bodies.links)
            .read("displacement", self.displacement.cast::<Mat4>())
            .read("gains", proxy.corrector.gains.cast::<Mat4>())
            .read("shifts", proxy.corrector.shifts.cast::<Mat4>())
            .read("carried", proxy.carried)
            .update("joint_springs", springs)
            .over(springs.len());
        }
        let forces = g.transient::<Vec4>("forces", self.loads.len());
        (self.bind_props(self.pass(g, kernel("rigid/proxy/linearise"))))
            .read("loads", self.loads.cast::<Mat4>())
            .write("forces", forces.cast::<Mat4>())
            .write("resistances", self.resistances)
            .update("overlap", self.overlap.cast::<UVec4>())
            .over(self.resistances.len());
        forces
    }

    fn factorise_joints(&self, g: &mut Graph) {
        let Placed { bodies, arms, .. } = self.placed;
        let Some((joints, (nodes, springs))) = bodies.joints.as_ref().zip(self.links) else {
            return;
        };
        (bodies.bind_placements(
            joints.bind_states(g.pass(&kernel("rigid/proxy/factorise").define("MAT3_BLOCKS", "1"))),
        ))
        .read("arms", arms)
        .read("links_of", bodies.links)
        .read("joint_springs", springs)
        .read("resistances", self.resistances)
        .read("coupled", self.coupled)
        .update("nodes", nodes)
        .over(joints.articulation_count());
    }

    fn apply(
        &self,
        g: &mut Graph,
        pass: impl FnOnce(&mut Graph) -> PassBuilder,
        x: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let result = g.transient::<Vec4>("result", x.len());
        (pass(g).read("arms", self.placed.arms))
            .read("resistances", self.resistances)
            .read("x", x.cast::<Mat4>())
            .write("result", result.cast::<Mat4>())
            .over(self.resistances.len());
        result
    }
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { placed: Placed { proxy, .. }, loads, displacement, .. } = *self;
        let (equations, positions) = (&proxy.equations, proxy.state.positions);
        Unknowns {
            equations,
            positions,
            loads,
            displacement,
            accuracy: Accuracy::ROUGH,
            conditioning: None,
            is_free: self.links.is_none(),
        }
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let Self { loads, displacement, coupled: springs, .. } = *self;
        let forces = self.own_forces(g);
        self.coupled = couple(g, forces).unwrap_or(springs);
        self.factorise_joints(g);
        Iterate { loads, displacement, forces, springs }
    }

    fn multiply(&self, g: &mut Graph, x: Buffer<Vec4>) -> Buffer<Vec4> {
        self.apply(g, |g| self.pass(g, kernel("rigid/proxy/multiply")), x)
    }

    /// Gives only rigid motions that keep to the joints, which is all that holds the corners and the links together.
    fn approximate(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Buffer<Vec4> {
        let bodies = self.placed.bodies;
        let solve = bodies.fit(kernel("rigid/proxy/solve").define("MAT3_BLOCKS", "1"));
        let joints = bodies.joints.as_ref().zip(self.links);
        self.apply(
            g,
            |g| {
                let pass = g.pass(&solve).read("coupled", self.coupled);
                joints.iter().fold(pass, |pass, (it, (nodes, _))| {
                    it.bind(pass).read("links_of", bodies.links).update("nodes", *nodes)
                })
            },
            forces,
        )
    }

    fn remainders(&self, g: &mut Graph, _: Iterate, step: NewtonStep) -> Vec<Buffer<Vec4>> {
        vec![partial_sums(
            g,
            self.placed.bodies.fit(kernel("rigid/proxy/trial")),
            self.resistances.len(),
            |pass| {
                (self
                    .bind_props(self.bind_joints(pass))
                    .read("direction", step.direction.cast::<Mat4>()))
                .read("search", step.search)
            },
        )]
    }

    fn overlap(&self, _: &mut Graph) -> Buffer<Vec4> {
        self.overlap
    }

    fn conclude(&self, g: &mut Graph, couple: Couple) {
        let proxy = self.placed.proxy;
        let unbalanced = self.links.map(|_| {
            let forces = self.own_forces(g);
            couple(g, forces);
            forces.cast::<Mat4>()
        });
        let pass = proxy.corrector.bind(self.bind_props(self.pass(g, kernel("rigid/proxy/carry"))));
        (unbalanced.into_iter().fold(pass, |pass, it| pass.read("unbalanced", it)))
            .update("excesses", self.placed.excesses)
            .over(self.resistances.len());
    }
}
