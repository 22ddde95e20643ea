//! The groups of a solver, each with its stretch of the bodies.

use std::ops::Range;

use glam::UVec2;
use passflow_core::{Buffer, Pose, Store};

use super::RigidGroup;
use super::joints::Start;
use super::outline::Matter;
use crate::environment::SharedMaterial;

pub(super) struct Members {
    pub bodies: Range<usize>,
    /// The start of that range. A copy has its original's, since the two are measured together.
    pub first: Buffer<u32>,
    /// As it was made, and how many times as dense it is now.
    pub matter: Matter,
    pub density_scale: f32,
    pub material: SharedMaterial,
    /// As it was given.
    pub group: RigidGroup,
}

impl Members {
    pub fn all(store: &mut Store, groups: &[RigidGroup], matters: Vec<Matter>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for (group, matter) in groups.iter().zip(matters) {
            let start = all.last().map_or(0, |it| it.bodies.end);
            let original = group.original.map(|it| all[it].first);
            all.push(Self {
                bodies: start..start + group.poses.len(),
                first: original.unwrap_or_else(|| store.upload("first body", &[start as u32])),
                matter,
                density_scale: 1.0,
                material: SharedMaterial::new(
                    group.settings.friction,
                    group.settings.restitution,
                    group.layer,
                ),
                group: group.clone(),
            });
        }
        all
    }

    pub fn starts(&self) -> impl Iterator<Item = Start> {
        let Matter { mass, radius, centre, .. } = self.matter;
        let start = move |pose: &Pose| Start {
            pose: Pose { position: pose.apply(centre), ..*pose },
            mass,
            radius,
            family: self.group.family,
        };
        self.group.poses.iter().map(start)
    }

    /// As in `copies.glsl`, unless there are no copies.
    pub fn originals(all: &[Self]) -> Option<Vec<UVec2>> {
        let of_group = |it: &Self| {
            let (originals, copy) =
                (it.group.original.map_or(it, |at| &all[at]).bodies.clone(), it.group.copy as u32);
            originals.map(move |body| UVec2::new(body as u32, copy))
        };
        let has_copies = all.iter().any(|it| it.group.original.is_some());
        has_copies.then(|| all.iter().flat_map(of_group).collect())
    }
}
