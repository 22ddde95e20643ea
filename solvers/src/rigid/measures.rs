//! Totals over a group of rigid bodies, summed on the device.

use std::ops::Range;

use glam::Vec4;
use passflow_core::Result;
use passflow_graph::{Frame, Graph, Readback};
use passflow_shaders::kernel;

use super::RigidBodies;
use crate::ops::{max_term, sum_terms};

/// Totals over a group at one moment. Its contacts are those that the last substep started with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigidMeasures {
    /// Of travel and spin, in J.
    pub kinetic_energy: f32,
    /// In J: in gravity, from the origin's height, and in the springs of joints.
    pub potential_energy: f32,
    /// The manifolds of each body, summed. One within the group counts twice.
    pub contacts: usize,
    /// The deepest overlap, in m.
    pub overlap: f32,
    /// The bodies that overlap something by over 1% of the thinner one.
    pub overlapping: usize,
    /// The greatest of the [stack heights](RigidBodies::stack_heights).
    pub stack_height: usize,
}

impl RigidMeasures {
    /// The sum of the two energies, in J. It is finite only if the whole state is.
    pub fn energy(&self) -> f32 {
        self.kinetic_energy + self.potential_energy
    }
}

/// The readbacks of [`RigidBodies::measure`].
#[derive(Clone, Copy, Debug)]
pub struct RigidReadback {
    sums: Readback<Vec4>,
    overlap: Readback<f32>,
    height: Readback<f32>,
}

impl RigidReadback {
    /// The measures that `frame` sent back.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<RigidMeasures> {
        let sums = frame.get(self.sums)?[0];
        Ok(RigidMeasures {
            kinetic_energy: sums.x,
            potential_energy: sums.y,
            contacts: sums.z as usize,
            overlap: frame.get(self.overlap)?[0],
            overlapping: sums.w as usize,
            stack_height: frame.get(self.height)?[0] as usize,
        })
    }
}

impl RigidBodies {
    /// Appends passes that measure a group, and send the totals to the host. If there is no such
    /// group, compiling fails.
    pub fn measure(&self, g: &mut Graph, group: usize) -> RigidReadback {
        let group = self.members(group).map(|_| group).unwrap_or_else(|error| {
            g.reject(error);
            0
        });
        self.measure_groups(g, group..group + 1)
    }

    /// The same for several together.
    #[doc(hidden)]
    pub fn measure_groups(&self, g: &mut Graph, groups: Range<usize>) -> RigidReadback {
        let (first, history) = (self.groups[groups.start].first, &self.history);
        let count = self.bodies_among(groups).len();
        g.scope("measure", |g| {
            let sums = sum_terms(g, self.fit(kernel("rigid/measure")), count, |pass| {
                let pass = self
                    .joints
                    .iter()
                    .fold(pass, |pass, it| it.bind_states(pass).read("links_of", self.links));
                (history.bind(pass).read("first", first).read("manifolds", history.manifolds))
                    .param("timing", self.clock.timing)
                    .read("geometries", self.geometries.geometries)
                    .read("geometry_of", self.geometries.geometry_of)
                    .read("positions", self.positions)
                    .read("rotations", self.rotations)
                    .read("velocities", self.velocities)
                    .read("spins", self.spins)
            });
            let most = kernel("rigid/measure_most");
            let overlap = max_term(g, most.clone(), count, |pass| {
                history.bind(pass).read("first", first).read("manifolds", history.manifolds)
            });
            let height = max_term(g, most.define("HEIGHT", "1"), count, |pass| {
                pass.read("first", first).read("heights", self.heights)
            });
            RigidReadback {
                sums: g.readback(sums),
                overlap: g.readback(overlap),
                height: g.readback(height),
            }
        })
    }
}
