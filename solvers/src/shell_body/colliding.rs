//! A shell body among others.

use glam::{Vec3, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::ShellBody;
use crate::collider_contact::ColliderContact;
use crate::deformable::{Deformable, Extension, Hull, Member, Moduli, Phase, Stepping};
use crate::loads::Reactions;
use crate::stepping::State;
use passflow_shaders::kernel;

impl<'a> From<&'a ShellBody> for Deformable<'a> {
    fn from(body: &'a ShellBody) -> Self {
        Self(body)
    }
}

impl Member for ShellBody {
    fn state(&self) -> &State {
        &self.state
    }

    fn reactions(&self, g: &mut Graph) -> Option<Reactions> {
        self.pressure.is_none().then(|| {
            let (reactions, kernel) = (
                Reactions::new(g, self.state.free_masses),
                kernel("shell_body/relax").define("REACTIONS", "1"),
            );
            // The links pull where a step would take the particles, and not where it leaves them.
            let weights = self.state.weigh(g, None);
            let displacement = self.state.integrate(g, weights, None);
            let placed = self.place(g, displacement);
            reactions
                .bind(self.link_pass(g, kernel, placed).named("reactions"))
                .over(self.rest.len());
            reactions
        })
    }

    fn hull(&self) -> Hull {
        Hull::of_vertices(
            self.layers.points(),
            self.layers.surface().triangles().to_vec(),
            self.settings.exterior(),
        )
    }

    fn edges(&self) -> (&[Vec3], Vec<[u32; 2]>) {
        let (points, surface) = (self.layers.points(), self.layers.surface());
        let (count, size, sides) =
            (points.len() as u32, surface.vertices().len() as u32, surface.sides());
        let in_layer = |first: u32| sides.ends.iter().map(move |ends| ends.map(|end| first + end));
        let inward = (size..count).map(|particle| [particle - size, particle]);
        let within = Vec::from_iter((0..count).step_by(size as usize).flat_map(in_layer));
        let across = (within.iter().filter(|it| it[0] >= size))
            .flat_map(|&[a, b]| [[a - size, b], [b - size, a]]);
        (points, within.iter().copied().chain(inward).chain(across).collect())
    }

    fn collider_contact(&self) -> Option<&ColliderContact> {
        Some(&self.contact)
    }

    fn moduli(&self) -> Vec<Moduli> {
        // Its impulses are in the masses that it was made with.
        vec![Moduli::of(self.share, &[0], self.state.scale.stiffness * self.state.scale.density)]
    }

    fn is_implicit(&self) -> bool {
        false
    }

    fn may_divide(&self) -> bool {
        self.settings.substeps.is_none()
    }

    fn history(&self) -> Vec<Buffer<u32>> {
        Vec::new()
    }

    fn step_with(&self, g: &mut Graph, extend: Extension) -> Vec<[Loop; 2]> {
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            extend(g, Phase::Forces(forces));
            let displacement = self.solve(g, forces);
            extend(g, Phase::Displacement(displacement));
            self.finish(g, displacement);
            Vec::new()
        })
    }

    fn open_step(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Stepping<'_> {
        Stepping::Solved(self.solve(g, forces))
    }

    fn end_frame(&self, g: &mut Graph) {
        self.damping.apply(g, &self.state);
    }
}
