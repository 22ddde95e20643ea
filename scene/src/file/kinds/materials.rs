//! The `materials` and the `muscles` of a soft body.

use glam::Vec3;
use passflow_core::{Error, Result, keys};
use passflow_solvers::soft_body::{Material, Muscle, TetSelection};

keys! {
    struct PartKeys {
        tag: i32,
        min: Vec3,
        max: Vec3,
    }
}

keys! {
    pub(super) struct MaterialKeys as "a material: { tag = 1, young_modulus = 1e6 }" {
        part as ..: PartKeys = PartKeys::default(),
        material as ..: Material = Material::default(),
    }
}

keys! {
    pub(super) struct MuscleKeys as "a muscle: { name = \"tail\", tag = 1, direction = [1, 0, 0] }" {
        part as ..: PartKeys = PartKeys::default(),
        muscle as ..: Muscle = Muscle::default(),
    }
}

impl PartKeys {
    /// For the one at `index` in the list `key`.
    fn tets(&self, key: &'static str, index: usize) -> Result<TetSelection> {
        match (self.tag, self.min, self.max) {
            (Some(tag), None, None) => Ok(TetSelection::Tag(tag)),
            (None, Some(min), Some(max)) => Ok(TetSelection::Within(min, max)),
            _ => {
                let error = Error::input("give `min` and `max`, or `tag`");
                Err(error.at(format_args!("{} {index}", key.trim_end_matches('s'))).about(key))
            }
        }
    }
}

impl MaterialKeys {
    pub fn has_density(&self) -> bool {
        self.material.density.is_some()
    }
}

pub(super) fn resolve(all: &[MaterialKeys]) -> Result<Vec<Material>> {
    (0..)
        .zip(all)
        .map(|(at, it)| Ok(it.material.clone().tets(it.part.tets("materials", at)?)))
        .collect()
}

pub(super) fn muscles(all: &[MuscleKeys]) -> Result<Vec<Muscle>> {
    (0..)
        .zip(all)
        .map(|(at, it)| Ok(it.muscle.clone().tets(it.part.tets("muscles", at)?)))
        .collect()
}
