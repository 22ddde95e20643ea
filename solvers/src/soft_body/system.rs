//! The parts of a step that the methods share.

use glam::Vec4;
use passflow_core::mesh::Solid;
use passflow_core::{Buffer, Kernel, Result, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::cavities::Cavities;
use super::cut::Seam;
use super::quadrature::Quadrature;
use super::rest::Rest;
use super::{SoftBodyMethod, SoftBodySettings, TetElement, position_based};
use crate::collider_contact::{ColliderContact, Contacts, Multipliers, Penalty, Reactions, Skin};
use crate::environment::{Clock, Environment};
use crate::implicit::{Corners, Equations, Frequencies, Iterate, substeps_for_rounding};
use crate::linear::{BlockShape, Parting};
use crate::material::DeviceMaterial;
use crate::ops::zeros;
use crate::stepping::{Pins, Prediction, Start, State};

/// Sound crosses a stiff body's radius this many times in a frame.
const STIFF: f32 = 10.0;

/// One implicit substep's minimisation.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    /// As `predict.comp` describes them.
    pub loads: Buffer<Vec4>,
    pub contacts: Contacts,
    pub multipliers: Multipliers<'a>,
    /// A guess at first, and the answer at last.
    pub displacement: Buffer<Vec4>,
    /// How far the pins, if there are any, have taken the guess from where it would coast to.
    pub pin_shift: Option<Buffer<Vec4>>,
}

/// What every method has.
pub(super) struct Body {
    pub state: State,
    pub quadrature: Quadrature,
    pub material: DeviceMaterial,
    pub cavities: Option<Cavities>,
    pub contact: ColliderContact,
    pub reactions: Reactions,
    /// Whether it is free to turn, and so stiff that it needs a [`Turn`](super::turn::Turn) to.
    pub may_turn: bool,
    pub frequencies: Frequencies,
    /// The mean length of an edge, in m.
    pub spacing: f32,
    /// The vertices of its surface, in order.
    skin: Vec<u32>,
}

impl Body {
    /// The substeps in a frame, if it rings `frequency` times as fast as it was made to.
    pub fn substeps(
        rest: &Rest,
        settings: &SoftBodySettings,
        environment: &Environment,
        frequency: f32,
    ) -> usize {
        if let Some(count) = settings.substeps {
            return count;
        }
        if settings.is_position_based() {
            return environment
                .substeps_at(position_based::substep_rate(rest, settings, frequency));
        }
        if !settings.is_second_order() {
            return 1;
        }
        let (speed, frame_time) = (frequency * rest.sound_speed(), environment.frame_time);
        let swing = rest.proportions.map_or(1, |it| it.substeps(rest.reach(), speed, frame_time));
        swing.max(substeps_for_rounding(speed / rest.size * frame_time))
    }

    pub fn new(
        store: &mut Store,
        (rest, covered): (&Rest, Option<&Solid>),
        (clock, pins): (Clock, Pins),
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        let SoftBodySettings { velocity, damping, .. } = *settings;
        let (positions, masses, has_tiny_steps) =
            (rest.mesh.vertices(), &rest.masses(), settings.is_position_based());
        let material = environment.material(settings.friction);
        let start = Start { positions, masses, velocity, damping, has_tiny_steps, material };
        let state =
            State::new(store, clock, pins, &start).with_bdf(store, settings.is_second_order());
        let mut skin = rest.mesh.boundary().into_flattened();
        let sound_speed = rest.sound_speed();
        let crossings = sound_speed * environment.frame_time / rest.radius;
        let contact = surface_contact(store, rest, &mut skin, &state, settings, environment);
        Ok(Self {
            quadrature: Quadrature::new(store, rest),
            material: settings.material_model()?.upload(store),
            cavities: settings
                .pressure
                .map(|it| Cavities::new(store, rest, covered, &state, it))
                .transpose()?,
            reactions: contact.reactions(store),
            contact,
            may_turn: state.pins.is_empty() && crossings > STIFF,
            frequencies: Frequencies::new(store, sound_speed / rest.size, rest.vertex_frequency()),
            state,
            spacing: rest.spacing,
            skin,
        })
    }

    /// For a `kernel` that includes `law.glsl`.
    pub fn with_law(&self, kernel: Kernel) -> Kernel {
        self.material.fit(self.quadrature.shape(kernel))
    }

    /// Binds the blocks of that.
    pub fn bind_law<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.material.bind(self.quadrature.bind(pass))
    }

    /// Starts a pass of such a kernel.
    pub fn pass<'g>(&self, g: &'g mut Graph, kernel: Kernel) -> PassBuilder<'g> {
        self.bind_law(g.pass(&self.with_law(kernel)))
    }

    /// Follows a `rest` that has been parted at the `seam`.
    pub fn part(
        &mut self,
        store: &mut Store,
        rest: &Rest,
        seam: &Seam,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<()> {
        let twins = self.state.positions.len() as u32..rest.shares.len() as u32;
        self.state.add_twins(store, &seam.vertices, &rest.masses())?;
        self.quadrature = self.quadrature.parted(store, rest, &seam.leaving)?;
        self.skin.extend(seam.vertices.iter().copied().chain(twins));
        self.contact =
            surface_contact(store, rest, &mut self.skin, &self.state, settings, environment);
        self.reactions = self.contact.reactions(store);
        Ok(())
    }

    /// Opens an implicit step under the external `forces`. A body that `is_alone` may fall freely.
    pub fn pose_problem(
        &self,
        g: &mut Graph,
        forces: Buffer<Vec4>,
        is_alone: bool,
        penalty: Penalty,
    ) -> Problem<'_> {
        let Self { state, contact, .. } = self;
        let prediction @ Prediction { loads, coasting: displacement, falling } =
            state.predict(g, forces);
        let contacts = contact.find(g, state.start(), falling);
        let (overlap, reach) =
            (contact.overlap(g, contacts, falling), contact.reach(g, contacts, displacement));
        g.pass(&kernel("soft_body/guess"))
            .read("overlap", overlap)
            .read("reach", reach)
            .read("falling", falling)
            .update("displacement", displacement)
            .constant("may_be_held", !(is_alone && state.pins.is_empty()))
            .over(loads.len());
        let multipliers =
            contact.start_multipliers(g, contacts, self.reactions, prediction, penalty);
        Problem {
            loads,
            contacts,
            multipliers,
            displacement,
            pin_shift: state.move_pins(g, displacement),
        }
    }
}

/// What the implicit methods have besides.
pub(super) struct System {
    pub equations: Equations,
    pub corners: Corners,
    pub elements: usize,
    element: TetElement,
}

impl System {
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        body: &Body,
        settings: &SoftBodySettings,
    ) -> Result<Self> {
        let SoftBodySettings { method, linear_method, .. } = *settings;
        // Without contact springs, projective dynamics has the same matrix along every axis.
        let is_scalar = method == SoftBodyMethod::Projective && !body.contact.can_touch();
        let shape = if is_scalar { BlockShape::Scalar } else { BlockShape::Mat3 };
        let multigrid = settings
            .multigrid
            .clone()
            .stiffnesses(rest.shares.iter().map(|it| it.stiffness).collect());
        let (points, neighbours) =
            (rest.mesh.vertices(), rest.neighbours(0..rest.shares.len() as u32).collect());
        Ok(Self {
            equations: Equations::new(
                store,
                points,
                &neighbours,
                rest.element.nodes(),
                shape,
                linear_method,
                &multigrid,
            )?,
            corners: Corners::new(store, &rest.corners),
            elements: rest.elements(),
            element: rest.element,
        })
    }

    pub fn part(&mut self, store: &mut Store, rest: &Rest, parting: &Parting) -> Result<()> {
        self.corners = Corners::new(store, &rest.corners);
        self.equations.part(store, parting)
    }

    /// A transient with a place for each node of each element.
    pub fn corner_forces(&self, g: &mut Graph) -> Buffer<Vec4> {
        g.transient("corner forces", self.element.nodes() * self.elements)
    }

    /// The forces that are out of balance at `displacement`, before contact. `elastic` includes
    /// `corner_forces.glsl`, and `bind` binds the blocks that it adds.
    pub fn balance(
        &self,
        g: &mut Graph,
        body: &Body,
        loads: Buffer<Vec4>,
        displacement: Buffer<Vec4>,
        elastic: Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Iterate {
        let corner_forces = self.corner_forces(g);
        bind(body.pass(g, elastic))
            .read("positions", body.state.positions)
            .read("displacement", displacement)
            .write("corner_forces", corner_forces)
            .over(self.elements);
        let forces = self.corners.gather(g, corner_forces, loads, displacement);
        Iterate { loads, displacement, forces, springs: zeros(g, "springs", 9 * loads.len()) }
    }
}

/// The contact of some `vertices`, which it sorts, and rids of repeats and of pinned ones.
fn surface_contact(
    store: &mut Store,
    rest: &Rest,
    vertices: &mut Vec<u32>,
    state: &State,
    settings: &SoftBodySettings,
    environment: &Environment,
) -> ColliderContact {
    vertices.retain(|&vertex| !rest.corners[vertex as usize].is_empty());
    vertices.sort();
    vertices.dedup();
    let skin = Skin {
        vertices,
        elasticity: &vertices
            .iter()
            .map(|&it| rest.shares[it as usize].elasticity)
            .collect::<Vec<_>>(),
        spacing: rest.spacing,
        material_of: &[],
        is_reported: true,
        radius: 0.0,
        open_gap: settings.exterior().thickness(rest.spacing, rest.size) / 2.0,
        size: rest.radius,
    };
    ColliderContact::new(store, environment, state.materials(), &skin)
}
