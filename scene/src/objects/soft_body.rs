//! `[soft_body.NAME]`

use std::path::PathBuf;

use glam::{Vec3, Vec4};
use passflow_core::mesh::{Shape, TetMesh, TriangleMesh};
use passflow_core::{Buffer, Error, Result, Store};
use passflow_graph::Graph;
use passflow_solvers::Environment;
use passflow_solvers::collision::{Deformable, Phase};
use passflow_solvers::soft_body::{SoftBody, SoftBodyMethod, SoftBodySettings, TetStress};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::attach::AttachKeys;
use super::custom::CustomKeys;
use super::materials::{self, MaterialKeys};
use super::pins::PinKeys;
use super::placement::{self, Placement};
use super::script::Script;
use super::solver::{MultigridKeys, ProjectionKey, SolverKey};
use super::{Appearance, Cells, Field, Object, Probe, Query, Resolve, Snapshot};
use crate::cuts::CutKeys;
use crate::file::keys::{ShapeKeys, choice};
use crate::formats::solid_of;
use crate::{Loaded, Mesh};

/// The default `resolution` of a primitive's own grid of tets.
const GRID_RESOLUTION: usize = 12;

choice!(MethodKey for SoftBodyMethod { "newton" => Newton, "projective" => Projective, "xpbd" => Xpbd, "shape_matching" => ShapeMatching });

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as [soft_body.NAME]")]
pub(crate) struct SoftBodyKeys {
    mesh: Option<PathBuf>,
    shape: Option<ShapeKeys>,
    resolution: Option<usize>,
    scale: Option<f32>,
    fit: Option<f32>,
    rotation: Vec3,
    position: Vec3,
    velocity: Vec3,
    friction: f32,
    thickness: Option<f32>,
    pub self_collision: Option<bool>,
    damping: f32,
    pins: Vec<PinKeys>,
    pub attach: Vec<AttachKeys>,
    forces: Vec<CustomKeys>,
    constraints: Vec<CustomKeys>,
    method: MethodKey,
    young_modulus: f32,
    poisson_ratio: f32,
    density: f32,
    materials: Vec<MaterialKeys>,
    pub cuts: Vec<CutKeys>,
    internal_damping: f32,
    rolling_friction: f32,
    creep: f32,
    projection: ProjectionKey,
    substeps: Option<usize>,
    iterations: Option<usize>,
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
            resolution: None,
            scale: None,
            fit: None,
            rotation: Vec3::ZERO,
            position: Vec3::ZERO,
            velocity: defaults.velocity,
            friction: defaults.friction,
            thickness: defaults.thickness,
            self_collision: None,
            damping: defaults.damping,
            pins: Vec::new(),
            attach: Vec::new(),
            forces: Vec::new(),
            constraints: Vec::new(),
            method: MethodKey(defaults.method),
            young_modulus: defaults.young_modulus,
            poisson_ratio: defaults.poisson_ratio,
            density: defaults.density,
            materials: Vec::new(),
            cuts: Vec::new(),
            internal_damping: defaults.internal_damping,
            rolling_friction: defaults.rolling_friction,
            creep: defaults.creep,
            projection: ProjectionKey(defaults.projection),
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
        CutKeys::check(&self.cuts)?;
        self.settings()?.check()
    }

    /// These keys with Newton's method, if theirs cannot share a solve with other bodies.
    pub fn fit_to_collide(&self) -> Option<Self> {
        let method = MethodKey(SoftBodyMethod::Newton);
        (self.method.0 == SoftBodyMethod::Projective).then(|| Self { method, ..self.clone() })
    }

    /// The mesh at rest, in world space.
    pub fn load(&self, resolve: Resolve) -> Result<Loaded<Mesh>> {
        let placement = self.placement();
        let load = |file: PathBuf| {
            placement.open(&file, Mesh::LONGEST_BODY)?.and_then(|mesh| match mesh {
                Mesh::Tets(_) => Ok(Loaded { mesh, repairs: Vec::new() }),
                Mesh::Surface(_) => solid_of(mesh, &file)?.try_map(|it| Ok(Mesh::Surface(it))),
            })
        };
        let generate = |shape| match shape {
            Shape::Torus { .. } | Shape::Cup { .. } => shape.smooth_surface().map(Mesh::Surface),
            _ => TetMesh::from_shape(shape, self.resolution.unwrap_or(GRID_RESOLUTION))
                .map(Mesh::Tets),
        };
        let file = self.mesh.as_deref().map(|file| resolve("mesh", file));
        placement::geometry(file, self.shape, load, generate)?.and_then(|mesh| {
            match mesh {
                Mesh::Tets(mesh) => placement.place_tets(&mesh)?.try_map(|it| Ok(Mesh::Tets(it))),
                Mesh::Surface(mesh) => placement
                    .place_surface(&mesh)
                    .map(|it| Loaded { mesh: Mesh::Surface(it), repairs: Vec::new() }),
            }
            .map_err(|error| if self.mesh.is_some() { error.about("mesh") } else { error })
        })
    }

    fn placement(&self) -> Placement {
        let Self { scale, fit, rotation, position, .. } = *self;
        Placement { scale, fit, rotation, position }
    }

    fn settings(&self) -> Result<SoftBodySettings> {
        let mut settings = SoftBodySettings::default()
            .method(self.method.0)
            .young_modulus(self.young_modulus)
            .poisson_ratio(self.poisson_ratio)
            .density(self.density)
            .materials(materials::resolve(&self.materials)?)
            .damping(self.damping)
            .friction(self.friction)
            .self_collision(self.self_collision != Some(false))
            .velocity(self.velocity)
            .creep(self.creep)
            .internal_damping(self.internal_damping)
            .rolling_friction(self.rolling_friction)
            .projection(self.projection.0)
            .tolerance(self.tolerance)
            .linear_method(self.solver.0)
            .multigrid(self.multigrid.settings());
        (settings.substeps, settings.iterations) = (self.substeps, self.iterations);
        settings.thickness = self.thickness;
        Ok(settings)
    }
}

pub(crate) struct SoftBodyObject {
    body: SoftBody,
    /// What it was made from, if that is a surface, until it is cut.
    surface: Option<TriangleMesh>,
    script: Script,
    stresses: Query<TetStress>,
}

impl SoftBodyObject {
    /// The object, and the repairs made to its mesh.
    pub fn new(
        store: &mut Store,
        keys: &SoftBodyKeys,
        environment: &Environment,
        resolve: Resolve,
    ) -> Result<(Self, Vec<String>)> {
        let Loaded { mesh: geometry, repairs } = keys.load(resolve)?;
        let points = geometry.vertices();
        let script = Script::new(
            store,
            points,
            (&keys.pins, &keys.attach),
            [&keys.forces, &keys.constraints],
            resolve,
        )?;
        let (settings, resolution) = (keys.settings()?.pins(script.pins.clone()), keys.resolution);
        let body = match &geometry {
            Mesh::Tets(mesh) => SoftBody::new(store, mesh, &settings, environment),
            Mesh::Surface(mesh) => {
                SoftBody::from_surface(store, mesh, resolution, &settings, environment)
            }
        };
        let surface = if let Mesh::Surface(surface) = geometry { Some(surface) } else { None };
        let object = Self { body: body?, surface, script, stresses: Query::new() };
        if !keys.cuts.is_empty() {
            object.cuttable().map_err(|error| error.about("cuts"))?;
        }
        Ok((object, repairs))
    }

    /// Its body, if that can be cut.
    pub fn cuttable(&self) -> Result<&SoftBody> {
        if self.surface.is_some() && !self.script.ties.is_empty() {
            let error = Error::input(
                "a body that is made from a surface and has an `attach` cannot be cut",
            );
            return Err(error.help("give it a mesh of tets"));
        }
        Ok(&self.body)
    }

    /// Returns whether anything was parted.
    pub fn split(&mut self, store: &mut Store, leaves: &[bool]) -> Result<bool> {
        let has_parted = self.body.split(store, leaves)? > 0;
        if has_parted {
            (self.surface, self.stresses) = (None, Query::new());
            self.script.grip.take();
        }
        Ok(has_parted)
    }

    /// The positions and velocities of the geometry's own vertices.
    fn shown(&self) -> (Buffer<Vec4>, Buffer<Vec4>) {
        let carried =
            self.body.surface().map(|surface| (surface.positions(), surface.velocities()));
        carried.unwrap_or((self.body.positions(), self.body.velocities()))
    }
}

impl Object for SoftBodyObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.script.prepare(store, [from, to], |store, pin, from, to| {
            self.body.move_pin(store, pin, from, to)
        })
    }

    fn deformable(&self) -> Option<Deformable<'_>> {
        Some((&self.body).into())
    }

    fn as_soft_body(&mut self) -> Option<&mut SoftBodyObject> {
        Some(self)
    }

    fn script(&self) -> Option<&Script> {
        Some(&self.script)
    }

    fn extend(&self, g: &mut Graph, phase: Phase) {
        self.script.extend(g, self.body.vertices(), phase);
    }

    fn step(&self, g: &mut Graph) -> Probe {
        let body = &self.body;
        let loops = body.for_each_substep(g, |g| {
            let forces = body.begin(g);
            self.extend(g, Phase::Forces(forces));
            let solution = body.solve(g, forces);
            self.extend(g, Phase::Displacement(solution.displacement));
            body.finish(g, solution.displacement);
            solution.loops
        });
        match loops {
            Some(it) => {
                Probe::of_loops(it.iterations, it.linear_iterations.unwrap_or(it.iterations))
            }
            None => Probe::of_substeps(body.substeps()),
        }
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
        let (positions, velocities) = self.shown();
        let mesh = self.body.mesh();
        match &self.surface {
            None => Appearance::Body {
                positions,
                velocities,
                rest: mesh.vertices(),
                triangles: mesh.boundary(),
            },
            Some(mesh) => Appearance::of_surface(positions, velocities, mesh),
        }
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let mut all = self.stresses.ask(gpu, |g| self.body.stresses(g))?;
        if let Some(surface) = self.body.surface() {
            all = surface.tets().iter().map(|&tet| all[tet as usize]).collect();
        }
        let tensor =
            |&TetStress { normal: n, shear: s, .. }: &TetStress| [n.x, n.y, n.z, s.x, s.y, s.z];
        let fields = [
            Field::on_points("stress", all.iter().map(tensor)),
            Field::on_points("von_mises", all.iter().map(|it| [it.von_mises])),
            Field::on_points("strain", all.iter().map(|it| [it.strain])),
        ];
        Ok(fields.map(|field| Field { is_on_cells: self.body.surface().is_none(), ..field }).into())
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        let (positions, velocities) = self.shown();
        match &self.surface {
            None => Snapshot::read(
                gpu,
                positions,
                velocities,
                Cells::Tets(self.body.mesh().tets().into()),
            ),
            Some(mesh) => Snapshot::of_surface(gpu, positions, velocities, mesh),
        }
    }
}
