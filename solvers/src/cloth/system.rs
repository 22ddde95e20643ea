//! The parts of a cloth's step that all its methods share.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Param, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::elasticity::Elasticity;
use super::rest::Rest;
use super::{Air, ClothSettings};
use crate::Environment;
use crate::contact::{ColliderContact, Skin};
use crate::stepping::{Prediction, State};

/// The default thickness, in edge lengths, and its limit as a share of the cloth's size.
const THICKNESS_PER_EDGE: f32 = 0.2;
const THICKNESS_PER_SIZE: f32 = 0.005;

pub(super) struct System {
    pub state: State,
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
    pub prediction: Prediction,
    /// The air's resistance, as a block for each vertex.
    pub air_springs: Option<Buffer<f32>>,
}

impl System {
    pub fn new(
        store: &mut Store,
        state: State,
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
            state,
            elasticity: Elasticity::new(store, rest, &settings.fabric, settings.method),
            contact: contact(store, rest, settings, environment),
            wind,
        }
    }

    pub fn pose_problem(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Problem {
        let prediction = self.state.predict(g, forces);
        let air_springs = self.wind.as_ref().map(|wind| self.blow(g, wind, prediction.loads));
        Problem { prediction, air_springs }
    }

    /// Moves each vertex alone, under the `forces` that are out of balance if it moves by `start`,
    /// or else not at all. The result has the inverse masses in `w`.
    pub fn integrate(
        &self,
        g: &mut Graph,
        problem: Problem,
        forces: Buffer<Vec4>,
        start: Option<Buffer<Vec4>>,
    ) -> Buffer<Vec4> {
        let mut kernel = kernel("cloth/integrate").define("MAT3_BLOCKS", "1");
        for (option, is_on) in [("START", start.is_some()), ("AIR", problem.air_springs.is_some())]
        {
            if is_on {
                kernel = kernel.define(option, "1");
            }
        }
        let displacement = g.transient("displacement", forces.len());
        let pass = start.into_iter().fold(g.pass(&kernel), |pass, start| pass.read("start", start));
        (problem.air_springs.into_iter().fold(pass, |pass, springs| pass.read("springs", springs)))
            .read("clock", self.state.clock.state)
            .read("loads", problem.prediction.loads)
            .read("forces", forces)
            .write("displacement", displacement)
            .over(forces.len());
        self.state.move_pins(g, displacement);
        displacement
    }

    /// Adds the wind to `loads`, and returns the air's springs.
    fn blow(&self, g: &mut Graph, wind: &Wind, loads: Buffer<Vec4>) -> Buffer<f32> {
        let springs = g.transient("air springs", 9 * loads.len());
        g.pass(&kernel("cloth/air").define("MAT3_BLOCKS", "1"))
            .param("wind", wind.velocity)
            .read("clock", self.state.clock.state)
            .read("triangles", self.elasticity.triangles)
            .read("starts", self.elasticity.corners.starts)
            .read("corners", self.elasticity.corners.corners)
            .read("positions", self.state.positions)
            .read("velocities", self.state.velocities)
            .update("loads", loads)
            .write("springs", springs)
            .constant("density", wind.air.density)
            .constant("drag", wind.air.drag)
            .constant("lift", wind.air.lift)
            .constant("gusts", wind.air.gusts)
            .constant("eddy_size", wind.eddy_size)
            .over(loads.len());
        springs
    }
}

fn contact(
    store: &mut Store,
    rest: &Rest,
    settings: &ClothSettings,
    environment: &Environment,
) -> ColliderContact {
    let can_touch = |&vertex: &u32| {
        !environment.colliders.records.is_empty() && !rest.corners[vertex as usize].is_empty()
    };
    let vertices: Vec<u32> = (0..rest.masses.len() as u32).filter(can_touch).collect();
    let stiffness = settings.fabric.stiffnesses().max_element();
    let of_vertex = |&vertex: &u32| {
        let around = rest.around(vertex as usize);
        stiffness
            * around
                .map(|(it, corner)| it.area * it.gradients()[corner].length_squared())
                .sum::<f32>()
    };
    let usual = (THICKNESS_PER_EDGE * rest.spacing).min(THICKNESS_PER_SIZE * rest.size);
    let skin = Skin {
        vertices: &vertices,
        elasticity: &vertices.iter().map(of_vertex).collect::<Vec<_>>(),
        spacing: rest.spacing,
        radius: settings.thickness.unwrap_or(usual) / 2.0,
        friction: settings.friction,
        size: rest.size / 2.0,
    };
    ColliderContact::new(store, environment, &skin)
}
