//! What a scene does to a deformable body as it runs.

use glam::Vec3;
use passflow_core::Motion;
use passflow_solvers::CustomPass;

#[derive(Default)]
pub(crate) struct Script {
    /// Of each pin.
    pub pin_motions: Vec<Motion>,
    /// The object that holds each of its attachments, and their vertices.
    pub ties: Vec<(String, Vec<u32>)>,
    /// The points that metrics follow, as they start, with their names.
    pub probes: Vec<(String, Vec3)>,
    pub forces: Vec<CustomPass>,
    pub constraints: Vec<CustomPass>,
}
