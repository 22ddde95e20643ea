//! The parts of a cloth's step that all its methods share.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Param, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::elasticity::Elasticity;
use super::rest::Rest;
use super::{Air, ClothSettings};
use crate::Environment;
use crate::collider_contact::{ColliderContact, Skin};
use crate::deformable::Inflation;
use crate::ops::expect_len;
use crate::stepping::State;

pub(super) struct System {
    pub state: State,
    pub inflation: Option<Inflation>,
    pub elasticity: Elasticity,
    pub contact: ColliderContact,
    pub wind: Option<Wind>,
}

pub(super) struct Wind {
    pub velocity: Param<Vec3>,
    air: Air,
    /// In m.
    eddy_size: f32,
}

/// What acts on each vertex alone in a substep.
#[derive(Clone, Copy)]
pub(super) struct Problem {
    /// The external forces, on a vertex that stays still.
    pub forces: Buffer<Vec4>,
    /// The air's resistance, as a block for each vertex.
    pub air_springs: Option<Buffer<f32>>,
}

impl System {
    pub fn new(
        store: &mut Store,
        (state, inflation): (State, Option<Inflation>),
        rest: &Rest,
        settings: &ClothSettings,
        environment: &Environment,
    ) -> Self {
        let wind = settings.air.clone().map(|air| Wind {
            velocity: store.param("wind", air.wind),
            air,
            eddy_size: rest.size / 2.0,
        });
        Self {
            elasticity: Elasticity::new(store, rest, &settings.fabric, settings.method),
            contact: contact(store, &state, rest, settings, environment),
            state,
            wind,
            inflation,
        }
    }

    /// Adds the air, if there is any, to the external `forces`.
    pub fn pose_problem(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Problem {
        let len = self.state.masses.len();
        expect_len(g, "solve", "forces", forces.len(), len);
        let Some(wind) = &self.wind else { return Problem { forces, air_springs: None } };
        let (blown, springs) = (g.transient("blown", len), g.transient("air springs", 9 * len));
        (self.state.pass_with_slopes(g, kernel("cloth/air").define("MAT3_BLOCKS", "1")))
            .param("wind", wind.velocity)
            .read("clock", self.state.clock.state)
            .read("triangles", self.elasticity.triangles)
            .read("starts", self.elasticity.corners.starts)
            .read("corners", self.elasticity.corners.corners)
            .read("positions", self.state.positions)
            .read("velocities", self.state.velocities)
            .read("forces", forces)
            .write("blown", blown)
            .write("springs", springs)
            .constant("density", wind.air.density)
            .constant("drag", wind.air.drag)
            .constant("lift", wind.air.lift)
            .constant("gusts", wind.air.gusts)
            .constant("eddy_size", wind.eddy_size)
            .over(len);
        Problem { forces: blown, air_springs: Some(springs) }
    }
}

fn contact(
    store: &mut Store,
    state: &State,
    rest: &Rest,
    settings: &ClothSettings,
    environment: &Environment,
) -> ColliderContact {
    let free = (0..rest.masses.len() as u32).filter(|&it| !rest.corners[it as usize].is_empty());
    let vertices = Vec::from_iter(free);
    let stiffness = settings.fabric.stiffnesses().max_element();
    let of_vertex = |&vertex: &u32| {
        let around = rest.around(vertex as usize);
        stiffness
            * around
                .map(|(it, corner)| it.area * it.gradients()[corner].length_squared())
                .sum::<f32>()
    };
    let skin = Skin {
        vertices: &vertices,
        elasticity: &vertices.iter().map(of_vertex).collect::<Vec<_>>(),
        spacing: rest.spacing,
        radius: settings.exterior().thickness(rest.spacing, rest.size) / 2.0,
        open_gap: 0.0,
        material_of: &[],
        is_reported: true,
        size: rest.size / 2.0,
    };
    ColliderContact::new(store, environment, state.materials(), &skin)
}
