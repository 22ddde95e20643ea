//! The rigid objects of a world, which are the groups of one solver.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use glam::{Mat3, Quat, Vec3, Vec4};
use passflow_core::mesh::{TriangleMesh, bounds};
use passflow_core::{Buffer, Element, Pose, Result};
use passflow_graph::Graph;
use passflow_solvers::SharedMaterial;
use passflow_solvers::coupling::ExtentReadback;
use passflow_solvers::rigid::RigidBodies;
use passflow_vk::Gpu;

use super::{Appearance, Cells, Field, Object, Probe, Snapshot, points};

/// The field that pictures can be coloured by.
pub(crate) const STACK_HEIGHT: &str = "stack_height";

/// The solver, which the world steps and grows, and each object measures its part of.
#[derive(Clone)]
pub(crate) struct SharedBodies(Arc<RwLock<RigidBodies>>);

impl SharedBodies {
    pub fn new(bodies: RigidBodies) -> Self {
        Self(Arc::new(RwLock::new(bodies)))
    }

    pub fn get(&self) -> RwLockReadGuard<'_, RigidBodies> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get_mut(&self) -> RwLockWriteGuard<'_, RigidBodies> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct RigidObject {
    bodies: SharedBodies,
    group: usize,
    /// One body, in its own frame.
    shown: TriangleMesh,
    /// The box around them all at the start.
    corners: [Vec3; 2],
    /// The points that metrics follow: each with its name and its body, in whose frame it is.
    probes: Vec<(String, usize, Vec3)>,
}

impl RigidObject {
    pub fn new(bodies: SharedBodies, group: usize, shown: TriangleMesh, poses: &[Pose]) -> Self {
        let (low, high) = shown.bounds();
        let around = |pose: &Pose| {
            let axes = Mat3::from_quat(pose.rotation).abs();
            [-0.5, 0.5].map(|side| pose.apply(low.midpoint(high)) + axes * (high - low) * side)
        };
        let corners = bounds(&poses.iter().flat_map(around).collect::<Vec<_>>()).into();
        Self { bodies, group, shown, corners, probes: Vec::new() }
    }

    /// Follows a `point` with the nearest of its bodies, which have these `poses`.
    pub fn add_probe(&mut self, name: &str, point: Vec3, poses: &[Pose]) {
        let (low, high) = self.shown.bounds();
        let locals =
            poses.iter().map(|it| it.rotation.inverse() * (point - it.position)).enumerate();
        let gap = |it: &(usize, Vec3)| it.1.distance(it.1.clamp(low, high));
        self.probes.extend(
            locals
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                .map(|(body, it)| (name.into(), body, it)),
        );
    }

    /// This object's part of a buffer with an element for each body.
    fn read<T: Element>(&self, gpu: &mut Gpu, of: fn(&RigidBodies) -> Buffer<T>) -> Result<Vec<T>> {
        let bodies = self.bodies.get();
        gpu.read_range(of(&bodies), bodies.bodies_of(self.group)?)
    }
}

impl Object for RigidObject {
    fn group(&self) -> Option<usize> {
        Some(self.group)
    }

    fn set_group(&mut self, group: usize) {
        self.group = group;
    }

    fn material(&self) -> Option<SharedMaterial> {
        Some(self.bodies.get().material(self.group).clone())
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
        let readback = self.bodies.get().measure(g, self.group);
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
        let bodies = self.bodies.get();
        let (Ok(own), Ok(centre)) =
            (bodies.bodies_of(self.group), bodies.centre_of_mass(self.group))
        else {
            return Vec::new();
        };
        self.probes
            .iter()
            .map(|(name, body, point)| {
                points::of_rigid(g, name, &bodies, own.start + body, point - centre)
            })
            .collect()
    }

    fn extent(&self, g: &mut Graph) -> Option<ExtentReadback> {
        Some(ExtentReadback::of_group(g, &self.bodies.get(), self.group))
    }

    fn appearance(&self) -> Appearance<'_> {
        Appearance::Bodies(self.corners, &self.shown)
    }

    fn poses(&self, gpu: &mut Gpu) -> Result<Vec<Pose>> {
        let centre = self.bodies.get().centre_of_mass(self.group)?;
        let (positions, rotations) =
            (self.read(gpu, RigidBodies::positions)?, self.read(gpu, RigidBodies::rotations)?);
        let pose = |(at, rotation): (Vec4, Quat)| Pose {
            position: at.truncate() - rotation * centre,
            rotation,
        };
        Ok(positions.into_iter().zip(rotations).map(pose).collect())
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let (heights, each) =
            (self.read(gpu, RigidBodies::stack_heights)?, self.shown.vertices().len());
        let bodies = || (0..heights.len()).flat_map(|body| std::iter::repeat_n(body, each));
        Ok(vec![
            Field::on_points("body", bodies().map(|body| [body as f32])),
            Field::on_points(STACK_HEIGHT, bodies().map(|body| [heights[body] as f32])),
        ])
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        let (poses, centre) = (self.poses(gpu)?, self.bodies.get().centre_of_mass(self.group)?);
        let velocities = self.read(gpu, RigidBodies::velocities)?;
        let spins = self.read(gpu, RigidBodies::angular_velocities)?;
        let (vertices, triangles) = (self.shown.vertices(), self.shown.triangles());
        let each =
            || (0..poses.len()).flat_map(|body| vertices.iter().map(move |&vertex| (body, vertex)));
        let velocity = |(body, vertex): (usize, Vec3)| {
            velocities[body].truncate()
                + spins[body].truncate().cross(poses[body].rotation * (vertex - centre))
        };
        let firsts = (0..poses.len()).map(|body| (body * vertices.len()) as u32);
        let cells =
            firsts.flat_map(|first| triangles.iter().map(move |it| it.map(|at| first + at)));
        Ok(Snapshot {
            points: each().map(|(body, vertex)| poses[body].apply(vertex)).collect(),
            velocities: each().map(velocity).collect(),
            cells: Cells::Triangles(cells.collect()),
            uvs: self.shown.uvs().map(|uvs| uvs.repeat(poses.len()).into()),
            polygons: self.shown.polygons(),
            poses,
            ..Snapshot::default()
        })
    }
}
