//! An object's `controls`.

use indexmap::IndexMap;
use passflow_core::{Error, Result, keys};

use crate::world::{Control, WorldBuilder};

keys! {
    pub(crate) struct ControlKeys {
        /// A table of `PARAMETER = { keyframes, loop, delay }`: [parameters that change](materials.md#parameters-that-change) as it runs.
        pub controls: IndexMap<String, Control> = IndexMap::new(),
    }
}

impl ControlKeys {
    /// Gives them to the solver `name`, once that has taken each keyframe's value on trial.
    pub(super) fn add_to(&self, name: &str, world: &mut WorldBuilder) -> Result<()> {
        for (parameter, control) in &self.controls {
            let added = control.check().and_then(|()| world.add_control(name, parameter, control));
            added.map_err(|it: Error| {
                it.at(format_args!("the control `{parameter}`")).about("controls")
            })?;
        }
        Ok(())
    }
}
