//! `[soft_body.NAME]`

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, Vec4};
use passflow_core::mesh::TetMesh;
use passflow_core::{Error, Motion, Param, Result, Store};
use passflow_graph::{Ending, Graph};
use passflow_solvers::linear::{Cycle, LinearMethod, MultigridSettings, NodeKind, Smoothing};
use passflow_solvers::soft_body::{SoftBody, SoftBodyMethod, SoftBodySettings};
use passflow_solvers::{CustomPass, Environment};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::custom::{self, CustomKeys};
use super::pins::{self, PinKeys};
use super::placement::Placement;
use super::{Appearance, Cells, Object, Probe, Snapshot};
use crate::file::keys::{ShapeKeys, choice};
use crate::{Loaded, load_tet_mesh};

choice!(MethodKey for SoftBodyMethod { "newton" => Newton, "projective" => Projective });
choice!(SolverKey for LinearMethod {
    "multigrid_cg" => MultigridCg,
    "multigrid" => Multigrid,
    "jacobi_cg" => JacobiCg,
    "jacobi" => Jacobi,
    "chebyshev" => Chebyshev,
    "gauss_seidel" => GaussSeidel,
});
choice!(CycleKey for Cycle { "v" => V, "w" => W });
choice!(NodesKey for NodeKind { "affine" => Affine, "positional" => Positional });
choice!(SmootherKey for Smoothing {
    "gauss_seidel" => GaussSeidel,
    "jacobi" => Jacobi,
    "chebyshev" => Chebyshev,
});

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

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct MultigridKeys {
    levels: Option<Vec<usize>>,
    nodes: NodesKey,
    cycle: CycleKey,
    smoother: SmootherKey,
    sweeps: usize,
    coarse_smoother: SmootherKey,
    coarse_sweeps: usize,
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

impl Default for MultigridKeys {
    fn default() -> Self {
        let defaults = MultigridSettings::default();
        Self {
            levels: defaults.levels,
            nodes: NodesKey(defaults.node_kind),
            cycle: CycleKey(defaults.cycle),
            smoother: SmootherKey(defaults.smoothing),
            sweeps: defaults.sweeps,
            coarse_smoother: SmootherKey(defaults.coarse_smoothing),
            coarse_sweeps: defaults.coarse_sweeps,
        }
    }
}

impl SoftBodyKeys {
    pub fn check(&self) -> Result<()> {
        self.placement().check()?;
        self.settings().check()
    }

    /// The mesh at rest, in world space. `resolve` finds the file that a key names.
    pub fn load(&self, resolve: &dyn Fn(&str, &Path) -> PathBuf) -> Result<Loaded<TetMesh>> {
        let Loaded { mesh, repairs } = match (&self.mesh, self.shape) {
            (Some(file), None) => {
                load_tet_mesh(resolve("mesh", file)).map_err(|error| error.about("mesh"))?
            }
            (None, Some(shape)) => Loaded {
                mesh: TetMesh::from_shape(shape.shape()?, self.resolution)?,
                repairs: Vec::new(),
            },
            _ => return Err(Error::input("give either a `mesh` or a `shape`")),
        };
        let (placement, (min, max)) = (self.placement(), mesh.bounds());
        let (factor, pose) = (placement.factor(max - min), placement.pose());
        let placed = mesh.mapped(|vertex| pose.apply(vertex * factor));
        let help = "in 32-bit numbers it is too small, too large, or too far from the origin";
        Ok(Loaded { mesh: placed.map_err(|error| error.at("once placed").help(help))?, repairs })
    }

    fn placement(&self) -> Placement {
        let Self { scale, fit, rotation, position, .. } = *self;
        Placement { scale, fit, rotation, position }
    }

    fn settings(&self) -> SoftBodySettings {
        let mut multigrid = MultigridSettings::default()
            .node_kind(self.multigrid.nodes.0)
            .cycle(self.multigrid.cycle.0)
            .smoothing(self.multigrid.smoother.0)
            .sweeps(self.multigrid.sweeps)
            .coarse_smoothing(self.multigrid.coarse_smoother.0)
            .coarse_sweeps(self.multigrid.coarse_sweeps);
        multigrid.levels.clone_from(&self.multigrid.levels);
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
            .multigrid(multigrid)
    }
}

pub(crate) struct SoftBodyObject {
    body: SoftBody,
    mesh: TetMesh,
    pin_motions: Vec<Motion>,
    forces: Vec<CustomPass>,
    constraints: Vec<CustomPass>,
    /// When the frame starts and ends, for those.
    times: Param<Vec2>,
}

impl SoftBodyObject {
    pub fn new(
        store: &mut Store,
        keys: &SoftBodyKeys,
        mesh: TetMesh,
        environment: &Environment,
        resolve: &dyn Fn(&str, &Path) -> PathBuf,
    ) -> Result<Self> {
        let (pins, pin_motions) = pins::resolve(&keys.pins, mesh.vertices())?;
        let body = SoftBody::new(store, &mesh, &keys.settings().pins(pins), environment)?;
        let forces = custom::passes(&keys.forces, "forces", CustomPass::force, resolve)?;
        let constraints =
            custom::passes(&keys.constraints, "constraints", CustomPass::constraint, resolve)?;
        Ok(Self {
            body,
            mesh,
            pin_motions,
            forces,
            constraints,
            times: store.param("times", Vec2::ZERO),
        })
    }
}

impl Object for SoftBodyObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        store.set(self.times, Vec2::new(from, to));
        let mut motions = self.pin_motions.iter().enumerate();
        motions.try_for_each(|(pin, motion)| {
            self.body.move_pin(store, pin, motion.pose(from), motion.pose(to))
        })
    }

    fn step(&self, g: &mut Graph) -> Probe {
        let Self { body, times, .. } = self;
        let loops = g.repeat("step", body.substeps(), |g| {
            let forces = body.begin(g);
            self.forces.iter().for_each(|pass| pass.apply(g, body.particles(), *times, forces));
            let solution = body.solve(g, forces);
            let displacement = solution.displacement;
            self.constraints
                .iter()
                .for_each(|pass| pass.apply(g, body.particles(), *times, displacement));
            body.finish(g, displacement);
            solution.loops
        });
        Probe::new(&["iterations", "linear_iterations", "residual", "capped_steps"], move |frame| {
            let outcome = frame.outcome(loops.iterations)?;
            let linear = frame.outcome(loops.linear_iterations.unwrap_or(loops.iterations))?;
            let residual =
                if outcome.ending == Ending::NonFinite { f32::NAN } else { outcome.value };
            let [iterations, linear, capped] =
                [outcome.total_iterations, linear.total_iterations, outcome.capped_runs]
                    .map(|n| n as f32);
            Ok([iterations, linear, residual, capped])
        })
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
        let mut read =
            |buffer| gpu.read(buffer).map(|all| all.into_iter().map(Vec4::truncate).collect());
        let (points, velocities) = (read(self.body.positions())?, read(self.body.velocities())?);
        Ok(Snapshot { points, velocities, cells: Cells::Tets(self.mesh.tets()) })
    }
}
