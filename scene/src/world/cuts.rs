//! Cuts through a world's soft bodies: those that its scene times, and those that a host makes.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use passflow_core::{Error, Lease, Result, require, require_finite, require_non_negative};
use passflow_solvers::soft_body::SoftBody;
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::builder::solver_named;
use super::{Island, Script, World};

/// A time within this share of a frame of its start counts as that.
const TIME_SLACK: f64 = 1e-3;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a cut: { time = 1, position = [x, y, z], normal = [x, y, z] }"
)]
pub(crate) struct CutKeys {
    #[serde(default)]
    time: f32,
    #[serde(default)]
    position: Vec3,
    normal: Vec3,
}

impl CutKeys {
    pub fn check(all: &[Self]) -> Result<()> {
        all.iter().enumerate().try_for_each(|(index, &Self { time, position, normal })| {
            let has_direction = normal.try_normalize().is_some();
            (require_non_negative("time", time).and(require_finite("position", position)))
                .and(require(has_direction, "normal", "finite and not zero", normal.to_array()))
                .map_err(|error| error.at(format_args!("cut {index}")).about("cuts"))
        })
    }
}

/// A cut that has been made, as a checkpoint has it.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct MadeCut {
    pub object: String,
    /// In Base64, a bit for each tet that the body was given, the lowest first: whether it lay beyond the plane.
    beyond: String,
}

impl MadeCut {
    pub fn new(object: &str, beyond: &[bool]) -> Self {
        let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
        let bytes = Vec::from_iter(beyond.chunks(8).map(byte));
        Self { object: object.into(), beyond: BASE64_STANDARD.encode(bytes) }
    }

    /// The bits, and then a few more.
    pub fn beyond(&self) -> impl Iterator<Item = bool> + use<> {
        let bytes = BASE64_STANDARD.decode(&self.beyond).unwrap_or_default();
        bytes.into_iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1))
    }
}

#[derive(Default)]
pub(crate) struct Cuts {
    /// Each after the frame that it follows, and its object.
    timed: Vec<(usize, String, CutKeys)>,
    pub made: Vec<MadeCut>,
}

impl Cuts {
    pub(super) fn schedule(&mut self, cuts: Vec<(String, CutKeys)>, fps: f64) {
        let frame_at = |time: f32| (f64::from(time) * fps - TIME_SLACK).ceil() as usize;
        self.timed.extend(cuts.into_iter().map(|(name, cut)| (frame_at(cut.time), name, cut)));
    }

    pub(super) fn forget(&mut self, object: &str) {
        self.timed.retain(|it| it.1 != object);
        self.made.retain(|it| it.object != object);
    }
}

pub(crate) fn require_cuttable(body: &SoftBody, script: &Script) -> Result<()> {
    if body.surface().is_some() && !script.ties.is_empty() {
        let error =
            Error::input("a body that is made from a surface and has an `attach` cannot be cut");
        return Err(error.help("give it a mesh of tets"));
    }
    body.require_passive()
}

impl World {
    /// Cuts the soft body `name` by the plane through `point`, as [`SoftBody::cut`] does, lets go of
    /// anything held, and plans its island's passes again. Returns whether the plane parted anything.
    ///
    /// # Errors
    /// If there is no such soft body, it has an `attach` on a surface that it carries, or the plane is
    /// not finite. Otherwise as for [`new`](Self::new), and then the world takes no more steps.
    pub fn cut(&mut self, gpu: &mut Gpu, name: &str, point: Vec3, normal: Vec3) -> Result<bool> {
        self.require_whole()?;
        let _loan = gpu.lend(&self.lease);
        let body = self.cuttable(name)?;
        let beyond = body.tets_beyond(&gpu.read(body.positions())?, point, normal)?;
        self.is_torn = true;
        let has_parted = self.split(gpu, name, &beyond)?;
        if has_parted {
            self.remake_island(gpu, name)?;
        }
        self.is_torn = false;
        Ok(has_parted)
    }

    /// Compiles the kernels that cuts of the soft body `name` could need, so that no [`cut`](Self::cut) waits for one.
    /// A scene does that for its own `cuts`.
    ///
    /// # Errors
    /// As for [`cut`](Self::cut), but the world stays as it was.
    pub fn prepare_cut(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let lease = Lease::default();
        let _loan = gpu.lend(&lease);
        let rehearsal = self.cuttable(name)?.rehearse_cuts(gpu);
        gpu.compile(&rehearsal)?;
        let needing = std::mem::replace(&mut self.assembly.needing_contact, [name.into()].into());
        let mut lacking = self.islands.iter().filter(|it| it.lacks_contact(&self.assembly));
        let result = lacking.try_for_each(|it| {
            let island = Island::new(gpu, &lease, &self.assembly, it.members.clone())?;
            gpu.compile(&island.catch_up_graph(&self.assembly))?;
            gpu.compile_part(&island.frame(&self.assembly).0, self.assembly.options).map(drop)
        });
        self.assembly.needing_contact = needing;
        result
    }

    pub(super) fn prepare_timed_cuts(&mut self, gpu: &mut Gpu) -> Result<()> {
        let names = BTreeSet::from_iter(self.cuts.timed.iter().map(|it| it.1.clone()));
        names.iter().try_for_each(|name| self.prepare_cut(gpu, name))
    }

    /// Makes the scene's cuts that come before the next frame.
    pub(crate) fn make_timed_cuts(&mut self, gpu: &mut Gpu) -> Result<()> {
        let due: Vec<_> = self.cuts.timed.iter().filter(|it| it.0 == self.frame).cloned().collect();
        for (_, name, CutKeys { time, position, normal }) in due {
            if !self.cut(gpu, &name, position, normal)? {
                self.warnings.push(format!("{name}: the cut at {time} s parted nothing"));
            }
        }
        Ok(())
    }

    /// Makes a checkpoint's `cuts` in a new world, whose islands must then be made again.
    pub(crate) fn repeat_cuts(&mut self, gpu: &mut Gpu, cuts: &[MadeCut]) -> Result<()> {
        for cut @ MadeCut { object, .. } in cuts {
            let body = self.cuttable(object)?;
            let (tets, parts) = (body.mesh().tets().len(), body.element().parts());
            let bits = cut.beyond().flat_map(|bit| std::iter::repeat_n(bit, parts));
            self.split(gpu, object, &bits.take(tets).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn split(&mut self, gpu: &mut Gpu, name: &str, beyond: &[bool]) -> Result<bool> {
        let parts = self.cuttable(name)?.element().parts();
        let has_parted = solver_named(&mut self.assembly.objects, name)?.split(gpu, beyond)?;
        let beyond = Vec::from_iter(beyond.iter().copied().step_by(parts));
        self.cuts.made.extend(has_parted.then(|| MadeCut::new(name, &beyond)));
        Ok(has_parted)
    }

    fn cuttable(&self, name: &str) -> Result<&SoftBody> {
        let found =
            self.object(name)?.as_solver().and_then(|it| Some((it.downcast()?, &it.script)));
        let refusal = || Error::input(format!("`{name}` is not a soft body, so it cannot be cut"));
        let (body, script) = found.ok_or_else(refusal)?;
        require_cuttable(body, script).map(|()| body)
    }
}
