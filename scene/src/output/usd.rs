//! `scene.usda`: the whole scene through time, as USD text. No well-kept crate writes USD.
//!
//! An attribute's samples must stand together, and frames bring one of each. So they wait in a spool
//! on the disk, and are put in order at the end.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use passflow_core::mesh::{TriangleMesh, bounds};
use passflow_core::{Pose, Result};

use super::checkpoints;
use super::files::{ended, lost_frames, remove_file, rename, write_with};
use super::spool::{Samples, Spool};
use crate::objects::{Appearance, Cells, Object, Snapshot};
use crate::{Scene, World};

pub(super) const FILE: &str = "scene.usda";
pub(super) const SPOOL: &str = ".spool";

const MESH_SETTINGS: &str =
    "uniform token subdivisionScheme = \"none\"\n        uniform bool doubleSided = 1";

pub(super) struct UsdFile {
    path: PathBuf,
    pub spool: Spool,
    fps: f64,
    prims: Vec<Prim>,
}

struct Prim {
    /// Up to its attributes that change.
    opening: String,
    /// Of a particle, in m.
    width: f32,
}

/// Where the spool waits for the run to resume.
pub(super) fn kept_spool(folder: &Path) -> PathBuf {
    ended(&folder.join(checkpoints::FOLDER).join(FILE), SPOOL)
}

impl UsdFile {
    /// Starts the file, or goes on with it after its `last_frame`.
    pub fn open(
        folder: &Path,
        scene: &Scene,
        world: &World,
        last_frame: Option<usize>,
    ) -> Result<Self> {
        let (path, mut taken) = (folder.join(FILE), HashSet::new());
        let prim = |(name, object): (&str, &dyn Object)| {
            let identifier = identifier_for(name, &mut taken);
            let (kind, fixed) = match (object.appearance(), object.particle_width()) {
                (Appearance::Bodies(_, mesh), _) => {
                    ("PointInstancer", prototype(&identifier, mesh))
                }
                (_, Some(_)) => ("Points", String::new()),
                _ => ("Mesh", MESH_SETTINGS.into()),
            };
            let shown = name.replace('\\', "\\\\").replace('"', "\\\"");
            let opening = format!(
                "    def {kind} \"{identifier}\" (\n        displayName = \"{shown}\"\n    )\n    {{\n        {fixed}\n"
            );
            Prim { opening, width: object.particle_width().unwrap_or(0.0) }
        };
        let prims = world.names().zip(world.objects()).map(prim).collect();
        let (spool, kept) = (ended(&path, SPOOL), kept_spool(folder));
        if last_frame.is_some() && !spool.exists() {
            if kept.exists() {
                rename(&kept, &spool)?;
            } else if path.exists() {
                return Err(lost_frames(&path, &format!("{} is gone", kept.display())));
            }
        }
        Ok(Self { path, spool: Spool::open(spool, last_frame)?, fps: scene.keys.fps, prims })
    }

    /// Adds this frame's values for the object at `index`.
    pub fn sample(
        &mut self,
        frame: usize,
        index: usize,
        skin: &Snapshot,
        poses: &[Pose],
    ) -> Result<()> {
        let values = if poses.is_empty() {
            geometry(skin, self.prims[index].width)
        } else {
            instances(poses)
        };
        values
            .iter()
            .try_for_each(|(declaration, value)| self.spool.add(frame, index, declaration, value))
    }

    /// If the disk has no room for all the frames, it fails, but keeps as many of the first as fit.
    /// The spool goes with the checkpoints, if there are any.
    pub fn finish(mut self) -> Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path).to_owned();
        let is_resumable = !checkpoints::list(&folder).is_empty();
        let mut samples = self.spool.index(self.prims.len())?;
        let whole = write_with(&self.path, |to| self.write(to, &samples));
        let mut is_written = whole.is_ok();
        while !is_written && samples.frames.len() > 1 {
            samples.frames.truncate(2 * samples.frames.len() / 3);
            let length = samples.frames[samples.frames.len() - 1].1;
            let shortened = if is_resumable { Ok(()) } else { self.spool.file.shorten(length) };
            is_written = shortened
                .and_then(|()| write_with(&self.path, |to| self.write(to, &samples)))
                .is_ok();
        }
        let spool = self.spool.file.path();
        whole.and(if is_resumable {
            rename(spool, &kept_spool(&folder))
        } else {
            remove_file(spool)
        })
    }

    fn write(&self, to: &mut impl Write, Samples { frames, tracks }: &Samples) -> io::Result<()> {
        let (fps, mut spool) = (self.fps, File::open(self.spool.file.path())?);
        let [start, end] = [frames.first(), frames.last()].map(|it| it.map_or(0, |it| it.0));
        writeln!(
            to,
            "#usda 1.0\n(\n    defaultPrim = \"World\"\n    metersPerUnit = 1\n    upAxis = \"Y\""
        )?;
        writeln!(to, "    startTimeCode = {start}\n    endTimeCode = {end}")?;
        writeln!(
            to,
            "    timeCodesPerSecond = {fps}\n    framesPerSecond = {fps}\n)\n\ndef Xform \"World\"\n{{"
        )?;
        for (prim, tracks) in self.prims.iter().zip(tracks) {
            to.write_all(prim.opening.as_bytes())?;
            for (declaration, track) in tracks {
                Self::write_track(to, &mut spool, declaration, frames, &track.samples)?;
            }
            writeln!(to, "    }}")?;
        }
        writeln!(to, "}}")
    }

    fn write_track(
        to: &mut impl Write,
        spool: &mut File,
        declaration: &str,
        frames: &[(usize, u64)],
        samples: &[Range<u64>],
    ) -> io::Result<()> {
        let mut copy = |range: &Range<u64>, to: &mut dyn Write| {
            spool.seek(SeekFrom::Start(range.start))?;
            io::copy(&mut Read::take(&mut *spool, range.end - range.start), to).map(drop)
        };
        let (name, metadata) = split_metadata(declaration);
        let samples = &samples[..frames.len().min(samples.len())];
        if samples.len() > 1 && samples.iter().all(|it| *it == samples[0]) {
            write!(to, "        {name} = ")?;
            return copy(&samples[0], to).and_then(|()| writeln!(to, "{metadata}"));
        }
        writeln!(to, "        {declaration}\n        {name}.timeSamples = {{")?;
        for ((frame, _), sample) in frames.iter().zip(samples) {
            write!(to, "            {frame}: ")?;
            copy(sample, to).and_then(|()| writeln!(to, ","))?;
        }
        writeln!(to, "        }}")
    }
}

/// A name that USD allows, and that is not yet `taken`.
fn identifier_for(name: &str, taken: &mut HashSet<String>) -> String {
    let mut identifier = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if identifier.starts_with(|it: char| it.is_ascii_digit()) {
        identifier.insert(0, '_');
    }
    let choices = (1..)
        .map(|count| if count == 1 { identifier.clone() } else { format!("{identifier}_{count}") });
    choices.into_iter().find(|choice| taken.insert(choice.clone())).unwrap_or_default()
}

fn list<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(show).collect::<Vec<_>>().join(", "))
}

fn vectors(all: &[Vec3]) -> String {
    list(all, |Vec3 { x, y, z }| format!("({x:?}, {y:?}, {z:?})"))
}

/// The declaration and the value of each attribute.
fn geometry(skin: &Snapshot, width: f32) -> Vec<(&'static str, String)> {
    let (low, high) =
        if skin.points.is_empty() { (Vec3::ZERO, Vec3::ZERO) } else { bounds(&skin.points) };
    let mut attributes = vec![
        ("float3[] extent", vectors(&[low - width / 2.0, high + width / 2.0])),
        ("point3f[] points", vectors(&skin.points)),
    ];
    if skin.velocities.len() == skin.points.len() {
        attributes.push(("vector3f[] velocities", vectors(&skin.velocities)));
    }
    match &skin.cells {
        Cells::Triangles(triangles) => attributes.extend([
            ("int[] faceVertexCounts", list(&**triangles, |_| "3".into())),
            ("int[] faceVertexIndices", list(triangles.as_flattened(), u32::to_string)),
        ]),
        _ => attributes.push(("float[] widths", list(&skin.points, |_| width.to_string()))),
    }
    let uv_list =
        |uvs: &[[Vec2; 3]]| list(uvs.as_flattened(), |Vec2 { x, y }| format!("({x:?}, {y:?})"));
    attributes.extend(
        skin.uvs.as_deref().map(|uvs| {
            ("texCoord2f[] primvars:st (interpolation = \"faceVarying\")", uv_list(uvs))
        }),
    );
    attributes.extend(
        skin.normals
            .as_deref()
            .map(|it| ("normal3f[] normals (interpolation = \"vertex\")", vectors(it))),
    );
    attributes.extend(skin.ids.as_deref().map(|ids| ("int64[] ids", list(ids, u32::to_string))));
    attributes
}

/// Older readers know only the orientations in half precision.
fn instances(poses: &[Pose]) -> Vec<(&'static str, String)> {
    let rotations = list(poses, |Pose { rotation: q, .. }| {
        format!("({:?}, {:?}, {:?}, {:?})", q.w, q.x, q.y, q.z)
    });
    vec![
        ("int[] protoIndices", list(poses, |_| "0".into())),
        ("point3f[] positions", vectors(&poses.iter().map(|it| it.position).collect::<Vec<_>>())),
        ("quath[] orientations", rotations.clone()),
        ("quatf[] orientationsf", rotations),
    ]
}

/// The one mesh that a rigid object's bodies are instances of.
fn prototype(parent: &str, mesh: &TriangleMesh) -> String {
    let skin = Snapshot {
        points: mesh.vertices().to_vec(),
        cells: Cells::Triangles(mesh.triangles().into()),
        uvs: mesh.uvs().map(Into::into),
        ..Snapshot::default()
    };
    let line = |(declaration, value): (&str, String)| {
        let (name, metadata) = split_metadata(declaration);
        format!("\n        {name} = {value}{metadata}")
    };
    let lines: String = geometry(&skin, 0.0).into_iter().map(line).collect();
    format!(
        "rel prototypes = </World/{parent}/body>\n        def Mesh \"body\"\n        {{\n        {MESH_SETTINGS}{lines}\n        }}"
    )
}

/// What comes before an attribute's value, and what comes after.
fn split_metadata(declaration: &str) -> (&str, &str) {
    declaration.split_at(declaration.find(" (").unwrap_or(declaration.len()))
}
