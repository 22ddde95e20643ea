//! What drives a soft body from within: muscles, a rest shape that changes, and pressure in its cavities.

use glam::{Vec3, Vec4};
use passflow_core::mesh::TetMesh;
use passflow_core::{Buffer, Error, Param, Result, Store, require, settings};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::quadrature::Quadrature;
use super::rest::Rest;
use super::{SoftBody, SoftBodySettings, TetSelection};
use crate::deformable::Inflation;

const REST_SHAPE: &str = "rest_shape";

settings! {
    /// Fibres in a part of a [`SoftBody`], which shorten while it keeps its volume.
    pub struct Muscle {
        /// That of the parameter which sets its `contraction`.
        name: String = String::new(),
        /// The part. Where muscles overlap, the later one counts.
        tets as (): TetSelection = TetSelection::Listed(Vec::new()),
        /// Of the fibres, in world space at the start.
        direction: Vec3 = Vec3::X => Finite,
        /// The share of their length that they lose at first. A negative one lengthens them.
        contraction: f32 = 0.0 => -4.0..=0.9,
    }
    => Self::check_together
}

impl Muscle {
    /// One that is relaxed.
    pub fn new(name: &str, tets: TetSelection, direction: Vec3) -> Self {
        Self::default().name(name.into()).tets(tets).direction(direction)
    }

    fn check_together(&self) -> Result<()> {
        let is_free = !["", REST_SHAPE, Inflation::PARAMETER].contains(&&self.name[..]);
        require(is_free, "name", "given, and neither `pressure` nor `rest_shape`", &self.name)?;
        require(
            self.direction.try_normalize().is_some(),
            "direction",
            "other than zero",
            self.direction.to_array(),
        )
    }

    /// As in `actuate.comp`.
    fn record(&self, contraction: f32) -> Vec4 {
        self.direction.normalize().extend(contraction)
    }
}

/// As in `actuate.comp`.
pub(super) struct Actuation {
    made: Quadrature,
    rest_shifts: Buffer<Vec4>,
    muscle_of: Buffer<u32>,
    muscles: Param<Vec4>,
}

impl Actuation {
    /// None unless the `settings` ask for it.
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        settings: &SoftBodySettings,
    ) -> Result<Option<Self>> {
        if settings.muscles.is_empty() && !settings.morphs {
            return Ok(None);
        }
        let (mut muscle_of, mut muscles) = (vec![0; rest.elements()], vec![Vec4::ZERO]);
        for muscle in &settings.muscles {
            let tets =
                muscle.tets.among(&rest.mesh, rest.element.parts()).map_err(blame(muscle))?;
            tets.into_iter().for_each(|it| muscle_of[it] = muscles.len() as u32);
            muscles.push(muscle.record(muscle.contraction));
        }
        Ok(Some(Self {
            made: Quadrature::new(store, rest),
            rest_shifts: store.zeroed("rest shifts", rest.shares.len()),
            muscle_of: store.upload("muscle of", &muscle_of),
            muscles: store.param_array("muscles", &muscles),
        }))
    }

    pub fn apply(&self, g: &mut Graph, quadrature: Quadrature) {
        let pass = (self.made.pass(g, kernel("soft_body/actuate")))
            .read("rest_shifts", self.rest_shifts)
            .read("muscle_of", self.muscle_of)
            .param("muscles", self.muscles);
        match quadrature {
            Quadrature::Linear(tets) => pass.write("actuated", tets),
            Quadrature::Quadratic(points) => pass.write("actuated", points),
        }
        .over(quadrature.points());
    }
}

pub(super) fn blame(muscle: &Muscle) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("the muscle `{}`", muscle.name)).about("muscles")
}

impl SoftBody {
    /// Changes a parameter for the runs that follow, with no compiling: a muscle's contraction by its name, `pressure`,
    /// one of its material model's, or `rest_shape`. That has the x, y and z of each vertex of its [`mesh`](Self::mesh).
    ///
    /// # Errors
    /// If its settings gave it no such parameter, or the `values` do not suit that.
    pub fn set_parameter(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        let Self { settings, actuation, body, .. } = self;
        let mut muscles = (1..).zip(&settings.muscles).filter(|it| it.1.name == name).peekable();
        match (actuation, body.cavities.as_ref().map(|it| it.inflation)) {
            (Some(it), _) if muscles.peek().is_some() => {
                let is_sound = matches!(values, [-4.0..=0.9]);
                require(is_sound, "contraction", "one number from -4 to 0.9", values)?;
                muscles.for_each(|(index, muscle)| {
                    store.set_at(it.muscles, index, muscle.record(values[0]))
                });
                Ok(())
            }
            (Some(it), _) if name == REST_SHAPE => {
                store.write(it.rest_shifts, &self.shifts_to(values)?)
            }
            (_, Some(it)) if name == Inflation::PARAMETER => it.set(store, values),
            _ if body.material.model().has_parameter(name) => {
                body.material.set(store, name, values)
            }
            _ => {
                let help = "it has those of its `muscles` and its `material`, `pressure` if it was made with one, and `rest_shape` if it `morphs`";
                Err(Error::input(format!("it has no parameter `{name}`")).help(help))
            }
        }
    }

    /// Whether something within may work on it in the next run.
    #[doc(hidden)]
    pub fn is_actuated(&self, store: &Store) -> bool {
        self.actuation.is_some()
            || self.body.cavities.as_ref().is_some_and(|it| it.inflation.pushes(store))
    }

    fn shifts_to(&self, coordinates: &[f32]) -> Result<Vec<Vec4>> {
        let (mesh, count) = (self.mesh(), coordinates.len());
        let wanted = 3 * mesh.vertices().len();
        require(
            count == wanted,
            REST_SHAPE,
            &format!("{wanted} numbers, three for each vertex"),
            count,
        )?;
        let points: &[Vec3] = bytemuck::cast_slice(coordinates);
        let is_sound = |tet: &[u32; 4]| {
            TetMesh::signed_volume(tet.map(|at| points[at as usize])).is_some_and(|it| it > 0.0)
        };
        if let Some(tet) = mesh.tets().iter().position(|it| !is_sound(it)) {
            return Err(Error::input(format!(
                "tet {tet} of the `rest_shape` is flat, inside out or not finite"
            )));
        }
        Ok(points.iter().zip(mesh.vertices()).map(|(to, from)| (to - from).extend(0.0)).collect())
    }
}
