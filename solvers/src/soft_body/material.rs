//! Materials that vary within one body.

use std::collections::BTreeSet;

use glam::Vec3;
use passflow_core::mesh::TetMesh;
use passflow_core::{Error, Result, require, require_positive};

/// Some of a body's tets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TetSelection {
    /// Those with this [tag](TetMesh::tags).
    Tag(i32),
    /// Those whose centres, at rest, are in the box between these lowest and highest corners, in m.
    Within(Vec3, Vec3),
    /// Those with these indices.
    Listed(Vec<u32>),
}

/// What a part of a [`SoftBody`](super::SoftBody) is made of. What it leaves out stays as the body's
/// settings, or an earlier material, have it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Material {
    /// The part.
    pub tets: TetSelection,
    /// In Pa.
    pub young_modulus: Option<f32>,
    /// From 0 to 0.499.
    pub poisson_ratio: Option<f32>,
    /// In kg/m³.
    pub density: Option<f32>,
}

impl Material {
    /// A material for these `tets` that changes nothing yet.
    pub fn new(tets: TetSelection) -> Self {
        Self { tets, young_modulus: None, poisson_ratio: None, density: None }
    }

    /// Sets the field `young_modulus`.
    pub fn young_modulus(self, young_modulus: f32) -> Self {
        Self { young_modulus: Some(young_modulus), ..self }
    }

    /// Sets the field `poisson_ratio`.
    pub fn poisson_ratio(self, poisson_ratio: f32) -> Self {
        Self { poisson_ratio: Some(poisson_ratio), ..self }
    }

    /// Sets the field `density`.
    pub fn density(self, density: f32) -> Self {
        Self { density: Some(density), ..self }
    }

    fn over(&self, below: Matter) -> Matter {
        Matter {
            young_modulus: self.young_modulus.unwrap_or(below.young_modulus),
            poisson_ratio: self.poisson_ratio.unwrap_or(below.poisson_ratio),
            density: self.density.unwrap_or(below.density),
        }
    }
}

/// What one tet is made of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matter {
    pub young_modulus: f32,
    pub poisson_ratio: f32,
    pub density: f32,
}

impl Matter {
    /// Checks it, and each of the `materials` that may lie over it.
    pub fn check(self, materials: &[Material]) -> Result<()> {
        let Self { young_modulus, poisson_ratio, density } = self;
        require_positive("young_modulus", young_modulus)?;
        require(young_modulus <= 1e13, "young_modulus", "at most 1e13 Pa", young_modulus)?;
        require(
            (0.0..=0.499).contains(&poisson_ratio),
            "poisson_ratio",
            "from 0 to 0.499",
            poisson_ratio,
        )?;
        require_positive("density", density)?;
        (0..)
            .zip(materials)
            .try_for_each(|(index, it)| it.over(self).check(&[]).map_err(blame(index)))
    }

    /// That of each tet of `mesh`, with the `materials` laid over it in turn.
    pub fn spread(self, materials: &[Material], mesh: &TetMesh) -> Result<Vec<Self>> {
        let mut all = vec![self; mesh.tets().len()];
        for (index, material) in materials.iter().enumerate() {
            for tet in material.tets.among(mesh).map_err(blame(index))? {
                all[tet] = material.over(all[tet]);
            }
        }
        Ok(all)
    }

    /// Lamé's μ and λ, in Pa.
    pub fn lame(self) -> (f32, f32) {
        let mu = self.young_modulus / (2.0 * (1.0 + self.poisson_ratio));
        (mu, 2.0 * mu * self.poisson_ratio / (1.0 - 2.0 * self.poisson_ratio))
    }
}

impl TetSelection {
    fn among(&self, mesh: &TetMesh) -> Result<Vec<usize>> {
        let all = 0..mesh.tets().len();
        let chosen: Vec<usize> = match *self {
            Self::Tag(tag) => all.clone().filter(|&tet| mesh.tags()[tet] == tag).collect(),
            Self::Within(min, max) => {
                let is_inside = |&tet: &usize| {
                    let corners = mesh.tets()[tet].map(|at| mesh.vertices()[at as usize]);
                    let centre = corners.iter().sum::<Vec3>() / 4.0;
                    centre.cmpge(min).all() && centre.cmple(max).all()
                };
                all.clone().filter(is_inside).collect()
            }
            Self::Listed(ref tets) => tets.iter().map(|&tet| tet as usize).collect(),
        };
        if let Some(tet) = chosen.iter().find(|tet| !all.contains(tet)) {
            return Err(Error::input(format!("it has tet {tet}, and the last is {}", all.end - 1)));
        }
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let ((low, high), tags) = (mesh.bounds(), BTreeSet::from_iter(mesh.tags()));
        let tags: Vec<_> = tags.into_iter().take(20).collect();
        let help = format!("the body spans {low} to {high}, and its tags include {tags:?}");
        Err(Error::input("it holds no tet").help(help))
    }
}

fn blame(index: usize) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("material {index}")).about("materials")
}
