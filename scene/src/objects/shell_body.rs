//! `[shell_body.NAME]`

use std::path::PathBuf;

use glam::Vec3;
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::Environment;
use passflow_solvers::collision::{Deformable, Phase};
use passflow_solvers::shell_body::{ShellBody, ShellBodySettings};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::attach::AttachKeys;
use super::custom::CustomKeys;
use super::pins::PinKeys;
use super::placement::{self, Placement};
use super::script::Script;
use super::{Appearance, Field, Object, Probe, Resolve, Snapshot};
use crate::Loaded;
use crate::file::keys::ShapeKeys;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as [shell_body.NAME]")]
pub(crate) struct ShellBodyKeys {
    mesh: Option<PathBuf>,
    shape: Option<ShapeKeys>,
    resolution: usize,
    shells: usize,
    shell_spacing: Option<f32>,
    stiffness: f32,
    preserve_volume: bool,
    scale: Option<f32>,
    fit: Option<f32>,
    rotation: Vec3,
    position: Vec3,
    density: f32,
    velocity: Vec3,
    friction: f32,
    thickness: Option<f32>,
    pub self_collision: Option<bool>,
    damping: f32,
    internal_damping: f32,
    rolling_friction: f32,
    pins: Vec<PinKeys>,
    pub attach: Vec<AttachKeys>,
    forces: Vec<CustomKeys>,
    constraints: Vec<CustomKeys>,
    substeps: Option<usize>,
    iterations: usize,
}

impl Default for ShellBodyKeys {
    fn default() -> Self {
        let defaults = ShellBodySettings::default();
        Self {
            mesh: None,
            shape: None,
            resolution: 16,
            shells: defaults.shells,
            shell_spacing: defaults.shell_spacing,
            stiffness: defaults.stiffness,
            preserve_volume: defaults.preserve_volume,
            scale: None,
            fit: None,
            rotation: Vec3::ZERO,
            position: Vec3::ZERO,
            density: defaults.density,
            velocity: defaults.velocity,
            friction: defaults.friction,
            thickness: defaults.thickness,
            self_collision: None,
            damping: defaults.damping,
            internal_damping: defaults.internal_damping,
            rolling_friction: defaults.rolling_friction,
            pins: Vec::new(),
            attach: Vec::new(),
            forces: Vec::new(),
            constraints: Vec::new(),
            substeps: defaults.substeps,
            iterations: defaults.iterations,
        }
    }
}

impl ShellBodyKeys {
    pub fn load(&self, resolve: Resolve) -> Result<Loaded<TriangleMesh>> {
        let (file, placement) =
            (self.mesh.as_deref().map(|file| resolve("mesh", file)), self.placement());
        let generate = |shape| TriangleMesh::from_shape(shape, self.resolution);
        placement::geometry(file, self.shape, |file| placement.open_solid(&file), generate)?
            .try_map(|mesh| placement.place_surface(&mesh))
    }

    pub fn check(&self) -> Result<()> {
        self.placement().check()?;
        self.settings().check()
    }

    fn placement(&self) -> Placement {
        let Self { scale, fit, rotation, position, .. } = *self;
        Placement { scale, fit, rotation, position }
    }

    fn settings(&self) -> ShellBodySettings {
        let mut settings = ShellBodySettings::default()
            .shells(self.shells)
            .stiffness(self.stiffness)
            .iterations(self.iterations)
            .preserve_volume(self.preserve_volume)
            .density(self.density)
            .damping(self.damping)
            .internal_damping(self.internal_damping)
            .rolling_friction(self.rolling_friction)
            .friction(self.friction)
            .self_collision(self.self_collision != Some(false))
            .velocity(self.velocity);
        (settings.shell_spacing, settings.substeps) = (self.shell_spacing, self.substeps);
        settings.thickness = self.thickness;
        settings
    }
}

pub(crate) struct ShellBodyObject {
    body: ShellBody,
    script: Script,
}

impl ShellBodyObject {
    /// The object, and the repairs made to its mesh.
    pub fn new(
        store: &mut Store,
        keys: &ShellBodyKeys,
        environment: &Environment,
        resolve: Resolve,
    ) -> Result<(Self, Vec<String>)> {
        let Loaded { mesh, repairs } = keys.load(resolve)?;
        let script = Script::new(
            store,
            mesh.vertices(),
            (&keys.pins, &keys.attach),
            [&keys.forces, &keys.constraints],
            resolve,
        )?;
        let body =
            ShellBody::new(store, &mesh, &keys.settings().pins(script.pins.clone()), environment)?;
        Ok((Self { body, script }, repairs))
    }
}

impl Object for ShellBodyObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.script.prepare(store, [from, to], |store, pin, from, to| {
            self.body.move_pin(store, pin, from, to)
        })
    }

    fn deformable(&self) -> Option<Deformable<'_>> {
        Some((&self.body).into())
    }

    fn script(&self) -> Option<&Script> {
        Some(&self.script)
    }

    fn extend(&self, g: &mut Graph, phase: Phase) {
        self.script.extend(g, self.body.vertices(), phase);
    }

    fn step(&self, g: &mut Graph) -> Probe {
        let body = &self.body;
        body.for_each_substep(g, |g| {
            let forces = body.begin(g);
            self.extend(g, Phase::Forces(forces));
            let displacement = body.solve(g, forces);
            self.extend(g, Phase::Displacement(displacement));
            body.finish(g, displacement);
        });
        Probe::of_substeps(body.substeps())
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let gauge = self.body.measure(g);
        Probe::new(&["energy", "kinetic_energy", "potential_energy", "volume"], move |frame| {
            let it = gauge.read(frame)?;
            Ok([
                it.kinetic_energy + it.potential_energy,
                it.kinetic_energy,
                it.potential_energy,
                it.volume,
            ])
        })
    }

    fn appearance(&self) -> Appearance<'_> {
        let Self { body, .. } = self;
        let (rest, triangles) =
            (body.layers().points(), body.layers().surface().triangles().to_vec());
        Appearance::Body {
            positions: body.positions(),
            velocities: body.velocities(),
            rest,
            triangles,
        }
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let (now, rest) = (gpu.read(self.body.positions())?, self.body.layers().surface());
        let strain = |(corners, face): (&[u32; 3], [Vec3; 3])| {
            let of_side = |(a, b): (usize, usize)| {
                (now[corners[a] as usize] - now[corners[b] as usize]).truncate().length()
                    / face[a].distance(face[b])
                    - 1.0
            };
            [[(0, 1), (1, 2), (2, 0)]
                .map(of_side)
                .into_iter()
                .fold(0.0, |most: f32, it| if it.abs() > most.abs() { it } else { most })]
        };
        Ok(vec![Field::on_cells("strain", rest.triangles().iter().zip(rest.faces()).map(strain))])
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        let Self { body, .. } = self;
        Snapshot::of_surface(gpu, body.positions(), body.velocities(), body.layers().surface())
    }
}
