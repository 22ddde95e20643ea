//! `[soft_body.NAME]`

use std::path::PathBuf;

use glam::Vec3;
use passflow_core::mesh::TetMesh;
use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::Environment;
use passflow_solvers::soft_body::{SoftBody, SoftBodyMethod, SoftBodySettings};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::custom::CustomKeys;
use super::pins::PinKeys;
use super::placement::{self, Placement};
use super::script::Script;
use super::solver::{MultigridKeys, SolverKey};
use super::{Appearance, Cells, Object, Probe, Resolve, Snapshot};
use crate::file::keys::{ShapeKeys, choice};
use crate::{Loaded, load_tet_mesh};

choice!(MethodKey for SoftBodyMethod { "newton" => Newton, "projective" => Projective });

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as [soft_body.NAME]")]
pub(crate) struct SoftBodyKeys {
    mesh: Option<PathBuf>,
    shape: Option<ShapeKeys>,
    resolution: usize,
    scale: Option<f32>,
    fit: Option<f32>,
    rotation: Vec3,
    position: Vec3,
    velocity: Vec3,
    friction: f32,
    damping: f32,
    pins: Vec<PinKeys>,
    forces: Vec<CustomKeys>,
    constraints: Vec<CustomKeys>,
    method: MethodKey,
    young_modulus: f32,
    poisson_ratio: f32,
    density: f32,
    substeps: usize,
    iterations: usize,
    tolerance: f32,
    solver: SolverKey,
    multigrid: MultigridKeys,
}

impl Default for SoftBodyKeys {
    fn default() -> Self {
        let defaults = SoftBodySettings::default();
        Self {
            mesh: None,
            shape: None,
            resolution: 12,
            scale: None,
            fit: None,
            rotation: Vec3::ZERO,
            position: Vec3::ZERO,
            velocity: defaults.velocity,
            friction: defaults.friction,
            damping: defaults.damping,
            pins: Vec::new(),
            forces: Vec::new(),
            constraints: Vec::new(),
            method: MethodKey(defaults.method),
            young_modulus: defaults.young_modulus,
            poisson_ratio: defaults.poisson_ratio,
            density: defaults.density,
            substeps: defaults.substeps,
            iterations: defaults.iterations,
            tolerance: defaults.tolerance,
            solver: SolverKey(defaults.linear_method),
            multigrid: MultigridKeys::default(),
        }
    }
}

impl SoftBodyKeys {
    pub fn check(&self) -> Result<()> {
        self.placement().check()?;
        self.settings().check()
    }

    /// The mesh at rest, in world space.
    fn load(&self, resolve: Resolve) -> Result<Loaded<TetMesh>> {
        let file = self.mesh.as_deref().map(|file| resolve("mesh", file));
        let generate = |shape| TetMesh::from_shape(shape, self.resolution);
        let Loaded { mesh, repairs } =
            placement::geometry(file, self.shape, load_tet_mesh, generate)?;
        Ok(Loaded {
            mesh: self.placement().place(mesh.bounds(), |place| mesh.mapped(place))?,
            repairs,
        })
    }

    fn placement(&self) -> Placement {
        let Self { scale, fit, rotation, position, .. } = *self;
        Placement { scale, fit, rotation, position }
    }

    fn settings(&self) -> SoftBodySettings {
        SoftBodySettings::default()
            .method(self.method.0)
            .young_modulus(self.young_modulus)
            .poisson_ratio(self.poisson_ratio)
            .density(self.density)
            .damping(self.damping)
            .friction(self.friction)
            .velocity(self.velocity)
            .substeps(self.substeps)
            .iterations(self.iterations)
            .tolerance(self.tolerance)
            .linear_method(self.solver.0)
            .multigrid(self.multigrid.settings())
    }
}

pub(crate) struct SoftBodyObject {
    body: SoftBody,
    mesh: TetMesh,
    script: Script,
}

impl SoftBodyObject {
    /// The object, and the repairs made to its mesh.
    pub fn new(
        store: &mut Store,
        keys: &SoftBodyKeys,
        environment: &Environment,
        resolve: Resolve,
    ) -> Result<(Self, Vec<String>)> {
        let Loaded { mesh, repairs } = keys.load(resolve)?;
        let custom = [&keys.forces[..], &keys.constraints];
        let script = Script::new(store, mesh.vertices(), &keys.pins, custom, resolve)?;
        let body =
            SoftBody::new(store, &mesh, &keys.settings().pins(script.pins.clone()), environment)?;
        Ok((Self { body, mesh, script }, repairs))
    }
}

impl Object for SoftBodyObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.script.prepare(store, [from, to], |store, pin, from, to| {
            self.body.move_pin(store, pin, from, to)
        })
    }

    fn step(&self, g: &mut Graph) -> Probe {
        let Self { body, script, .. } = self;
        let loops = g.repeat("step", body.substeps(), |g| {
            let forces = body.begin(g);
            script.add_forces(g, body.particles(), forces);
            let solution = body.solve(g, forces);
            script.constrain(g, body.particles(), solution.displacement);
            body.finish(g, solution.displacement);
            solution.loops
        });
        Probe::of_loops(loops.iterations, loops.linear_iterations.unwrap_or(loops.iterations))
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let gauge = self.body.measure(g);
        let quantities = &[
            "energy",
            "kinetic_energy",
            "potential_energy",
            "elastic_energy",
            "volume",
            "inverted_tets",
        ];
        Probe::new(quantities, move |frame| {
            let it = gauge.read(frame)?;
            let inverted = it.inverted_tets as f32;
            Ok([
                it.energy(),
                it.kinetic_energy,
                it.potential_energy,
                it.elastic_energy,
                it.volume,
                inverted,
            ])
        })
    }

    fn appearance(&self) -> Appearance<'_> {
        let (positions, velocities) = (self.body.positions(), self.body.velocities());
        Appearance::Body {
            positions,
            velocities,
            rest: self.mesh.vertices(),
            triangles: self.mesh.boundary(),
        }
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        Snapshot::read(
            gpu,
            self.body.positions(),
            self.body.velocities(),
            Cells::Tets(self.mesh.tets()),
        )
    }
}
