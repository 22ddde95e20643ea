//! Robots from URDF files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DMat3, EulerRot, Quat, Vec3};
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::{Error, Pose, Result, suggest};
use passflow_solvers::Form;
use passflow_solvers::rigid::Inertial;
use quick_xml::events::Event;
use urdf_rs::{Geometry, JointType};

use super::{is_mesh, load_triangle_mesh, read_text};

/// The parser recurses.
const DEEPEST: usize = 64;
/// Files round their inertias, so one may break the triangle inequality by this share of its trace.
const INERTIA_SLACK: f64 = 1e-3;

/// A robot as its URDF file describes it, for [`WorldBuilder::add_robot`](crate::world::WorldBuilder::add_robot).
#[derive(Clone, Debug)]
pub struct Robot {
    /// The root comes first, and each other after its parent.
    pub(crate) links: Vec<Link>,
    /// In the file's order.
    pub(crate) joints: Vec<Joint>,
    /// What loading has left out.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub name: String,
    /// None if it has no mass.
    pub inertial: Option<Inertial>,
    pub collisions: Vec<(Form, Pose)>,
    /// None if any is in a format that is not read.
    pub visuals: Vec<(Form, Pose)>,
    /// The one that it is the child of.
    pub joint: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub given: urdf_rs::Joint,
    pub parent: usize,
    pub child: usize,
    pub origin: Pose,
    pub axis: Vec3,
}

impl Robot {
    /// Reads a URDF file and its meshes. `packages` has the folder for each name in a `package://` path. One that it lacks
    /// is sought in the folders above the file.
    ///
    /// # Errors
    /// If a file cannot be read or is malformed, the links do not form a tree, or an inertia is impossible. The message names the
    /// link or the joint.
    pub fn load(path: impl AsRef<Path>, packages: &[(&str, &Path)]) -> Result<Self> {
        let path = path.as_ref();
        let text = read_text(path)?;
        let mut meshes = Meshes { urdf: path, packages, known: HashMap::new() };
        let parse = || {
            urdf_rs::read_from_string(&text)
                .map_err(|cause| Error::input(format!("this is not valid URDF: {cause}")))
        };
        let robot = check_xml(&text, path).and_then(|()| Self::of(parse()?, &mut meshes));
        robot.map_err(|error| error.at(path.display()))
    }

    fn of(given: urdf_rs::Robot, meshes: &mut Meshes) -> Result<Self> {
        let order = tree_order(&given)?;
        let place = HashMap::<_, usize>::from_iter(
            order.iter().map(|&(link, _)| &given.links[link].name).zip(0..),
        );
        let joint = |it: &urdf_rs::Joint| {
            let (origin, axis) = (pose_of(&it.origin), vector(it.axis.xyz).normalize_or_zero());
            let has_axis = matches!(
                it.joint_type,
                JointType::Revolute | JointType::Continuous | JointType::Prismatic
            );
            let fault = match it.joint_type {
                JointType::Planar => "is planar; use two prismatic joints and a continuous one",
                _ if has_axis && axis == Vec3::ZERO => "needs an axis that is finite and not zero",
                _ if !origin.position.is_finite() || !origin.rotation.is_finite() => {
                    "needs a finite origin"
                }
                _ => {
                    return Ok(Joint {
                        given: it.clone(),
                        parent: place[&it.parent.link],
                        child: place[&it.child.link],
                        origin,
                        axis,
                    });
                }
            };
            Err(Error::input(format!("the joint `{}` {fault}", it.name)))
        };
        let joints = given.joints.iter().map(joint).collect::<Result<_>>()?;
        let mut unread = 0;
        let link = |&(at, joint): &(usize, Option<usize>)| {
            let it = &given.links[at];
            let is_read = it.visual.iter().all(|it| !matches!(&it.geometry, Geometry::Mesh { filename, .. } if !is_mesh(filename.as_ref())));
            unread += usize::from(!is_read);
            let mut read = || {
                let collisions = it
                    .collision
                    .iter()
                    .map(|it| meshes.piece(&it.geometry, &it.origin))
                    .collect::<Result<_>>()?;
                let visuals = it
                    .visual
                    .iter()
                    .filter(|_| is_read)
                    .map(|it| meshes.piece(&it.geometry, &it.origin));
                let visuals = visuals.collect::<Result<_>>()?;
                Ok(Link {
                    name: it.name.clone(),
                    inertial: inertial_of(&it.inertial)?,
                    collisions,
                    visuals,
                    joint,
                })
            };
            read().map_err(|error: Error| error.at(format_args!("the link `{}`", it.name)))
        };
        let links = order.iter().map(link).collect::<Result<_>>()?;
        let note = format!(
            "{unread} links are drawn as they collide, since their visual meshes are in a format that is not read"
        );
        Ok(Self { links, joints, notes: Vec::from_iter((unread > 0).then_some(note)) })
    }
}

/// Refuses what the parser would misread, or report with no line.
fn check_xml(text: &str, path: &Path) -> Result<()> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    loop {
        let event = reader.read_event().map_err(|cause| {
            let line = text
                .bytes()
                .take(reader.error_position() as usize)
                .filter(|&it| it == b'\n')
                .count()
                + 1;
            Error::input(format!("line {line}: {cause}"))
        })?;
        depth += usize::from(matches!(event, Event::Start(_)));
        match event {
            Event::Eof => return Ok(()),
            Event::End(_) => depth = depth.saturating_sub(1),
            _ if depth > DEEPEST => {
                return Err(Error::input(format!("its elements are nested over {DEEPEST} deep")));
            }
            Event::Start(tag) | Event::Empty(tag)
                if tag.starts_with(b"xacro:") || tag.windows(2).any(|it| it == b"${") =>
            {
                let help = format!(
                    "expand it with `xacro {} > robot.urdf`; `pip install xacro` gives that program",
                    path.display()
                );
                return Err(Error::input(
                    "this is a xacro file, whose macros must be expanded first",
                )
                .help(help));
            }
            _ => {}
        }
    }
}

/// Each link with the joint to its parent, which comes before it.
fn tree_order(robot: &urdf_rs::Robot) -> Result<Vec<(usize, Option<usize>)>> {
    let (mut numbers, mut names) = (HashMap::new(), std::collections::HashSet::new());
    let twice = |what, name| Error::input(format!("two {what} are named `{name}`"));
    for (at, link) in robot.links.iter().enumerate() {
        numbers.insert(&link.name[..], at).map_or(Ok(()), |_| Err(twice("links", &link.name)))?;
    }
    let (mut children, mut is_child) =
        (vec![Vec::new(); numbers.len()], vec![false; numbers.len()]);
    for (at, joint) in robot.joints.iter().enumerate() {
        let [parent, child] = [&joint.parent.link, &joint.child.link].map(|name| {
            let missing = || {
                Error::input(format!(
                    "the joint `{}` names the link `{name}`, which is not there",
                    joint.name
                ))
            };
            numbers.get(&name[..]).copied().ok_or_else(|| {
                missing().help(suggest(name, robot.links.iter().map(|it| &it.name[..])))
            })
        });
        let (parent, child) = (parent?, child?);
        names.insert(&joint.name).then_some(()).ok_or_else(|| twice("joints", &joint.name))?;
        if std::mem::replace(&mut is_child[child], true) {
            return Err(Error::input(format!(
                "the link `{}` is the child of two joints",
                joint.child.link
            ))
            .help("close a loop with a [joint.NAME] table"));
        }
        children[parent].push((child, Some(at)));
    }
    let (mut order, mut waiting) =
        (Vec::new(), Vec::from_iter(is_child.iter().position(|it| !it).map(|root| (root, None))));
    while let Some(next) = waiting.pop() {
        order.push(next);
        waiting.extend(children[next.0].iter().rev());
    }
    match (0..numbers.len())
        .find(|&at| order.len() < numbers.len() && order.iter().all(|it| it.0 != at))
    {
        Some(stray) => Err(Error::input(format!(
            "no chain of joints leads from the root to the link `{}`",
            robot.links[stray].name
        ))),
        None if order.is_empty() => Err(Error::input("there are no links")),
        None => Ok(order),
    }
}

fn inertial_of(given: &urdf_rs::Inertial) -> Result<Option<Inertial>> {
    let (mass, urdf_rs::Inertia { ixx, ixy, ixz, iyy, iyz, izz }) =
        (given.mass.value, given.inertia.clone());
    let (inertia, trace) =
        (DMat3::from_cols_array(&[ixx, ixy, ixz, ixy, iyy, iyz, ixz, iyz, izz]), ixx + iyy + izz);
    if !(0.0..=1e12).contains(&mass) {
        return Err(Error::input(format!("its mass of {mass} kg is impossible")));
    }
    // The second moments of any real body are positive definite.
    let moments = DMat3::IDENTITY * (trace * (0.5 + INERTIA_SLACK)) - inertia;
    let minor = moments.x_axis.x * moments.y_axis.y - moments.x_axis.y.powi(2);
    let is_real = moments.x_axis.x > 0.0 && minor > 0.0 && moments.determinant() > 0.0;
    let origin = pose_of(&given.origin);
    if mass > 0.0
        && !(origin.position.is_finite()
            && origin.rotation.is_finite()
            && (is_real || inertia == DMat3::ZERO))
    {
        let help = "no principal moment may be negative, or exceed the sum of the other two";
        return Err(Error::input(format!(
            "its inertia is impossible: ixx = {ixx}, iyy = {iyy}, izz = {izz}"
        ))
        .help(help));
    }
    Ok((mass > 0.0).then(|| {
        Inertial { mass: mass as f32, centre: Vec3::ZERO, inertia: inertia.as_mat3() }
            .placed(origin)
    }))
}

fn vector(given: urdf_rs::Vec3) -> Vec3 {
    given.0.map(|it| it as f32).into()
}

fn pose_of(given: &urdf_rs::Pose) -> Pose {
    let [roll, pitch, yaw] = vector(given.rpy).to_array();
    Pose {
        position: vector(given.xyz),
        rotation: Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll),
    }
}

struct Meshes<'a> {
    urdf: &'a Path,
    packages: &'a [(&'a str, &'a Path)],
    known: HashMap<PathBuf, TriangleMesh>,
}

impl Meshes<'_> {
    fn piece(&mut self, geometry: &Geometry, origin: &urdf_rs::Pose) -> Result<(Form, Pose)> {
        let pose = pose_of(origin);
        passflow_core::require_pose("origin", pose)?;
        // A round shape's axis is z in the file, and y here.
        let upright = pose.carry(Pose {
            position: Vec3::ZERO,
            rotation: Quat::from_rotation_arc(Vec3::Y, Vec3::Z),
        });
        let (shape, pose) = match *geometry {
            Geometry::Box { size } => (Shape::Box(vector(size)), pose),
            Geometry::Sphere { radius } => (Shape::Sphere(radius as f32), pose),
            Geometry::Cylinder { radius, length } => {
                (Shape::Cylinder { radius: radius as f32, height: length as f32 }, upright)
            }
            Geometry::Capsule { radius, length } => {
                (Shape::Capsule { radius: radius as f32, length: length as f32 }, upright)
            }
            Geometry::Mesh { ref filename, scale } => {
                let (path, scale) = (self.locate(filename)?, scale.map_or(Vec3::ONE, vector));
                if !self.known.contains_key(&path) {
                    self.known.insert(path.clone(), load_triangle_mesh(&path)?.mesh);
                }
                return Ok((
                    Form::Mesh(Arc::new(self.known[&path].mapped(|it| it * scale)?)),
                    pose,
                ));
            }
        };
        Ok((Form::Shape(shape.check()?), pose))
    }

    fn locate(&self, name: &str) -> Result<PathBuf> {
        let (name, folder) = (name.replace('\\', "/"), self.urdf.parent().unwrap_or(self.urdf));
        let Some(within) = name.strip_prefix("package://") else {
            return Ok(folder.join(name.strip_prefix("file://").unwrap_or(&name)));
        };
        let (package, rest) = within.split_once('/').unwrap_or((within, ""));
        if let Some((_, root)) = self.packages.iter().find(|it| it.0 == package) {
            return Ok(root.join(rest));
        }
        let whole = folder.join(".").canonicalize().unwrap_or_else(|_| folder.into());
        // A package's folder may have been given another name, as by a download.
        let named = whole
            .ancestors()
            .map(|it| it.join(package))
            .filter(|it| it.is_dir())
            .map(|it| it.join(rest));
        let renamed = whole.ancestors().map(|it| it.join(rest));
        let found =
            named.clone().chain(renamed).find(|it| it.is_file()).or(named.into_iter().next());
        found.ok_or_else(|| {
            let error = Error::input(format!(
                "the mesh `{name}` is missing: no folder above the file is the package `{package}`"
            ));
            error.help(format!("give `packages = {{ \"{package}\" = \"FOLDER\" }}`"))
        })
    }
}
