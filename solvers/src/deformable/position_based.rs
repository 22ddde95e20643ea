//! A substep of XPBD, for any kinds of constraint.

use glam::Vec4;
use passflow_core::{Buffer, Result, require};
use passflow_graph::Graph;

use crate::collider_contact::ColliderContact;
use crate::constraints::{Constraints, MovingParticles, Projection};
use crate::loads::Reactions;
use crate::ops::{axpy, zeros};
use crate::stepping::State;

pub(crate) struct PositionBased {
    pub constraints: Vec<Constraints>,
    pub iterations: usize,
}

impl PositionBased {
    /// The fewest substeps in a second, by default.
    pub const LEAST_RATE: f32 = 1200.0;

    pub fn usual_iterations(projection: Projection) -> usize {
        if projection == Projection::Jacobi { 4 } else { 1 }
    }

    /// The substeps in a second that give rows their true stiffness, if each alone would ring at `frequency` rad/s.
    pub fn rate(frequency: f32, projection: Projection) -> f32 {
        let steps_per_radian = if projection == Projection::Jacobi { 4.0 } else { 1.6 };
        (steps_per_radian * frequency).max(Self::LEAST_RATE)
    }

    /// Takes a user's `constraints`, if they are among the vertices of `state`.
    pub fn add(&mut self, constraints: Constraints, state: &State) -> Result<()> {
        let (wanted, found) = (state.positions.len(), constraints.particle_count);
        require(found == wanted, "constraints", &format!("among {wanted} particles"), found)?;
        self.constraints.push(constraints);
        Ok(())
    }

    /// Projects `displacement`. Each iteration starts with the passes of `first`.
    pub fn project(
        &self,
        g: &mut Graph,
        state: &State,
        contact: &ColliderContact,
        displacement: Buffer<Vec4>,
        first: impl FnOnce(&mut Graph),
    ) {
        let particles = MovingParticles::new(state.positions, displacement, state.clock.step());
        let project = if self.iterations == 1 {
            Constraints::project_once
        } else {
            self.constraints.iter().for_each(|constraints| constraints.restart(g, particles));
            Constraints::project
        };
        contact.iterate(g, state, displacement, self.iterations, |g| {
            first(g);
            self.constraints.iter().for_each(|constraints| project(constraints, g, particles));
        });
    }

    pub fn reactions(&self, g: &mut Graph, state: &State) -> Reactions {
        let reactions = Reactions::new(g, state.free_masses);
        self.constraints
            .iter()
            .for_each(|it| it.react(g, state.positions, state.clock.step(), reactions));
        reactions
    }

    /// What one step leaves for the next.
    pub fn history(&self) -> Vec<Buffer<u32>> {
        self.constraints.iter().flat_map(Constraints::history).collect()
    }

    /// One element: what the constraints hold, in J.
    pub fn energy(&self, g: &mut Graph, state: &State) -> Buffer<f32> {
        let total = zeros(g, "energy", 1);
        for constraints in &self.constraints {
            let energy = constraints.energy(g, state.clock.step());
            axpy(g, 1.0, energy, total);
        }
        total
    }
}
