//! Materials that vary within one body.

use std::collections::BTreeSet;

use glam::Vec3;
use passflow_core::mesh::TetMesh;
use passflow_core::{Error, Result, settings};

use super::SoftBodySettings;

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

settings! {
    /// What a part of a [`SoftBody`](super::SoftBody) is made of. What it leaves out stays as the
    /// body's settings, or an earlier material, have it.
    pub struct Material {
        /// The part.
        tets as (): TetSelection = TetSelection::Listed(Vec::new()),
        /// Young's modulus, in Pa.
        young_modulus: f32,
        /// Poisson's ratio.
        poisson_ratio: f32,
        /// In kg/m³.
        density: f32,
    }
    => Self::check_as_a_body
}

impl Material {
    /// A material for these `tets` that changes nothing yet.
    pub fn new(tets: TetSelection) -> Self {
        Self::default().tets(tets)
    }

    fn check_as_a_body(&self) -> Result<()> {
        let body = SoftBodySettings::default();
        let Matter { young_modulus, poisson_ratio, density } = self.over(body.matter());
        SoftBodySettings { young_modulus, poisson_ratio, density, ..body }.check()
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
    /// That of each tet of `mesh`, with the `materials` laid over it in turn.
    pub fn spread(self, materials: &[Material], mesh: &TetMesh) -> Result<Vec<Self>> {
        let mut all = vec![self; mesh.tets().len()];
        for (index, material) in materials.iter().enumerate() {
            for tet in material.tets.among(mesh, 1).map_err(blame(index))? {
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
    /// The elements that it holds, where each is so many `parts` in a row of the `mesh`.
    pub(super) fn among(&self, mesh: &TetMesh, parts: usize) -> Result<Vec<usize>> {
        let all = 0..mesh.tets().len() / parts;
        let chosen: Vec<usize> = match *self {
            Self::Tag(tag) => all.clone().filter(|&tet| mesh.tags()[parts * tet] == tag).collect(),
            Self::Within(min, max) => {
                let is_inside = |&tet: &usize| {
                    let corners = mesh.tets()[parts * tet..][..parts].as_flattened();
                    let centre =
                        corners.iter().map(|&at| mesh.vertices()[at as usize]).sum::<Vec3>()
                            / corners.len() as f32;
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

pub(super) fn blame(index: usize) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("material {index}")).about("materials")
}
