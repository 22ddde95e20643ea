//! The motion of colliders and pins through a frame, as parameters.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec4};
use passflow_core::{Error, Param, Pose, Result, Store, element};

/// As in `travel.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Travel {
    from_rotation: Quat,
    to_rotation: Quat,
    from_position: Vec4,
    to_position: Vec4,
}
element!(Travel { from_rotation, to_rotation, from_position, to_position });

impl Travel {
    fn new(from: Pose, to: Pose) -> Result<Self> {
        if ![from, to].iter().all(|pose| pose.position.is_finite() && pose.rotation.is_normalized())
        {
            return Err(Error::input("a pose needs a finite position and a unit quaternion"));
        }
        Ok(Self {
            from_rotation: from.rotation,
            to_rotation: to.rotation,
            from_position: from.position.extend(0.0),
            to_position: to.position.extend(0.0),
        })
    }
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Travels {
    pub(crate) param: Param<Travel>,
    /// What travels: "collider" or "pin".
    what: &'static str,
    count: usize,
}

impl Travels {
    pub(crate) fn at_rest(
        store: &mut Store,
        what: &'static str,
        poses: impl Iterator<Item = Pose>,
    ) -> Result<Self> {
        let travels = poses.map(|pose| Travel::new(pose, pose)).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            param: store.param_array(format!("{what} poses"), &travels),
            what,
            count: travels.len(),
        })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether any moves in the next run.
    pub fn move_in(&self, store: &Store) -> bool {
        let bytes = store.param_value(self.param.id()).map_or(&[][..], |it| it.1);
        let moves =
            |it: Travel| it.from_position != it.to_position || it.from_rotation != it.to_rotation;
        bytes.chunks_exact(size_of::<Travel>()).map(bytemuck::pod_read_unaligned).any(moves)
    }

    pub fn set(&self, store: &mut Store, index: usize, from: Pose, to: Pose) -> Result<()> {
        let Self { what, count, .. } = *self;
        if index >= count {
            return Err(Error::input(format!("there is no {what} {index}; there are {count}")));
        }
        store.set_at(self.param, index, Travel::new(from, to)?);
        Ok(())
    }
}
