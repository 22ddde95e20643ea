//! The `materials` of a soft body.

use glam::Vec3;
use passflow_core::{Error, Result, keys};
use passflow_solvers::soft_body::{Material, TetSelection};

keys! {
    pub(super) struct MaterialKeys as "a material: { tag = 1, young_modulus = 1e6 }" {
        tag: i32,
        min: Vec3,
        max: Vec3,
        material as ..: Material = Material::default(),
    }
}

impl MaterialKeys {
    pub fn has_density(&self) -> bool {
        self.material.density.is_some()
    }
}

pub(super) fn resolve(all: &[MaterialKeys]) -> Result<Vec<Material>> {
    let resolve = |(index, keys): (usize, &MaterialKeys)| {
        Ok(keys.material.clone().tets(match (keys.tag, keys.min, keys.max) {
            (Some(tag), None, None) => TetSelection::Tag(tag),
            (None, Some(min), Some(max)) => TetSelection::Within(min, max),
            _ => {
                let error = Error::input("give `min` and `max`, or `tag`");
                return Err(error.at(format_args!("material {index}")).about("materials"));
            }
        }))
    };
    all.iter().enumerate().map(resolve).collect()
}
