//! The choices for a soft body.

use glam::Vec3;
use passflow_core::mesh::{Appendages, Hierarchy, TetMesh};
use passflow_core::{Error, Footprint, Result, Store, choice};

use super::element::MOST_TETS;
use super::material::{Material, Matter, blame};
use super::{Muscle, TetElement, actuation};
use crate::Collider;
use crate::constraints::Projection;
use crate::deformable::Exterior;
use crate::linear::{LinearMethod, MultigridSettings};
use crate::material::MaterialModel;
use crate::settings::{MAX_SUBSTEPS, body_settings, check_projections};
use crate::stepping::Integrator;

choice! {
    /// How a soft body takes a step. The first two methods are implicit, with lumped mass.
    pub enum SoftBodyMethod {
        /// Newton's method with a line search, on a stable Neo-Hookean material.
        Newton = "newton",
        /// Projective dynamics on a corotated linear material. Its iterations are cheaper, but a
        /// stiff body needs many of them.
        Projective = "projective",
        /// Position-based: constraints on each tet's strain, which converge to the same material.
        Xpbd = "xpbd",
        /// Position-based: each tet is pulled toward its rest shape, turned to fit best.
        ShapeMatching = "shape_matching",
    }
}

body_settings! {
    /// The material and the solver of a [`SoftBody`](super::SoftBody).
    pub struct SoftBodySettings with solid implicit {
        /// How it steps. The first two methods are implicit, and the others position-based.
        method: SoftBodyMethod = SoftBodyMethod::Newton => AnyVariant,
        /// How its tets may deform. By default they are quadratic where linear ones would
        /// [lock](soft-body.md#elements).
        element: TetElement => AnyVariant,
        /// Young's modulus, in Pa. The default is a soft rubber's.
        young_modulus: f32 = 1e6 => (Positive, ..=1e13),
        /// Poisson's ratio.
        poisson_ratio: f32 = 0.4 => 0.0..=0.499,
        /// The time, in s, over which it creeps to its strain under a load. A vibration of ω rad/s then has
        /// a damping ratio of half this times ω. Only `newton` has it.
        viscosity: f32 = 0.0 => 0.0..=1e3,
        /// Its law, in place of the stable Neo-Hookean one. Only `newton` takes it, or any of the next three.
        model as (): MaterialModel,
        /// Parts that contract.
        muscles as (): Vec<Muscle> = Vec::new(),
        /// In its closed cavities, above that outside, in Pa.
        pressure: f32 => -1e13..=1e13,
        /// Whether a host may change its [rest shape](materials.md#actuation) as it runs.
        morphs: bool = false,
        /// Parts that differ in their moduli or their density. Where they overlap, the later one counts.
        materials as (): Vec<Material> = Vec::new(),
        /// The share of a position-based body's strain that comes late, which damps its bounces. It
        /// does not change the shape at rest, and 0 is purely elastic.
        creep: f32 = 0.0 => 0.0..=0.95,
    }
    => Self::check_together
}

impl SoftBodySettings {
    fn check_together(&self) -> Result<()> {
        (0..).zip(&self.materials).try_for_each(|(index, it)| it.check().map_err(blame(index)))?;
        if self.integrator == Integrator::Explicit {
            let error = Error::input("a soft body has no explicit step");
            return Err(error.help("use `implicit` or `euler`").about("integrator"));
        }
        let of_newton = [
            ("viscosity", self.viscosity > 0.0),
            ("material", self.model.is_some()),
            ("muscles", !self.muscles.is_empty()),
            ("pressure", self.pressure.is_some()),
            ("morphs", self.morphs),
        ];
        if let Some((key, _)) =
            of_newton.iter().find(|it| it.1 && self.method != SoftBodyMethod::Newton)
        {
            return Err(Error::input(format!("`{key}` needs the method `newton`")).about(key));
        }
        if self.model.as_ref().is_some_and(MaterialModel::is_plastic) {
            let error =
                Error::input("a soft body is elastic, and this material has a `return_map`");
            return Err(error.help("use the material point method for it").about("material"));
        }
        self.muscles.iter().try_for_each(|it| it.check().map_err(actuation::blame(it)))?;
        check_projections(self.iterations.filter(|_| self.is_position_based()))
    }

    /// Its own, or its method's.
    pub(super) fn material_model(&self) -> Result<MaterialModel> {
        let path = match (&self.model, self.method) {
            (Some(model), _) => return Ok(model.clone()),
            (_, SoftBodyMethod::Projective) => "soft_body/corotated.glsl",
            _ => "soft_body/neo_hookean.glsl",
        };
        MaterialModel::glsl(path, passflow_shaders::file(path).unwrap_or_default())
    }

    pub(super) fn is_position_based(&self) -> bool {
        matches!(self.method, SoftBodyMethod::Xpbd | SoftBodyMethod::ShapeMatching)
    }

    pub(super) fn is_second_order(&self) -> bool {
        !self.is_position_based() && self.integrator == Integrator::Implicit
    }

    /// None where they could not change its element.
    pub(super) fn appendages_of(&self, mesh: &TetMesh) -> Option<Appendages> {
        (self.element != Some(TetElement::Linear) && mesh.tets().len() <= MOST_TETS)
            .then(|| Appendages::of(&Hierarchy::new(mesh.vertices(), &mesh.boundary())))?
    }

    /// For a body whose pins name some of these `points`.
    pub(super) fn element_for(
        &self,
        mesh: (&TetMesh, Option<Appendages>),
        matters: &[Matter],
        points: &[Vec3],
        gravity: Vec3,
    ) -> TetElement {
        let held = self.pins.iter().flatten().filter_map(|&it| points.get(it as usize).copied());
        self.element
            .unwrap_or_else(|| TetElement::needed_by(mesh, matters, &Vec::from_iter(held), gravity))
    }

    /// That of so many `tets`, of this `element` or else of its own.
    #[doc(hidden)]
    pub fn footprint(&self, tets: f64, element: Option<TetElement>) -> Footprint {
        let is_quadratic = element.or(self.element) == Some(TetElement::Quadratic);
        Footprint::of(
            tets,
            match (self.is_position_based(), is_quadratic) {
                (false, false) => [128.0, 1100.0, 400.0],
                (false, true) => [1700.0, 10_900.0, 3400.0],
                (true, false) => [64.0, 300.0, 620.0],
                (true, true) => [560.0, 1900.0, 1900.0],
            },
        )
    }

    /// Refuses a `mesh` that there is no room for as this `element`.
    pub(super) fn require_room(
        &self,
        store: &Store,
        mesh: &TetMesh,
        element: TetElement,
    ) -> Result<()> {
        let (count, kind) = (
            mesh.tets().len(),
            if element == TetElement::Quadratic { "quadratic" } else { "linear" },
        );
        let checked = store.require_footprint(
            &format!("{count} {kind} tets"),
            self.footprint(count as f64, Some(element)),
        );
        checked
            .map_err(|it| it.help("lower `resolution`, or use a coarser mesh").about("resolution"))
    }

    /// What it is made of where no material says otherwise.
    pub(super) fn matter(&self) -> Matter {
        let Self { young_modulus, poisson_ratio, density, .. } = *self;
        Matter { young_modulus, poisson_ratio, density }
    }
}
