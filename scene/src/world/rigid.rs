//! The rigid objects of a world, which are the groups of one solver.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3, Vec4};
use passflow_core::mesh::{TriangleMesh, bounds};
use passflow_core::{Buffer, Element, Error, Pose, Result, suggest};
use passflow_graph::Graph;
use passflow_solvers::coupling::ExtentReadback;
use passflow_solvers::rigid::{RigidBodies, RigidGroup};
use passflow_vk::Gpu;

use super::{Appearance, Cells, Field, Object, Probe, SharedBodies, Snapshot, points};

/// The field that pictures can be coloured by.
pub(crate) const STACK_HEIGHT: &str = "stack_height";

/// The field that numbers the bodies.
pub(super) const BODY: &str = "body";

/// One copy of a rigid object: a group, or a robot's group for each body.
#[derive(Clone)]
pub(crate) struct Blueprint {
    pub groups: Vec<RigidGroup>,
    /// A body of each, in its own frame.
    pub shown: Vec<TriangleMesh>,
    /// A robot's, each with its body.
    pub links: Vec<(String, usize)>,
}

impl Blueprint {
    pub fn of_group(group: RigidGroup, mesh: TriangleMesh) -> Self {
        Self { groups: vec![group], shown: vec![mesh], links: Vec::new() }
    }

    pub fn in_layer(self, layer: u32) -> Self {
        Self { groups: self.groups.into_iter().map(|it| it.layer(layer)).collect(), ..self }
    }

    /// The number of bodies.
    pub fn count(&self) -> usize {
        self.groups.iter().map(|it| it.starting_poses().len()).sum()
    }

    /// Each body's mesh, and where it starts.
    pub fn bodies(&self) -> impl Iterator<Item = (&TriangleMesh, Pose)> + Clone {
        self.shown
            .iter()
            .zip(&self.groups)
            .flat_map(|(mesh, it)| it.starting_poses().iter().map(move |&pose| (mesh, pose)))
    }

    /// The body that the `rest` of a text picks after the object's `name`: nothing, `[BODY]` or `.LINK`.
    pub fn body_named(&self, name: &str, rest: &str) -> Result<usize> {
        if let Some(link) = rest.strip_prefix('.') {
            let missing = || {
                Error::input(format!("`{name}` has no link `{link}`"))
                    .help(suggest(link, self.links.iter().map(|it| &it.0[..])))
            };
            return self.links.iter().find(|it| it.0 == link).map(|it| it.1).ok_or_else(missing);
        }
        let (count, index) = (
            self.count(),
            rest.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.trim().parse().ok()),
        );
        index.or((rest.is_empty() && count == 1).then_some(0)).filter(|&it| it < count).ok_or_else(
            || {
                Error::input(format!("`{name}{rest}` names none of the {count} bodies of `{name}`"))
                    .help(format!("name one from `{name}[0]` to `{name}[{}]`", count - 1))
            },
        )
    }
}

pub(crate) struct RigidObject {
    bodies: SharedBodies,
    /// Among the solver's: those of its blueprint, for each copy in turn.
    pub groups: Range<usize>,
    pub blueprint: Blueprint,
    /// The box around them all at the start.
    corners: [Vec3; 2],
    /// The points that metrics follow: each with its name and its body, in whose frame it is.
    probes: Vec<(String, usize, Vec3)>,
}

impl RigidObject {
    pub fn new(bodies: SharedBodies, groups: Range<usize>, blueprint: Blueprint) -> Self {
        let mut corners = Vec::new();
        for (mesh, group) in blueprint.shown.iter().zip(&blueprint.groups) {
            let (low, high) = mesh.bounds();
            let around = |pose: &Pose| {
                let axes = Mat3::from_quat(pose.rotation).abs();
                [-0.5, 0.5].map(|side| pose.apply(low.midpoint(high)) + axes * (high - low) * side)
            };
            corners.extend(group.starting_poses().iter().flat_map(around));
        }
        Self { bodies, groups, blueprint, corners: bounds(&corners).into(), probes: Vec::new() }
    }

    /// Follows a `point` with the nearest of its bodies.
    pub fn add_probe(&mut self, name: &str, point: Vec3) {
        let mut locals = Vec::new();
        for (mesh, group) in self.blueprint.shown.iter().zip(&self.blueprint.groups) {
            let ((low, high), poses) = (mesh.bounds(), group.starting_poses().iter());
            let own = poses.map(|it| it.rotation.inverse() * (point - it.position));
            locals.extend(own.map(|it| (it, it.distance(it.clamp(low, high)))));
        }
        let nearest = locals.into_iter().enumerate().min_by(|a, b| a.1.1.total_cmp(&b.1.1));
        self.probes.extend(nearest.map(|(body, it)| (name.into(), body, it.0)));
    }

    /// The groups of one `copy`.
    pub fn groups_of(&self, copy: usize) -> Range<usize> {
        let each = self.blueprint.groups.len();
        self.groups.start + copy * each..self.groups.start + (copy + 1) * each
    }

    /// The numbers of the bodies of all its copies.
    pub fn bodies(&self) -> Range<usize> {
        self.bodies.get().bodies_among(self.groups.clone())
    }

    /// The one whose `triangle` that is, in a snapshot.
    pub fn body_with(&self, triangle: usize) -> Option<usize> {
        let ends = self.meshes().scan(0, |end, it| {
            *end += it.triangles().len();
            Some(*end)
        });
        ends.zip(self.bodies()).find(|it| triangle < it.0).map(|it| it.1)
    }

    /// This object's part of a buffer with an element for each body.
    pub fn read<T: Element>(
        &self,
        gpu: &mut Gpu,
        of: fn(&RigidBodies) -> Buffer<T>,
    ) -> Result<Vec<T>> {
        let buffer = of(&self.bodies.get());
        gpu.read_range(buffer, self.bodies())
    }

    /// That of each of its bodies.
    fn meshes(&self) -> impl Iterator<Item = &TriangleMesh> + Clone {
        self.blueprint.bodies().map(|it| it.0).cycle().take(self.bodies().len())
    }

    /// The centre of mass of each, in its own frame.
    fn centres(&self) -> Result<Vec<Vec3>> {
        let bodies = self.bodies.get();
        self.bodies().map(|body| bodies.centre_of_mass(bodies.group_of(body))).collect()
    }
}

impl Object for RigidObject {
    fn as_rigid(&self) -> Option<&RigidObject> {
        Some(self)
    }

    fn as_rigid_mut(&mut self) -> Option<&mut RigidObject> {
        Some(self)
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        const QUANTITIES: [&str; 7] = [
            "energy",
            "kinetic_energy",
            "potential_energy",
            "contacts",
            "overlap",
            "overlapping",
            "stack_height",
        ];
        let readback = self.bodies.get().measure_groups(g, self.groups_of(0));
        Probe::new(&QUANTITIES, move |frame| {
            let it = readback.read(frame)?;
            let [contacts, overlapping, height] =
                [it.contacts, it.overlapping, it.stack_height].map(|count| count as f32);
            Ok([
                it.energy(),
                it.kinetic_energy,
                it.potential_energy,
                contacts,
                it.overlap,
                overlapping,
                height,
            ])
        })
    }

    fn follow_points(&self, g: &mut Graph) -> Vec<Probe> {
        let (first, bodies) = (self.bodies().start, self.bodies.get());
        let follow = |(name, body, point): &(String, usize, Vec3)| {
            let centre = bodies.centre_of_mass(bodies.group_of(first + body)).ok()?;
            Some(points::of_rigid(g, name, &bodies, first + body, point - centre))
        };
        self.probes.iter().filter_map(follow).collect()
    }

    fn extent(&self, g: &mut Graph) -> Option<ExtentReadback> {
        Some(ExtentReadback::of_groups(g, &self.bodies.get(), self.groups_of(0)))
    }

    fn appearance(&self) -> Appearance<'_> {
        Appearance::Bodies(self.corners, &self.blueprint.shown)
    }

    fn poses(&self, gpu: &mut Gpu) -> Result<Vec<Pose>> {
        let (positions, rotations) =
            (self.read(gpu, RigidBodies::positions)?, self.read(gpu, RigidBodies::rotations)?);
        let pose = |((at, rotation), centre): ((Vec4, Quat), Vec3)| Pose {
            position: at.truncate() - rotation * centre,
            rotation,
        };
        Ok(positions.into_iter().zip(rotations).zip(self.centres()?).map(pose).collect())
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let heights = self.read(gpu, RigidBodies::stack_heights)?;
        let bodies = || {
            self.meshes()
                .enumerate()
                .flat_map(|(body, it)| std::iter::repeat_n(body, it.vertices().len()))
        };
        Ok(vec![
            Field::on_points(BODY, bodies().map(|body| [body as f32])),
            Field::on_points(STACK_HEIGHT, bodies().map(|body| [heights[body] as f32])),
        ])
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        let (poses, centres) = (self.poses(gpu)?, self.centres()?);
        let (linear, angular) = (
            self.read(gpu, RigidBodies::velocities)?,
            self.read(gpu, RigidBodies::angular_velocities)?,
        );
        let (mut points, mut velocities, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for (body, mesh) in self.meshes().enumerate() {
            let (first, pose) = (points.len() as u32, poses[body]);
            let velocity = |vertex| {
                linear[body].truncate()
                    + angular[body].truncate().cross(pose.rotation * (vertex - centres[body]))
            };
            triangles.extend(mesh.triangles().iter().map(|it| it.map(|at| first + at)));
            points.extend(mesh.vertices().iter().map(|&it| pose.apply(it)));
            velocities.extend(mesh.vertices().iter().map(velocity));
        }
        // A robot's meshes are joined, which leaves them neither.
        let shown = &self.blueprint.shown[0];
        Ok(Snapshot {
            points,
            velocities,
            cells: Cells::Triangles(triangles.into()),
            uvs: shown.uvs().map(|uvs| uvs.repeat(poses.len()).into()),
            polygons: shown.polygons(),
            poses,
            ..Snapshot::default()
        })
    }
}
