//! The keys of every deformable body.

use glam::Vec3;
use passflow_core::{Result, keys};
use passflow_solvers::CustomPass;

use super::Entry;
use super::FilterKeys;
use super::attach::{self, AttachKeys};
use super::controls::ControlKeys;
use super::custom::{CustomKeys, passes};
use super::pins::{self, PinKeys};
use super::solid::SolidKeys;
use crate::world::{Script, WorldBuilder};

keys! {
    pub(crate) struct BodyKeys {
        pub filter as ..: FilterKeys = FilterKeys::default(),
        pub solid as ..: SolidKeys = SolidKeys::default(),
        /// Whether it meets itself. By default it does. A soft or shell body that is alone then
        /// [pays for that](contact.md#a-solid-against-itself) only from when it first does.
        pub self_collision: bool,
        /// A list of `{ min, max }` (a box in world space at the start) or `{ vertices = [...] }` (from
        /// 0, in the output's order). A pin may have `keyframes`, whose `position` is a shift from the
        /// start and whose `rotation` is about the pin's centre.
        pins: Vec<PinKeys> = Vec::new(),
        /// A list of `{ to, min, max }` or `{ to, vertices }`: vertices, chosen as for a pin, that are
        /// [tied](coupling.md#ties) to the object named `to`.
        attach: Vec<AttachKeys> = Vec::new(),
        /// A list of `{ file, parameters }`: forces in [your own GLSL](#your-own-forces-and-constraints).
        forces: Vec<CustomKeys> = Vec::new(),
        /// The same for constraints.
        constraints: Vec<CustomKeys> = Vec::new(),
        controls as ..: ControlKeys = ControlKeys::default(),
    }
}

impl BodyKeys {
    /// The objects that it is attached to.
    pub fn holders(&self) -> impl Iterator<Item = &str> {
        self.attach.iter().map(|it| it.to.as_str())
    }

    pub(super) fn may_meet_itself(&self) -> bool {
        self.self_collision != Some(false)
    }

    /// The vertices of each pin among `points`, and what else the keys do to the body.
    pub(super) fn script(&self, points: &[Vec3]) -> Result<(Vec<Vec<u32>>, Script)> {
        let (pins, pin_motions) = pins::resolve(&self.pins, points)?;
        let ties = attach::resolve(&self.attach, points)?;
        Ok((pins, Script { pin_motions, ties, ..Script::default() }))
    }

    /// Gives the body that has been added that `script`, with its own GLSL and its controls.
    pub(super) fn add_script(
        &self,
        script: Script,
        entry: &Entry,
        world: &mut WorldBuilder,
    ) -> Result<()> {
        let Self { forces, constraints, controls, .. } = self;
        world.set_script(entry.name, |store| {
            Ok(Script {
                forces: passes(store, ("forces", forces), CustomPass::force, controls, entry)?,
                constraints: passes(
                    store,
                    ("constraints", constraints),
                    CustomPass::constraint,
                    controls,
                    entry,
                )?,
                ..script
            })
        })?;
        controls.add_to(entry.name, world)
    }
}

/// A position-based body that takes more than this many substeps in a frame is worth a note.
const MANY_SUBSTEPS: usize = 2000;

/// What to say if its stiffness has asked for that many `substeps`, where an `implicit` method would take few.
pub(super) fn costliness(asked: Option<usize>, substeps: usize, implicit: &str) -> Option<String> {
    (asked.is_none() && substeps > MANY_SUBSTEPS).then(|| {
        format!("its stiffness takes {substeps} substeps a frame; the method `{implicit}` would be far quicker")
    })
}
